//! One request to Resource Manager, with its token, its pacing and its retries.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::Value;
use trueup_sdk::{Backoff, Error, ErrorKind, Host, HttpRequest, HttpResponse, Result, Target};

use super::pace::Pacer;
use super::refusal::{Refusal, Remedy, read_object};
use crate::login::Login;

const MOST_REDIRECTS: usize = 5;

/// No request sets `may_leave_origin`, so the host refuses any link in a reply that would take
/// the token elsewhere.
pub(crate) struct Client {
    pub(super) host: Host,
    login: Login,
    pacer: Pacer,
    retry_for: Duration,
    has_answered: AtomicBool,
    /// Why no request can succeed, once that is known.
    dead_end: OnceLock<Error>,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    Writes,
}

impl Client {
    pub(super) fn new(target: &Target, host: Host) -> Result<Self> {
        Ok(Self {
            host,
            login: Login::new(target)?,
            pacer: Pacer::default(),
            retry_for: target.retry_for,
            has_answered: AtomicBool::new(false),
            dead_end: OnceLock::new(),
        })
    }

    pub(super) fn get(&self, url: &str) -> Result<HttpResponse> {
        self.read(&HttpRequest::new("GET", url))
    }

    /// The object at a URL, unless Azure says that there is none.
    pub(crate) fn find(&self, url: &str) -> Result<Option<Value>> {
        let reply = self.get(url)?;
        if Refusal::means_absent(&reply) { Ok(None) } else { read_object(&reply).map(Some) }
    }

    /// Returns the first reply that another try would not improve, whatever its status.
    pub(super) fn read(&self, request: &HttpRequest) -> Result<HttpResponse> {
        self.send(request, Effect::Reads, &mut false)
    }

    /// As `read`, but a write whose outcome is unknown is `Stale` and is not repeated blindly.
    /// `is_in_doubt` is set by a try that failed in a way that does not rule out its effect.
    pub(super) fn write(
        &self,
        request: &HttpRequest,
        is_in_doubt: &mut bool,
    ) -> Result<HttpResponse> {
        self.send(request, Effect::Writes, is_in_doubt)
    }

    fn send(
        &self,
        request: &HttpRequest,
        effect: Effect,
        is_in_doubt: &mut bool,
    ) -> Result<HttpResponse> {
        let mut backoff = Backoff::new(self.retry_for);
        let mut is_first_try = true;
        loop {
            let sent = self.send_logged_in(request);
            *is_in_doubt |= match &sent {
                Ok(reply) => matches!(reply.status, 408 | 500..=502 | 504..),
                Err(error) => error.kind == ErrorKind::NoReply,
            };
            let (error, asked) = match sent {
                Ok(reply) if reply.is_success() => return Ok(reply),
                Ok(reply) => {
                    let refusal = Refusal::of(&reply);
                    match (refusal.remedy(), effect) {
                        (Remedy::LogIn, _) => return Err(self.give_up(refusal.into())),
                        (Remedy::Retry, _)
                        | (Remedy::RetryWrite, Effect::Writes)
                        | (Remedy::FindOut, Effect::Reads) => (refusal.into(), retry_after(&reply)),
                        _ => return Ok(reply),
                    }
                }
                Err(error) => (self.worth_retrying(error, effect, is_first_try)?, None),
            };
            if !backoff.wait(&self.host, asked, &format!("retrying after {error}"))? {
                return Err(Error::new(format!("{error}; no time is left in `retry_for`")));
            }
            is_first_try = false;
        }
    }

    /// Passes on a failure to get any reply: as `Ok` if another try may help.
    fn worth_retrying(&self, error: Error, effect: Effect, is_first_try: bool) -> Result<Error> {
        let has_answered = self.has_answered.load(Ordering::Relaxed);
        match error.kind {
            ErrorKind::NoReply if effect == Effect::Writes => {
                Err(Error::of_kind(ErrorKind::Stale, error.message))
            }
            ErrorKind::NoReply | ErrorKind::Unreachable if has_answered => Ok(error),
            ErrorKind::NoReply if is_first_try => Ok(error),
            ErrorKind::NoReply | ErrorKind::Unreachable => Err(self.give_up(error)),
            _ => Err(error),
        }
    }

    fn give_up(&self, error: Error) -> Error {
        self.dead_end.get_or_init(|| error).clone()
    }

    fn send_logged_in(&self, request: &HttpRequest) -> Result<HttpResponse> {
        if let Some(error) = self.dead_end.get() {
            return Err(error.clone());
        }
        let token = self.login.token(&self.host)?;
        let reply = self.follow_redirects(request, &token)?;
        if reply.status != 401 || !Refusal::of(&reply).has("ExpiredAuthenticationToken") {
            return Ok(reply);
        }
        self.login.expire(&token);
        self.follow_redirects(request, &self.login.token(&self.host)?)
    }

    fn follow_redirects(&self, request: &HttpRequest, token: &str) -> Result<HttpResponse> {
        let mut request = (request.clone())
            .header("Authorization", &format!("Bearer {token}"))
            .header("Accept", "application/json")
            .header("x-ms-client-request-id", &random_guid());
        for _ in 0..=MOST_REDIRECTS {
            let reply = self.pacer.send(&self.host, &request)?;
            self.has_answered.store(true, Ordering::Relaxed);
            match reply.header("Location").filter(|_| matches!(reply.status, 307 | 308)) {
                Some(link) => request.url = link.into(),
                None => return Ok(reply),
            }
        }
        Err(Error::new(format!("Azure redirected the request more than {MOST_REDIRECTS} times")))
    }
}

/// The delay that a reply asks for.
pub(crate) fn retry_after(reply: &HttpResponse) -> Option<Duration> {
    let number = |name| reply.header(name)?.trim().parse().ok();
    let milliseconds = number("retry-after-ms").or(number("x-ms-retry-after-ms"));
    milliseconds.map(Duration::from_millis).or(number("Retry-After").map(Duration::from_secs))
}

/// Unique, but no secret.
pub(crate) fn random_guid() -> String {
    let digits = |count| (0..count).map(|_| fastrand::digit(16)).collect::<String>();
    [8, 4, 4, 4, 12].map(digits).join("-")
}
