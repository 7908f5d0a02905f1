//! How a command ends.

use trueup_host::{Problem, Report};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    InSync = 0,
    Differs = 1,
    Error = 2,
}

impl Status {
    /// `differs` is the command's own test. With `strict`, so does what cannot be updated or is unmanaged.
    pub(crate) fn of(report: &Report, differs: bool, strict: bool) -> Self {
        if report.has_errors() {
            Self::Error
        } else if differs || strict && report.has_lasting_differences() {
            Self::Differs
        } else {
            Self::InSync
        }
    }
}

/// What stopped a command before it had a result.
pub(crate) struct Failure(pub Vec<Problem>);

impl Failure {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self(vec![Problem::new(message.to_string())])
    }
}

impl From<trueup_host::Error> for Failure {
    fn from(error: trueup_host::Error) -> Self {
        match error {
            trueup_host::Error::Invalid(problems) => Self(problems.iter().cloned().collect()),
            other => Self::new(other),
        }
    }
}

impl From<trueup_sim::Error> for Failure {
    fn from(error: trueup_sim::Error) -> Self {
        Self::new(error)
    }
}
