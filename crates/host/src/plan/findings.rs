//! What comparing one resource found.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::Value;

use super::{Configs, FlatRequest, Lessons};
use crate::sparse::HasBlank;

/// The engine has hidden the secrets that rules name. Others are still in it, so that two changes
/// can be told apart, and are hidden when a report is made.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Findings {
    pub changes: Vec<Change>,
    pub warnings: Vec<Warning>,
    pub not_compared: Vec<NotCompared>,
    /// The paths of the secrets that are sent because it is not known whether they have been.
    pub unnoted_secrets: Vec<String>,
    /// Whether that is the only reason for the write.
    pub is_only_to_be_sure: bool,
    /// Whether it does not exist, and `if_absent` lets that pass.
    pub is_skipped: bool,
    /// Whether a value that cannot be updated differs from one that is known already.
    pub has_sure_fixed_difference: bool,
    pub learned: Vec<Equivalent>,
    pub same: Vec<Equivalent>,
    pub requests: Vec<FlatRequest>,
    pub configs: Option<Box<Configs>>,
    pub lessons: Lessons,
    /// The ids that the write refers to.
    pub references: Vec<String>,
    /// The ids that the live resource refers to, where something on its origin may be deleted.
    pub live_references: Vec<String>,
    pub losses: Option<Box<Losses>>,
    /// Sentences that help to read the change.
    pub remarks: Vec<String>,
    /// What has to exist for the write to succeed.
    pub needs: Vec<trueup_sdk::Need>,
    /// The paths of the values that the write changes on its way, and then sets back.
    pub interrupted: Vec<String>,
    /// Whether the write changes nothing that a pair syncs.
    pub is_own_to_unit: bool,
}

impl Findings {
    /// Whether the delete takes data or elements along.
    pub(super) fn deletes_contents(&self) -> bool {
        self.warnings.iter().any(|it| it.code == trueup_sdk::Notice::DELETES_CONTENTS)
    }
}

impl HasBlank for Findings {
    fn blank() -> &'static Self {
        static BLANK: LazyLock<Findings> = LazyLock::new(Findings::default);
        &BLANK
    }

    fn is_blank(&self) -> bool {
        self == Self::blank()
    }
}

/// What goes with a delete.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Losses {
    pub config: Value,
    /// The URIs of the resources inside it.
    pub contents: Vec<String>,
    /// The paths of the secrets that `config` lacks.
    pub secrets: Vec<String>,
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

    /// A field or a word that neither the plugin nor the live resource knows.
    pub const UNKNOWN_FIELD: &str = "unknown-field";
    /// An operator has taken something out of service, and `config` does not say whether it should be.
    pub const OUT_OF_SERVICE: &str = "out-of-service";
    /// The same for what the manifest knows to be out of service, which is no drift.
    pub const STILL_OUT_OF_SERVICE: &str = "still-out-of-service";
    /// In a comparison of two units, a difference in what each has for itself.
    pub const OWN_TO_UNIT: &str = "own-to-unit";

    /// An undo cannot bring back a value, because it is a secret.
    pub const NOT_RESTORED: &str = "not-restored";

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
