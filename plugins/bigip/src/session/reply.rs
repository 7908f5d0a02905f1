//! What a reply means.

use serde_json::Value;
use trueup_sdk::{Error, ErrorKind, HttpResponse};

/// A request that did not succeed.
pub(super) struct Failure {
    pub cause: Cause,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// It was not sent, or was given up on.
    Unanswered,
    /// The device is busy or restarting, and did nothing.
    Unavailable,
    /// The REST service is starting, or does not have this path.
    Unregistered,
    /// The request may or may not have taken effect.
    Uncertain,
    /// The device is still working on it, so it must not be sent again.
    Unfinished,
    Unauthorised,
    /// The device says that it has no such object.
    NotFound,
    /// A 404 that does not say so, as from a proxy.
    NotServed,
    Duplicate,
    Refused,
}

impl Failure {
    pub(super) fn of(reply: &HttpResponse) -> Self {
        let body = reply.json().unwrap_or(Value::Null);
        let said = body["message"].as_str().map_or_else(|| reply.describe_page(), str::to_owned);
        let says = |words: &str| said.contains(words);
        let cause = match reply.status {
            // The login is good, but its role may not touch this resource.
            401 if says("resource=") => Cause::Refused,
            401 => Cause::Unauthorised,
            404 if says("not registered") => Cause::Unregistered,
            404 if body.is_object() && (says("01020036:3") || says("not found")) => Cause::NotFound,
            404 => Cause::NotServed,
            503 => Cause::Unavailable,
            // The REST service reports its own time-out as a 400 that says just who asked.
            400 if says("remoteSender:") => Cause::Uncertain,
            500..600 => Cause::Uncertain,
            _ => Cause::of_refusal(&said),
        };
        Self { cause, message: format!("HTTP {}: {said}", reply.status) }
    }

    /// A success that is cut short, or a proxy's page, does not tell what the device did.
    pub(super) fn garbled(error: Error) -> Self {
        Self { cause: Cause::Uncertain, message: error.message }
    }

    /// A transaction's own errors come with the message of the request that failed.
    pub(super) fn of_transaction(reason: &str) -> Self {
        Self { cause: Cause::of_refusal(reason), message: format!("transaction failed: {reason}") }
    }

    /// Asks the host to read again, and to repeat only what is still to be done.
    pub(super) fn stale(self) -> Error {
        Error::of_kind(ErrorKind::Stale, self.message).in_doubt(self.cause == Cause::Uncertain)
    }
}

impl Cause {
    fn of_refusal(message: &str) -> Self {
        if message.contains("01020066:3") { Self::Duplicate } else { Self::Refused }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = match error.kind {
            ErrorKind::NoReply => Cause::Uncertain,
            _ => Cause::Unanswered,
        };
        Self { cause, message: error.message }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure.cause {
            Cause::Unfinished => Self::of_kind(ErrorKind::NoReply, failure.message),
            _ => Self::new(failure.message),
        }
    }
}

pub(super) type Outcome<T> = Result<T, Failure>;

/// A value from a status reply such as that of `cm/sync-status`.
pub(super) fn status_in(stats: &Value) -> Option<&str> {
    let entry = stats["entries"].as_object()?.values().next()?;
    entry["nestedStats"]["entries"]["status"]["description"].as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_out_that_comes_as_a_400_is_no_refusal() {
        let cause = |message: &str| {
            let mut reply = HttpResponse::default();
            reply.status = 400;
            reply.body = serde_json::json!({"message": message}).to_string().into_bytes();
            Failure::of(&reply).cause
        };
        assert_eq!(cause("remoteSender:192.0.2.9, method:PATCH "), Cause::Uncertain);
        assert_eq!(cause("invalid property value"), Cause::Refused);
    }
}
