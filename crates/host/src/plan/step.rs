//! What is to happen to one resource, and how far that has come.

use std::fmt;

use serde_json::Value;
use trueup_doc::PENDING;

use super::{Change, Findings, Warning};
use crate::manifest::{EntryId, PerEntry};
use crate::options::STOPPED;
use crate::sparse::Sparse;

pub(crate) type Steps = PerEntry<Step>;

#[derive(Clone, Default)]
pub(crate) struct Step {
    pub intent: Intent,
    pub findings: Sparse<Findings>,
    /// The entries that must have succeeded before it.
    pub needs: Vec<EntryId>,
    pub state: State,
    /// Whether it is the delete or the create by which a resource is replaced.
    pub is_half_of_replacement: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Intent {
    #[default]
    Keep,
    Create,
    Update,
    Delete,
    /// It could not be read or compared, or its change is refused.
    Unknown(String),
}

#[derive(Debug, Clone, Default)]
pub(crate) enum State {
    /// Nothing has been tried.
    #[default]
    Waiting,
    /// By its turn it was as wanted, and nothing had been sent for it.
    Unneeded,
    /// The write was accepted, and has not been read back yet.
    Written,
    /// All or part of the write may have taken effect.
    InDoubt(String),
    Confirmed,
    /// The write was accepted, but these values or the resource as a whole do not show it.
    NotStuck {
        values: Vec<Change>,
        whole: Option<&'static str>,
    },
    /// The target refused the write.
    Failed(String),
    Skipped(Cause),
}

/// Why a write was not made.
#[derive(Debug, Clone)]
pub(crate) enum Cause {
    Stopped,
    /// The user asked to stop at the first failure.
    GaveUp,
    PlanHasErrors,
    /// It is a delete, and what it was to make way for may be missing.
    DeleteAfterFailure,
    LacksSecrets,
    /// The URI of the resource that failed first.
    Needs(String),
    /// The URI of another write in its transaction.
    GoesWith(String),
    Unreadable(String),
    /// Why the undo file could not be told of its live values.
    NotInUndo(String),
    /// What has happened to it since the plan.
    Moved(String),
    /// How it differs from a saved plan's write. Empty if only others do.
    StalePlan(Vec<String>),
    /// In the plugin's own words.
    Declined(String),
}

impl Step {
    pub(crate) fn is_write(&self) -> bool {
        matches!(self.intent, Intent::Create | Intent::Update | Intent::Delete)
    }

    /// Whether it is a write that has not had its turn.
    pub(crate) fn is_due(&self) -> bool {
        self.is_write() && matches!(self.state, State::Waiting)
    }

    pub(crate) fn is_only_to_be_sure(&self) -> bool {
        self.intent == Intent::Update && self.findings.is_only_to_be_sure
    }

    /// Whether it exists, and differs in a value that cannot be updated.
    pub(crate) fn has_fixed_difference(&self) -> bool {
        matches!(self.intent, Intent::Keep | Intent::Update)
            && self.findings.warnings.iter().any(|it| it.code == Warning::NOT_UPDATABLE)
    }

    /// Whether its write holds a value that is known only after another.
    pub(crate) fn is_pending(&self) -> bool {
        self.findings.changes.iter().any(|it| it.want.as_ref().is_some_and(has_pending))
    }

    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.intent, Intent::Unknown(_)) || self.state.is_failure()
    }
}

impl State {
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self, Self::InDoubt(_) | Self::Failed(_) | Self::Skipped(_))
    }
}

impl Cause {
    /// One sentence. `is_retry` says that an earlier try was sent.
    pub(crate) fn sentence(&self, is_retry: bool) -> String {
        match self {
            Self::Declined(message) => message.clone(),
            Self::StalePlan(moves) if !moves.is_empty() => {
                format!("{self}: {}; nothing was written, so plan again", moves.join("; "))
            }
            _ if is_retry => format!("not written again, because {self}"),
            _ => format!("not written, because {self}"),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped => out.write_str(STOPPED),
            Self::GaveUp => out.write_str("something failed before it"),
            Self::PlanHasErrors => out.write_str(
                "this target's plan has errors; mend them, or write the rest with --keep-going",
            ),
            Self::DeleteAfterFailure => out.write_str("nothing is deleted after a failure"),
            Self::LacksSecrets => out.write_str("the variable of one of its secrets is not set"),
            Self::Needs(uri) => write!(out, "it depends on {uri}, which failed"),
            Self::GoesWith(uri) => write!(out, "it goes together with {uri}"),
            Self::Unreadable(error) => write!(out, "it could not be checked again: {error}"),
            Self::NotInUndo(error) => write!(out, "the undo file could not record it: {error}"),
            Self::Moved(what) => write!(out, "{what} on the target since the plan; run it again"),
            Self::StalePlan(_) => out.write_str("the saved plan is stale"),
            Self::Declined(message) => out.write_str(message),
        }
    }
}

pub(crate) fn has_pending(value: &Value) -> bool {
    match value {
        Value::Array(elements) => elements.iter().any(has_pending),
        Value::Object(members) => members.values().any(has_pending),
        scalar => scalar == PENDING,
    }
}
