//! Getting one request answered: the root, the token, locks and restarts.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use trueup_sdk::{
    Backoff, Error, ErrorKind, Host, HttpRequest, HttpResponse, Request, Result, Target,
};

use super::login::Login;
use super::refusal::Refusal;
use super::{MEDIA_TYPE, TOKEN_HEADER};
use crate::path::ROOTS;

/// What to do about a request whose reply never came.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfLost {
    Repeat,
    /// Have the host read the resource again, and see whether anything is left to do.
    Reread,
}

pub(super) struct Client {
    pub host: Host,
    root: &'static str,
    retry_for: Duration,
    login: Mutex<Login>,
    /// Held alone after a 401, so that no other reply can replace the token meanwhile.
    in_flight: RwLock<()>,
    has_answered: AtomicBool,
    /// Why no further request is tried. More bad logins would lock the account.
    failure: OnceLock<Error>,
}

impl Client {
    pub(super) fn new(target: &Target, host: Host) -> Result<Self> {
        Ok(Self {
            root: root(target)?,
            retry_for: target.retry_for,
            login: Mutex::new(Login::new(target, &host)),
            in_flight: RwLock::default(),
            has_answered: AtomicBool::new(false),
            failure: OnceLock::new(),
            host,
        })
    }

    pub(super) fn get(&self, uri: &str) -> Result<HttpResponse> {
        self.send(&Request::new("GET", uri, serde_json::Value::Null), IfLost::Repeat)
    }

    /// Sends a request until it has a lasting answer, or `retry_for` is spent.
    pub(super) fn send(&self, request: &Request, if_lost: IfLost) -> Result<HttpResponse> {
        self.write(request, if_lost, &mut false)
    }

    /// As `send`. `may_have_written` is set by any try that the device did not plainly refuse.
    pub(super) fn write(
        &self,
        request: &Request,
        if_lost: IfLost,
        may_have_written: &mut bool,
    ) -> Result<HttpResponse> {
        let mut backoff = Backoff::new(self.retry_for);
        loop {
            let outcome = self.send_logged_in(request);
            *may_have_written |= match &outcome {
                Ok(reply) => reply.is_success() || reply.status >= 500 && reply.status != 503,
                Err(error) => error.kind == ErrorKind::NoReply,
            };
            let reason = match &outcome {
                Ok(reply) if !reply.is_success() && Refusal::of(reply).is_passing() => {
                    "the device is busy"
                }
                Err(error) if error.kind == ErrorKind::NoReply && if_lost == IfLost::Reread => {
                    return Err(Error::of_kind(ErrorKind::Stale, &error.message));
                }
                Err(error) if self.is_restarting(error) => "waiting for the device to answer",
                _ => return outcome,
            };
            if !backoff.wait(&self.host, None, reason)? {
                return outcome.map_err(|error| self.give_up(error));
            }
        }
    }

    fn send_logged_in(&self, request: &Request) -> Result<HttpResponse> {
        let shared = self.in_flight.read().unwrap_or_else(PoisonError::into_inner);
        let token = self.token()?;
        let reply = self.send_once(request, &token)?;
        if reply.status != 401 {
            return Ok(reply);
        }
        drop(shared);

        let _alone = self.in_flight.write().unwrap_or_else(PoisonError::into_inner);
        self.login().forget(&token);
        match self.send_once(request, &self.token()?)? {
            reply if reply.status == 401 => {
                Err(self.give_up(Refusal::of(&reply).into_error("a fresh token")))
            }
            reply => Ok(reply),
        }
    }

    fn send_once(&self, request: &Request, token: &str) -> Result<HttpResponse> {
        let mut http = HttpRequest::new(&request.method, &format!("{}{}", self.root, request.uri))
            .header("Accept", MEDIA_TYPE)
            .header(TOKEN_HEADER, token);
        http.headers.extend(request.headers.iter().cloned());
        if !request.body.is_null() {
            http = http.body(MEDIA_TYPE, request.body.to_string());
        }
        let reply = self.host.send(&http)?;
        self.login().adopt(&reply, &self.host);
        Ok(reply)
    }

    fn token(&self) -> Result<String> {
        // A failure is recorded under this lock, before another reader can try the password.
        let mut login = self.login();
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone());
        }
        let token = login.token(&self.host, self.root);
        if !token.as_ref().is_err_and(|error| error.kind == ErrorKind::Unreachable) {
            self.has_answered.store(true, Ordering::Relaxed);
        }
        token.map_err(|error| if self.is_restarting(&error) { error } else { self.give_up(error) })
    }

    /// A device that never took a connection is not restarting: its address is wrong, or it is down.
    fn is_restarting(&self, error: &Error) -> bool {
        matches!(error.kind, ErrorKind::NoReply | ErrorKind::Unreachable)
            && self.has_answered.load(Ordering::Relaxed)
    }

    fn give_up(&self, error: Error) -> Error {
        self.failure.get_or_init(|| Error::new(error.message)).clone()
    }

    fn login(&self) -> MutexGuard<'_, Login> {
        self.login.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn root(target: &Target) -> Result<&'static str> {
    let [api, restconf] = ROOTS;
    let Some(chosen) = target.text("api_root") else {
        return Ok(if target.url.ends_with(":8888") { restconf } else { api });
    };
    let found = ROOTS.into_iter().find(|root| root[1..] == *chosen.trim_matches('/'));
    found.ok_or_else(|| {
        Error::new(format!("`api_root` cannot be `{chosen}`; use /api or /restconf"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_port_8888_serves_restconf() {
        for (url, expected) in [
            ("https://device", "/api"),
            ("https://device:8888", "/restconf"),
            ("https://device:18888", "/api"),
            ("https://[2001:db8::8888]", "/api"),
        ] {
            let mut target = Target::default();
            target.url = url.into();
            assert_eq!(root(&target), Ok(expected), "{url}");
        }
    }
}
