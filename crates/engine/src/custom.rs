//! Comparisons written in code, for what rules cannot say.

use serde_json::{Map, Value};

/// Which document a value comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The desired configuration.
    Want,
    /// The live configuration.
    Have,
}

/// Named comparisons that a rule's `comparison` may refer to.
///
/// Neither form is called for a value that is identical on both sides. An `Err` ends the
/// comparison of that resource.
pub trait Comparators: Send + Sync {
    /// The names that `normalise` takes.
    fn normalisers(&self) -> Vec<String> {
        Vec::new()
    }

    /// The names that `compare` takes.
    fn comparators(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether a comparator looks beside its field. If not, [`Field::want`] and [`Field::have`]
    /// hold that field alone, which saves copying a large object.
    fn needs_siblings(&self, name: &str) -> bool {
        let _ = name;
        true
    }

    /// One scalar in its canonical form, or `None` if it is not that sort of value.
    /// `context` is the resource's [`context`](crate::Resource::context).
    fn normalise(
        &self,
        name: &str,
        text: &str,
        side: Side,
        context: &str,
    ) -> Result<Option<String>, String> {
        let _ = (text, side, context);
        Err(format!("there is no normaliser named `{name}`"))
    }

    /// Decides on one whole field.
    fn compare(&self, name: &str, field: &Field<'_>) -> Result<Answer, String> {
        let _ = field;
        Err(format!("there is no comparator named `{name}`"))
    }
}

/// No custom comparisons.
impl Comparators for () {}

/// What a comparator is asked about.
#[non_exhaustive]
pub struct Field<'a> {
    /// The field's name in `want` and `have`.
    pub name: &'a str,
    /// The desired object that holds the field.
    pub want: Value,
    /// The live object that holds the field; null if there is none yet.
    pub have: Value,
    /// Whether the default comparison finds a difference.
    pub differs: bool,
    /// The resource's [`context`](crate::Resource::context).
    pub context: &'a str,
}

/// A comparator's decision.
#[derive(Debug, Clone, PartialEq)]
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
