//! One client for any REST API: logging in, retrying, paging and polling.
//!
//! A plugin says how its API takes credentials and what its replies mean, as an [`Api`]. The
//! [`Client`] does the rest.

mod client;

use std::time::Duration;

pub use client::{Attempts, Client};

use crate::{Error, Host, HttpRequest, HttpResponse, Result};

/// What is particular to one API. Calls may come from several threads.
pub trait Api: Send + Sync {
    /// The credential for the next request. It logs in if it has to.
    ///
    /// An error of kind [`NoReply`](crate::ErrorKind::NoReply) says that the login service is busy,
    /// and [`Unreachable`](crate::ErrorKind::Unreachable) that it is out of reach. After any other,
    /// no more is tried: repeating a bad password could lock the account.
    fn credential(&self, host: &Host) -> Result<String>;

    /// Sends a request once, with the credential.
    fn exchange(
        &self,
        host: &Host,
        request: &HttpRequest,
        credential: &str,
    ) -> Result<HttpResponse>;

    /// What went wrong, in the API's own words.
    fn error(&self, request: &HttpRequest, reply: &HttpResponse) -> Error;

    /// What a reply means. By default, what HTTP says of its status.
    fn classify(&self, reply: &HttpResponse, repeat: Repeat) -> Verdict {
        let _ = repeat;
        match reply.status {
            200..300 => Verdict::Done,
            401 => Verdict::LogIn,
            404 => Verdict::Absent,
            429 => Verdict::Busy(reply.retry_after()),
            503 => Verdict::Unavailable,
            500.. => Verdict::InDoubt,
            _ => Verdict::Refused,
        }
    }

    /// Drops a credential that was refused, so that the next request logs in again.
    fn discard(&self, host: &Host, credential: &str) {
        let _ = (host, credential);
    }
}

/// What a reply means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It succeeded.
    Done,
    /// The API itself says that there is no such resource.
    Absent,
    /// Another try would fare no better.
    Refused,
    /// This request may succeed shortly, after the delay if the reply names one.
    Busy(Option<Duration>),
    /// The whole target is starting, and did nothing.
    Unavailable,
    /// The credential is no longer good.
    LogIn,
    /// It may or may not have taken effect.
    InDoubt,
}

/// Whether a request is sent again when it is not known to have failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// Twice does no more than once.
    Safe,
    /// The same, for what the target may not have at all.
    Probe,
    /// The caller has to find out what became of it.
    Never,
}
