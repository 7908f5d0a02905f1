//! What a diff, a plan or an apply found. It holds no secret, and serialises as the JSON output.

use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::Value;

use crate::Configs;
use crate::secrets::Secrets;
use crate::written::Lessons;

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
    #[serde(skip)]
    pub(crate) lessons: Lessons,
    /// The URIs of the resources that a delete takes along.
    #[serde(skip)]
    pub(crate) contents: Vec<String>,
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

/// One difference.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Where it is in `config`.
    pub path: String,
    /// The live value; `None` if there is none.
    pub have: Option<Value>,
    /// The wanted value; `None` if it is to be removed.
    pub want: Option<Value>,
    /// Whether only the order of a list differs. The values then show that order.
    #[serde(skip)]
    pub is_reorder: bool,
}

/// Something that the user should know about a resource.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// [`Warning::NOT_UPDATABLE`], [`Warning::NOT_STUCK`], or a plugin's own word.
    pub code: String,
    /// Where it is in `config`; `/` for the whole resource.
    pub path: String,
    /// One sentence.
    pub message: String,
}

impl Warning {
    /// A value differs, but no write can change it.
    pub const NOT_UPDATABLE: &str = "not-updatable";
    /// A value was written, but does not read back.
    pub const NOT_STUCK: &str = "not-stuck";

    pub(crate) fn of_resource(code: &str, message: String) -> Self {
        Self { code: code.into(), path: "/".into(), message }
    }
}

/// A wanted value that could not be compared.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NotCompared {
    /// Where it is in `config`. `[*]` stands for several elements.
    pub path: String,
    /// `secret`, `write-only`, `read-only`, `ignored` or `null`.
    pub reason: String,
    /// With `explain`: what the rule says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// A value that is spelled differently but means the same.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Equivalent {
    /// Where it is in `config`.
    pub path: String,
    /// The live spelling, if there is one.
    pub have: Option<Value>,
    /// The wanted spelling, if there is one.
    pub want: Option<Value>,
    /// The comparison or fact that said so.
    pub rule: String,
    /// What the rule says.
    pub reason: String,
}

/// A request that a write sends.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Request {
    /// The HTTP method.
    pub method: String,
    /// The path and query.
    pub uri: String,
    /// The JSON body, with secrets hidden; null for none.
    pub body: Value,
}

/// A resource in a claimed scope that the manifest does not list.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unmanaged {
    /// The target's name.
    pub target: String,
    /// The resource's URI.
    pub uri: String,
}

/// Something that concerns a whole target.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// The target's name.
    pub target: String,
    /// One sentence.
    pub message: String,
    /// Whether something failed, such as saving the configuration.
    pub is_error: bool,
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

    /// Whether any resource is, or was, to be written.
    pub fn has_changes(&self) -> bool {
        self.resources.iter().any(|resource| resource.action.is_write())
    }

    /// Whether anything failed.
    pub fn has_errors(&self) -> bool {
        self.summary().error > 0 || self.notes.iter().any(|note| note.is_error)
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

impl ResourceReport {
    pub(crate) fn fail(&mut self, error: String) {
        (self.action, self.error) = (Action::Error, Some(error));
    }

    pub(crate) fn fail_with(&mut self, outcome: Outcome, error: String) {
        self.fail(error);
        self.outcome = Some(outcome);
    }

    /// Removes secrets from everything that came from a manifest or a target.
    pub(crate) fn hide(&mut self, secrets: &Secrets) {
        if secrets.is_empty() {
            return;
        }
        self.lessons.hide(secrets);
        self.configs.iter_mut().for_each(|configs| configs.hide(secrets));
        for change in self.changes.iter_mut().chain(&mut self.not_stuck) {
            secrets.hide(&mut change.path);
            secrets.hide_in_pair(&mut change.have, &mut change.want);
        }
        for same in self.same.iter_mut().flatten().chain(&mut self.learned) {
            secrets.hide(&mut same.path);
            secrets.hide_in_pair(&mut same.have, &mut same.want);
        }
        for request in self.requests.iter_mut().flatten() {
            secrets.hide(&mut request.uri);
            secrets.hide_in(&mut request.body);
        }
        let paths = self.not_compared.iter_mut().map(|skipped| &mut skipped.path);
        let warnings = self.warnings.iter_mut().flat_map(|it| [&mut it.path, &mut it.message]);
        paths
            .chain(warnings)
            .chain([&mut self.uri])
            .chain(&mut self.error)
            .chain(&mut self.contents)
            .for_each(|it| secrets.hide(it));
    }
}

/// The contents that a delete would now take along, but that were not reviewed.
pub(crate) fn arrivals<'a>(reviewed: &[String], now: &'a [String]) -> Vec<&'a String> {
    let reviewed: std::collections::HashSet<_> = reviewed.iter().collect();
    now.iter().filter(|uri| !reviewed.contains(uri)).collect()
}

/// A value, as a message quotes it.
pub(crate) fn brief(value: Option<&Value>) -> String {
    const LONGEST: usize = 200;
    let text = value.map_or_else(|| "(none)".into(), Value::to_string);
    if text.len() > LONGEST { "(a long value)".into() } else { text }
}
