//! Failures, as they cross the plugin boundary.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of any plugin or host operation.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure, in one line that names the cause and, if possible, the fix.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// What the caller can do about it.
    #[serde(default)]
    pub kind: ErrorKind,
    /// What went wrong. The host removes the secrets that it knows of.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    may_have_written: Option<bool>,
}

/// The sorts of failure that a caller treats differently.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// No connection could be made, so the request was not sent.
    Unreachable,
    /// The request timed out or its connection broke. It may have taken effect.
    NoReply,
    /// The resource is no longer as it was read. The host reads it again, and repeats the write
    /// if what is left to change is still what was approved.
    Stale,
    /// The write was not made, because the run was stopped or an earlier write failed.
    Skipped,
    /// The scope that was to be listed does not exist.
    // It keeps the numbers that the others were released with.
    Absent = 6,
    /// The other side does not have this operation.
    Unsupported = 4,
    /// Anything else.
    #[default]
    #[serde(other)]
    Failed = 5,
}

impl Error {
    /// A failure of kind [`ErrorKind::Failed`].
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Failed, message)
    }

    /// A failure of the given kind.
    pub fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), may_have_written: None }
    }

    /// Says whether any of the write that failed may have taken effect all the same, as when an
    /// earlier try got no reply. The write's outcome is then reported as unknown.
    #[must_use]
    pub fn in_doubt(self, may_have_written: bool) -> Self {
        Self { may_have_written: Some(may_have_written), ..self }
    }

    /// What [`in_doubt`](Self::in_doubt) said. Without that, `NoReply` and `Stale` are in doubt.
    pub fn is_in_doubt(&self) -> bool {
        self.may_have_written.unwrap_or(matches!(self.kind, ErrorKind::NoReply | ErrorKind::Stale))
    }

    pub(crate) fn unsupported(what: &str) -> Self {
        Self::of_kind(ErrorKind::Unsupported, format!("{what} is not supported"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.message
    }
}
