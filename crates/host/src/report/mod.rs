//! What a diff, a plan or an apply found. It holds no secret, and serialises as the JSON output.

mod from_steps;

use serde::Serialize;
use serde::ser::SerializeMap;

use crate::connect::Note;
use crate::plan::{Change, Configs, Equivalent, Lessons, NotCompared, Request, Unmanaged, Warning};

const FORMAT: u32 = 1;

/// The result of a run.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// One for each resource on each of its targets, in the manifest's order.
    pub resources: Vec<ResourceReport>,
    /// What lies in a claimed scope, but is not in the manifest and is not being pruned.
    pub unmanaged: Vec<Unmanaged>,
    /// What concerns a whole target.
    pub notes: Vec<Note>,
    /// What a target still needs although nothing is written to it, such as a save or a sync.
    pub unfinished: Vec<Unfinished>,
    /// Whether it sets two configurations against each other, and so plans nothing.
    pub is_comparison: bool,
    pub(crate) lessons: Vec<Lessons>,
}

/// Work that an earlier run left on a target. It counts as a change, and an apply does it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unfinished {
    /// The target's name.
    pub target: String,
    /// The plugin's word for it, such as `not-saved`.
    pub code: String,
    /// One sentence.
    pub message: String,
    /// After an apply: what became of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

/// What was found for one resource on one target.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct ResourceReport {
    /// The target's name; `None` in an offline diff.
    pub target: Option<String>,
    /// The URI as the user wrote it.
    pub uri: String,
    /// What has to happen, or has happened.
    pub action: Action,
    /// Each changed leaf, and each added or removed list element.
    pub changes: Vec<Change>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
    /// The wanted values that could not be compared.
    pub not_compared: Vec<NotCompared>,
    /// Sentences that help to read the change, such as who made the last one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// The paths of the secrets that an apply sends because no note shows them as sent already.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sends_secrets: Vec<String>,
    /// The differences that a learned rule accepted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub learned: Vec<Equivalent>,
    /// With `explain`: values that are spelled differently but mean the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same: Option<Vec<Equivalent>>,
    /// With `show_requests`: what would be sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requests: Option<Vec<Request>>,
    /// With `show_configs`: what was compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configs: Option<Box<Configs>>,
    /// Why the action is [`Action::Error`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// After an apply: what became of the planned write.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// After an apply: what still differed when it was read back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_stuck: Vec<Change>,
}

/// What has to happen to a resource.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Action {
    #[default]
    None,
    Create,
    Update,
    Delete,
    /// It could not be read, compared or written.
    Error,
}

/// What became of a planned write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// It was written, and reads back as wanted.
    Applied,
    /// It was accepted, but does not read back as wanted.
    NotStuck,
    /// The target refused it.
    Failed,
    /// It was not sent, or its transaction was abandoned.
    Skipped,
    /// It was sent, and all or part of it may have taken effect.
    Unknown,
}

/// How many resources have each action, and how many warnings there are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "one count for each action")]
pub struct Summary {
    pub none: usize,
    pub create: usize,
    pub update: usize,
    pub delete: usize,
    pub error: usize,
    pub warnings: usize,
}

impl Report {
    /// The counts.
    pub fn summary(&self) -> Summary {
        let count = |action| self.resources.iter().filter(|it| it.action == action).count();
        Summary {
            none: count(Action::None),
            create: count(Action::Create),
            update: count(Action::Update),
            delete: count(Action::Delete),
            error: count(Action::Error),
            warnings: self.resources.iter().map(|resource| resource.warnings.len()).sum(),
        }
    }

    /// Whether anything is, or was, to be written or finished.
    pub fn has_changes(&self) -> bool {
        self.resources.iter().any(|resource| resource.action.is_write())
            || self.unfinished.iter().any(|it| matches!(it.outcome, None | Some(Outcome::Applied)))
    }

    /// Whether anything failed.
    pub fn has_errors(&self) -> bool {
        self.summary().error > 0 || self.notes.iter().any(|note| note.is_error)
    }

    /// Whether something is not as wanted after an apply, although nothing failed.
    pub fn falls_short(&self) -> bool {
        self.count_warnings(Warning::NOT_STUCK) + self.count_warnings(Warning::NOT_RESTORED) > 0
    }

    /// Whether something differs that no write will mend: it cannot be updated, is out of service,
    /// is one unit's own, or is unmanaged.
    pub fn has_lasting_differences(&self) -> bool {
        let lasting = [Warning::NOT_UPDATABLE, Warning::OUT_OF_SERVICE, Warning::OWN_TO_UNIT];
        lasting.iter().any(|code| self.count_warnings(code) > 0) || !self.unmanaged.is_empty()
    }

    /// How many warnings have this code.
    pub fn count_warnings(&self, code: &str) -> usize {
        self.resources.iter().flat_map(|it| &it.warnings).filter(|it| it.code == code).count()
    }
}

impl Serialize for Report {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", &FORMAT)?;
        map.serialize_entry("summary", &self.summary())?;
        map.serialize_entry("resources", &self.resources)?;
        if !self.unmanaged.is_empty() {
            map.serialize_entry("unmanaged", &self.unmanaged)?;
        }
        if !self.unfinished.is_empty() {
            map.serialize_entry("unfinished", &self.unfinished)?;
        }
        if !self.notes.is_empty() {
            map.serialize_entry("notes", &self.notes)?;
        }
        map.end()
    }
}

impl Action {
    /// Whether it is a create, an update or a delete.
    pub fn is_write(self) -> bool {
        matches!(self, Self::Create | Self::Update | Self::Delete)
    }
}
