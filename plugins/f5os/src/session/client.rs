//! RESTCONF requests: the root, the token, and which refusals pass.

use std::sync::{Mutex, MutexGuard, PoisonError};

use trueup_sdk::rest::{self, Api, Repeat, Verdict};
use trueup_sdk::{Error, ErrorKind, Host, HttpRequest, HttpResponse, Request, Result, Target};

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
    rest: rest::Client<Restconf>,
}

struct Restconf {
    root: &'static str,
    login: Mutex<Login>,
}

impl Api for Restconf {
    fn credential(&self, host: &Host) -> Result<String> {
        self.login().token(host, self.root)
    }

    fn exchange(&self, host: &Host, request: &HttpRequest, token: &str) -> Result<HttpResponse> {
        let reply = host.send(&request.clone().header(TOKEN_HEADER, token))?;
        self.login().adopt(&reply, host);
        Ok(reply)
    }

    fn error(&self, request: &HttpRequest, reply: &HttpResponse) -> Error {
        let doing = if reply.status == 401 { "a fresh token" } else { &request.method };
        Refusal::of(reply).into_error(doing)
    }

    fn classify(&self, reply: &HttpResponse, _: Repeat) -> Verdict {
        match reply.status {
            200..300 => Verdict::Done,
            401 => Verdict::LogIn,
            _ if Refusal::of(reply).is_passing() => Verdict::Busy(None),
            _ => Verdict::Refused,
        }
    }

    fn discard(&self, _: &Host, token: &str) {
        self.login().forget(token);
    }
}

impl Restconf {
    fn login(&self) -> MutexGuard<'_, Login> {
        self.login.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Client {
    pub(super) fn new(target: &Target, host: Host) -> Result<Self> {
        let api = Restconf { root: root(target)?, login: Mutex::new(Login::new(target, &host)) };
        Ok(Self { rest: rest::Client::new(api, target, host.clone()), host })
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
        let url = format!("{}{}", self.rest.api.root, request.uri);
        let mut http = HttpRequest::new(&request.method, &url).header("Accept", MEDIA_TYPE);
        http.headers.extend(request.headers.iter().cloned());
        if !request.body.is_null() {
            http = http.body(MEDIA_TYPE, request.body.to_string());
        }
        let repeat = if if_lost == IfLost::Repeat { Repeat::Safe } else { Repeat::Never };
        let attempts = self.rest.send(&http, repeat);
        *may_have_written |=
            attempts.is_in_doubt || attempts.reply.as_ref().is_ok_and(HttpResponse::is_success);
        attempts.reply.map_err(|error| match error.kind {
            ErrorKind::NoReply => Error::of_kind(ErrorKind::Stale, error.message),
            _ => error,
        })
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
