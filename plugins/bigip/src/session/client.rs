//! Authenticated requests, repeated while that is safe and may help.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use serde_json::Value;
use trueup_sdk::{Backoff, Host, HttpRequest, HttpResponse, Result, Target};

use super::login::{Login, lock};
use super::reply::{Cause, Failure, Outcome};

pub(super) struct Client {
    pub host: Host,
    pub retry_for: Duration,
    wait_for: Duration,
    login: Login,
    /// A device that has answered before and is now out of reach is taken to be restarting.
    has_answered: AtomicBool,
    /// Until then requests take turns, so that a bad password is not tried by several at once.
    first_turn: Mutex<()>,
    /// The last request ran out of retries, so the next ones do not wait all over again.
    is_down: AtomicBool,
    /// The web server has refused a token, and none accepted since. Its successor is not waited for.
    was_refused: AtomicBool,
    /// Why the device cannot be used at all. Repeating a bad password could lock the account.
    dead_end: OnceLock<String>,
}

/// Whether a request may be sent again when its reply is lost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeat {
    Safe,
    /// Safe, but a path that is not registered is not waited for.
    IfRegistered,
    Never,
}

impl Client {
    pub(super) fn new(target: &Target, host: Host) -> Result<Self> {
        Ok(Self {
            login: Login::new(target, &host)?,
            host,
            retry_for: target.retry_for,
            wait_for: target.wait_for,
            has_answered: AtomicBool::new(false),
            first_turn: Mutex::default(),
            is_down: AtomicBool::new(false),
            was_refused: AtomicBool::new(false),
            dead_end: OnceLock::new(),
        })
    }

    pub(super) fn get(&self, uri: &str) -> Outcome<Value> {
        self.call("GET", uri, &Value::Null, Repeat::Safe)
    }

    /// Reads what a target may not have at all: any 404 is `None`. It does not wait for a
    /// restart, so it belongs after a request that does.
    pub(super) fn probe(&self, uri: &str) -> Outcome<Option<Value>> {
        match self.call("GET", uri, &Value::Null, Repeat::IfRegistered) {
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
        self.send(&json_request(method, uri, body), repeat)?.json().map_err(Failure::garbled)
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
        let mut backoff = Backoff::new(self.retry_for);
        loop {
            let failure = match self.send_authenticated(request) {
                Ok(reply) => {
                    self.is_down.store(false, Relaxed);
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            let may_pass = match failure.cause {
                Cause::Unavailable | Cause::Unreachable => true,
                Cause::Unregistered => repeat != Repeat::IfRegistered,
                Cause::Uncertain => repeat != Repeat::Never,
                _ => false,
            };
            if !may_pass || self.is_down.load(Relaxed) || self.dead_end.get().is_some() {
                return Err(failure);
            }
            if !backoff.wait(&self.host, None, &format!("retrying after {}", failure.message))? {
                self.is_down.store(true, Relaxed);
                let message = format!("{} (gave up after {:?})", failure.message, self.retry_for);
                return Err(Failure { message, ..failure });
            }
        }
    }

    /// Sends once, or twice if the device has forgotten the token.
    fn send_authenticated(&self, request: &HttpRequest) -> Outcome<HttpResponse> {
        let _turn = Some(lock(&self.first_turn)).filter(|_| !self.has_answered.load(Relaxed));
        let attempt = || {
            if let Some(message) = self.dead_end.get() {
                return Err(Failure { cause: Cause::Refused, message: message.clone() });
            }
            let (name, value) = self.login.header(&self.host).map_err(|it| self.note(it, true))?;
            let reply = self.host.send(&request.clone().header(name, &value))?;
            // On some releases the web server in front refuses a token that it has yet to learn of.
            let is_from_web_server = reply.status == 401 && reply.json().is_err();
            if is_from_web_server && self.login.has_new_token() && !self.was_refused.load(Relaxed) {
                return Err(Failure { cause: Cause::Unavailable, ..Failure::of(&reply) });
            }
            let reply = judge(reply);
            match &reply {
                Ok(_) | Err(Failure { cause: Cause::NotFound, .. }) => {
                    self.has_answered.store(true, Relaxed);
                    self.was_refused.store(false, Relaxed);
                }
                Err(it) if it.cause == Cause::Unauthorised => {
                    self.was_refused.store(is_from_web_server, Relaxed);
                    self.login.discard(&value, &self.host)
                }
                Err(_) => {}
            }
            reply
        };
        let reply = match attempt() {
            Err(failure) if failure.cause == Cause::Unauthorised => attempt(),
            reply => reply,
        };
        reply.map_err(|failure| self.note(failure, !self.has_answered.load(Relaxed)))
    }

    /// Remembers a failure that every later request would meet too.
    fn note(&self, failure: Failure, is_about_login: bool) -> Failure {
        let is_final = match failure.cause {
            Cause::Unauthorised => is_about_login,
            Cause::Unreachable => !self.has_answered.load(Relaxed),
            _ => false,
        };
        if is_final {
            self.dead_end.get_or_init(|| failure.message.clone());
        }
        failure
    }

    /// Reads `uri` until `verdict` has one.
    pub(super) fn poll<T>(
        &self,
        uri: &str,
        waiting_for: &str,
        verdict: impl Fn(&Value) -> Option<Outcome<T>>,
    ) -> Outcome<T> {
        let mut backoff = Backoff::new(self.wait_for);
        loop {
            if let Some(verdict) = verdict(&self.get(uri)?) {
                return verdict;
            }
            if !backoff.wait(&self.host, None, &format!("waiting for {waiting_for}"))? {
                let message =
                    format!("gave up waiting for {waiting_for} after {:?}", self.wait_for);
                return Err(Failure { cause: Cause::Unfinished, message });
            }
        }
    }

    /// Tidies up, and returns whether that worked. It is not worth a wait.
    pub(super) fn try_once(&self, method: &str, uri: &str, body: &Value) -> bool {
        self.send_authenticated(&json_request(method, uri, body)).is_ok()
    }

    pub(super) fn log_out(&self) {
        self.login.log_out(&self.host);
    }
}

pub(super) fn json_request(method: &str, uri: &str, body: &Value) -> HttpRequest {
    let request = HttpRequest::new(method, uri);
    if body.is_null() { request } else { request.body("application/json", body.to_string()) }
}

pub(super) fn exchange(host: &Host, request: &HttpRequest) -> Outcome<HttpResponse> {
    judge(host.send(request)?)
}

fn judge(reply: HttpResponse) -> Outcome<HttpResponse> {
    if reply.is_success() { Ok(reply) } else { Err(Failure::of(&reply)) }
}
