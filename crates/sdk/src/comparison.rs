//! What normalisers and comparators take and give.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Which document a value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The desired configuration.
    Want,
    /// The live configuration.
    Have,
}

/// One field that is not identical on both sides, with its siblings.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Field {
    /// The field's name in `want` and `have`.
    pub name: String,
    /// The desired object that holds the field.
    pub want: Value,
    /// The live object that holds the field, in the shape of `want`; null if there is none yet.
    pub have: Value,
    /// Whether the default comparison finds a difference.
    pub differs: bool,
    /// The resource's [`context`](crate::Location::context).
    pub context: String,
}

impl Field {
    /// Stands in a wanted text for a credential that is to stay as it is live.
    pub const KEEP_LIVE: &str = trueup_doc::KEEP_LIVE;

    /// The desired value.
    pub fn wanted(&self) -> &Value {
        &self.want[&self.name]
    }

    /// The live value; null if it is absent.
    pub fn live(&self) -> &Value {
        &self.have[&self.name]
    }
}

/// A comparator's decision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Answer {
    /// Leave it to the default comparison.
    Default,
    /// No change.
    Same,
    /// A change: the field is to be written with this value.
    Value(Value),
    /// A change: these fields are to be written in its place, under their own names.
    Fields(Map<String, Value>),
    /// It differs but cannot be updated, for this reason.
    NotUpdatable(String),
    /// The live value hides what would decide it, for this reason.
    NotCompared(String),
    /// The service decides the value, or keeps it where it was not read.
    Ignored {
        /// The reason.
        why: String,
        /// Whether a write holds the wanted value. If not, it holds the live one.
        is_sent: bool,
    },
}
