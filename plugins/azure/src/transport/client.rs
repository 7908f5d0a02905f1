//! One request to Resource Manager, with its token, its pacing and its retries.

use std::time::Duration;

use serde_json::Value;
use trueup_sdk::rest::{self, Api, Repeat, Verdict};
use trueup_sdk::{Error, ErrorKind, Host, HttpRequest, HttpResponse, Result, Target};

use super::pace::Pacer;
use super::refusal::{Refusal, Remedy, read_object};
use crate::login::Login;

const MOST_REDIRECTS: usize = 5;

/// No request sets `may_leave_origin`, so the host refuses any link in a reply that would take
/// the token elsewhere.
pub(crate) struct Client {
    pub(super) host: Host,
    origin: String,
    pub(super) rest: rest::Client<ResourceManager>,
}

pub(super) struct ResourceManager {
    login: Login,
    pacer: Pacer,
}

impl Api for ResourceManager {
    fn credential(&self, host: &Host) -> Result<String> {
        // The token service has had its retries.
        self.login.token(host).map_err(|error| Error::new(error.message))
    }

    fn exchange(&self, host: &Host, request: &HttpRequest, token: &str) -> Result<HttpResponse> {
        let mut request = (request.clone())
            .header("Authorization", &format!("Bearer {token}"))
            .header("Accept", "application/json")
            .header("x-ms-client-request-id", &random_guid());
        for _ in 0..=MOST_REDIRECTS {
            let reply = self.pacer.send(host, &request)?;
            match reply.header("Location") {
                Some(link) if matches!(reply.status, 307 | 308) => request.url = link.into(),
                _ => return Ok(reply),
            }
        }
        Err(Error::new(format!("Azure redirected the request more than {MOST_REDIRECTS} times")))
    }

    fn error(&self, _: &HttpRequest, reply: &HttpResponse) -> Error {
        Refusal::of(reply).into()
    }

    fn classify(&self, reply: &HttpResponse, repeat: Repeat) -> Verdict {
        if reply.is_success() {
            return Verdict::Done;
        }
        let is_write = repeat == Repeat::Never;
        match Refusal::of(reply).remedy() {
            Remedy::LogIn => Verdict::LogIn,
            Remedy::Retry => Verdict::Busy(retry_after(reply)),
            Remedy::RetryWrite if is_write => Verdict::Busy(retry_after(reply)),
            Remedy::FindOut if !is_write => Verdict::Busy(retry_after(reply)),
            _ if Refusal::means_absent(reply) => Verdict::Absent,
            _ => Verdict::Refused,
        }
    }

    fn discard(&self, _: &Host, token: &str) {
        self.login.expire(token);
    }
}

impl Client {
    pub(super) fn new(target: &Target, host: Host) -> Result<Self> {
        let api = ResourceManager { login: Login::new(target)?, pacer: Pacer::default() };
        Ok(Self {
            rest: rest::Client::new(api, target, host.clone()),
            host,
            origin: target.url.to_lowercase(),
        })
    }

    pub(super) fn is_on_origin(&self, url: &str) -> bool {
        let url = url.to_lowercase();
        let path = url.strip_prefix(&self.origin).unwrap_or(&url);
        path.starts_with('/') && !path.starts_with("//") || path.starts_with(":443/")
    }

    pub(super) fn get(&self, url: &str) -> Result<HttpResponse> {
        self.read(&HttpRequest::new("GET", url))
    }

    /// The object at a URL, unless Azure says that there is none.
    pub(crate) fn find(&self, url: &str) -> Result<Option<Value>> {
        self.rest.find(url)?.as_ref().map(read_object).transpose()
    }

    /// Returns the first reply that another try would not improve, whatever its status.
    pub(super) fn read(&self, request: &HttpRequest) -> Result<HttpResponse> {
        self.rest.send(request, Repeat::Safe).reply
    }

    /// As `read`, but a write whose outcome is unknown is `Stale` and is not repeated blindly.
    /// `is_in_doubt` is set by a try that failed in a way that does not rule out its effect.
    pub(super) fn write(
        &self,
        request: &HttpRequest,
        is_in_doubt: &mut bool,
    ) -> Result<HttpResponse> {
        let attempts = self.rest.send(request, Repeat::Never);
        *is_in_doubt |= attempts.is_in_doubt;
        attempts.reply.map_err(|error| match error.kind {
            ErrorKind::NoReply => Error::of_kind(ErrorKind::Stale, error.message),
            _ => error,
        })
    }
}

/// The delay that a reply asks for.
pub(crate) fn retry_after(reply: &HttpResponse) -> Option<Duration> {
    let number = |name| reply.header(name)?.trim().parse().ok();
    let milliseconds = number("retry-after-ms").or(number("x-ms-retry-after-ms"));
    milliseconds.map(Duration::from_millis).or(reply.retry_after())
}

/// Unique, but no secret.
pub(crate) fn random_guid() -> String {
    let digits = |count| (0..count).map(|_| fastrand::digit(16)).collect::<String>();
    [8, 4, 4, 4, 12].map(digits).join("-")
}
