//! What an undo file records of the write that one of its resources reverses.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use trueup_doc::{Node, Problem};
use trueup_sdk::Action;

/// The value of a resource's `undoes`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Undoes {
    /// What the write did.
    pub action: Action,
    /// The target that it went to.
    pub url: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// Where it overwrote or removed a secret, which the undo cannot bring back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unrestored: Vec<String>,
    /// A sentence for each other thing that the undo cannot put back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<String>,
    /// What it left at each path that the undo changes, as read back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<Left>,
    /// If it was not read back: what it wanted, as the keys of a resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wanted: Option<Value>,
    /// If it was not read back: the paths of the values that it may have left in a passing state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub interrupted: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Left {
    pub path: String,
    /// Null if nothing was there.
    #[serde(default)]
    pub value: Value,
}

impl Undoes {
    pub(super) fn read(node: Node<'_>) -> Result<Self, Problem> {
        serde_json::from_value(node.to_value()).map_err(|error| {
            node.problem(format!("`undoes` is damaged: {error}"))
                .help("restore the undo file, or drop `undoes` to write the resource unchecked")
        })
    }
}
