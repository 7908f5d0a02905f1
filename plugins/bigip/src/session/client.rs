//! Requests to one device, with each failure put in the device's terms.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::Value;
pub(super) use trueup_sdk::rest::Repeat;
use trueup_sdk::rest::{self, Api, Verdict};
use trueup_sdk::{Error, Host, HttpRequest, HttpResponse, Result, Target};

use super::login::Login;
use super::reply::{Cause, Failure, Outcome};

pub(super) struct Client {
    pub host: Host,
    pub retry_for: Duration,
    rest: rest::Client<IControl>,
}

struct IControl {
    login: Login,
    /// The web server has refused a token, and none accepted since. Its successor is not waited for.
    was_refused: AtomicBool,
    /// The shortest time in which the device has answered, in microseconds; 0 before the first.
    quickest: AtomicU64,
}

impl Api for IControl {
    fn credential(&self, host: &Host) -> Result<String> {
        self.login.credential(host)
    }

    fn exchange(
        &self,
        host: &Host,
        request: &HttpRequest,
        credential: &str,
    ) -> Result<HttpResponse> {
        let started = Instant::now();
        let reply = host.send(&request.clone().header(self.login.header_name(), credential))?;
        let time = started.elapsed().as_micros() as u64;
        let known = self.quickest.load(Relaxed);
        self.quickest.store(if known == 0 { time } else { known.min(time) }, Relaxed);
        Ok(reply)
    }

    fn error(&self, _: &HttpRequest, reply: &HttpResponse) -> Error {
        Error::new(Failure::of(reply).message)
    }

    fn classify(&self, reply: &HttpResponse, repeat: Repeat) -> Verdict {
        if reply.is_success() {
            self.was_refused.store(false, Relaxed);
            return Verdict::Done;
        }
        match Failure::of(reply).cause {
            Cause::Unauthorised => self.refusal_of_token(reply),
            Cause::NotFound => Verdict::Absent,
            Cause::Unavailable => Verdict::Unavailable,
            Cause::Unregistered if repeat != Repeat::Probe => Verdict::Unavailable,
            Cause::Uncertain => Verdict::InDoubt,
            _ => Verdict::Refused,
        }
    }

    fn discard(&self, host: &Host, credential: &str) {
        self.login.discard(credential, host);
    }
}

impl IControl {
    /// On some releases the web server in front refuses a token that it has yet to learn of.
    fn refusal_of_token(&self, reply: &HttpResponse) -> Verdict {
        let is_from_web_server = reply.json().is_err();
        if is_from_web_server && self.login.has_new_token() && !self.was_refused.load(Relaxed) {
            return Verdict::Unavailable;
        }
        self.was_refused.store(is_from_web_server, Relaxed);
        Verdict::LogIn
    }
}

impl Client {
    pub(super) fn new(target: &Target, host: Host) -> Result<Self> {
        let api = IControl {
            login: Login::new(target, &host)?,
            was_refused: AtomicBool::new(false),
            quickest: AtomicU64::new(0),
        };
        let rest = rest::Client::new(api, target, host.clone());
        Ok(Self { host, retry_for: target.retry_for, rest })
    }

    pub(super) fn time_per_request(&self) -> Duration {
        Duration::from_micros(self.rest.api.quickest.load(Relaxed))
    }

    pub(super) fn get(&self, uri: &str) -> Outcome<Value> {
        self.call("GET", uri, &Value::Null, Repeat::Safe)
    }

    /// Reads what a target may not have at all: any 404 is `None`. It does not wait for a
    /// restart, so it belongs after a request that does.
    pub(super) fn probe(&self, uri: &str) -> Outcome<Option<Value>> {
        match self.call("GET", uri, &Value::Null, Repeat::Probe) {
            Ok(body) => Ok(Some(body)),
            Err(failure) => match failure.cause {
                Cause::NotFound | Cause::NotServed | Cause::Unregistered => Ok(None),
                _ => Err(failure),
            },
        }
    }

    /// The same, for what some roles may not see.
    pub(super) fn probe_if_allowed(&self, uri: &str) -> Outcome<Option<Value>> {
        self.probe(uri).or_else(|it| if it.cause == Cause::Refused { Ok(None) } else { Err(it) })
    }

    pub(super) fn call(
        &self,
        method: &str,
        uri: &str,
        body: &Value,
        repeat: Repeat,
    ) -> Outcome<Value> {
        let reply = self.send(&HttpRequest::new(method, uri).json(body), repeat)?;
        reply.json().map_err(Failure::garbled)
    }

    /// Sends a write once. A delete is answered with no body, and the rest with JSON.
    pub(super) fn write(&self, request: &HttpRequest) -> Outcome<()> {
        let reply = self.send(request, Repeat::Never)?;
        if reply.body.trim_ascii().is_empty() {
            Ok(())
        } else {
            reply.json().map(drop).map_err(Failure::garbled)
        }
    }

    pub(super) fn send(&self, request: &HttpRequest, repeat: Repeat) -> Outcome<HttpResponse> {
        let reply = self.rest.send(request, repeat).reply?;
        if reply.is_success() { Ok(reply) } else { Err(Failure::of(&reply)) }
    }

    /// Reads `uri` until `verdict` has one.
    pub(super) fn poll<T>(
        &self,
        uri: &str,
        waiting_for: &str,
        verdict: impl Fn(&Value) -> Option<Outcome<T>>,
    ) -> Outcome<T> {
        let found = self.rest.poll(waiting_for, || verdict(&self.get(uri)?).transpose())?;
        let message = format!("gave up waiting for {waiting_for}; no time is left in `wait_for`");
        found.ok_or(Failure { cause: Cause::Unfinished, message })
    }

    /// Tidies up, and returns whether that worked. It is not worth a wait.
    pub(super) fn try_once(&self, method: &str, uri: &str, body: &Value) -> bool {
        self.rest.try_once(&HttpRequest::new(method, uri).json(body))
    }

    pub(super) fn log_out(&self) {
        self.rest.api.login.log_out(&self.host);
    }
}
