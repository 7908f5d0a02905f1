//! A decided change, and the requests that carry it out.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use trueup_doc::sorting::Sorting;

use crate::Location;

/// What happens to a resource.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Action {
    Create,
    #[default]
    Update,
    Delete,
}

/// What an update's body holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BodyForm {
    /// `have` with `want` mapped into it, less read-only and masked values. For an API that
    /// replaces the resource.
    #[default]
    Whole,
    /// The changed fields, with null for one to remove. A changed list is whole, and its
    /// elements carry their live settings. For an API that replaces the fields it is sent.
    Changes,
    /// `want` alone, for an API that merges. A merge cannot remove, so an update that removes
    /// something gets the `Whole` form instead.
    Wanted,
}

/// A change that the comparison has decided on.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Change {
    /// Where the resource lives. Its `context` is the one that the comparison used.
    pub location: Location,
    /// The resource's `options`.
    pub options: Map<String, Value>,
    /// What happens to it.
    pub action: Action,
    /// The form that `body` has. A create is always `Wanted`.
    pub form: BodyForm,
    /// What to write; null for a delete.
    pub body: Value,
    /// What was read; null for a create.
    pub have: Value,
    /// For an update, the paths that differ. Empty if it is written for another reason.
    pub paths: Vec<String>,
}

impl Change {
    /// The delete of a live resource.
    pub fn deleting(location: &Location, have: &Value) -> Self {
        let (location, have) = (location.clone(), have.clone());
        Self { location, have, action: Action::Delete, ..Self::default() }
    }
}

/// How a change is carried out.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Steps {
    /// The requests, as the plan shows them and as the session gets them back.
    pub requests: Vec<Request>,
    /// The ids of the resources that it refers to: in `body`, or for a delete in `have`.
    /// Those are written before it, or deleted after it.
    pub references: Vec<String>,
    /// For a delete: the ids of resources that `have` does not name, but needs in order to work.
    /// They do not order writes, but are never pruned while it stays.
    pub companions: Vec<String>,
    /// What the user should know before approving it.
    pub notices: Vec<Notice>,
    /// Sentences that help to read the change, and are no warnings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// What has to exist for it to succeed. A plan warns of any that does not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Need>,
    /// The paths of the values that it changes on its way, and then sets back. If the run is cut
    /// short, an undo may set them back too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub interrupted: Vec<String>,
    /// Whether it changes only what each unit of a [group](crate::Session::sync_group) has for itself.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub is_own_to_unit: bool,
}

/// Something that a change names.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Need {
    /// What a person calls it.
    pub name: String,
    /// One resource with any of these [ids](Location::id) will do.
    pub ids: Vec<String>,
}

impl Need {
    /// A name, and the ids that it may stand for.
    pub fn new(name: impl Into<String>, ids: Vec<String>) -> Self {
        Self { name: name.into(), ids }
    }
}

impl From<Vec<Request>> for Steps {
    fn from(requests: Vec<Request>) -> Self {
        Self { requests, ..Self::default() }
    }
}

/// One planned request.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Request {
    /// The HTTP method.
    pub method: String,
    /// The path and query.
    pub uri: String,
    /// Headers that belong to this change, such as `If-Match`. Never credentials.
    pub headers: Vec<(String, String)>,
    /// The JSON body; null for none.
    pub body: Value,
}

impl Request {
    /// A request with no headers of its own.
    pub fn new(method: &str, uri: &str, body: Value) -> Self {
        Self { method: method.into(), uri: uri.into(), headers: Vec::new(), body }
    }
}

/// A warning for the user.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Notice {
    /// A stable word for scripts, in kebab case.
    pub code: String,
    /// One sentence.
    pub message: String,
}

impl Notice {
    /// The code of a warning about what goes with a delete.
    pub const DELETES_CONTENTS: &str = "deletes-contents";

    /// A warning.
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// Says what goes with a delete, such as `its members`, and names the first few. `None` if
    /// there are none.
    pub fn deletes_contents(what: &str, mut names: Vec<String>) -> Option<Self> {
        const MOST_NAMED: usize = 10;
        names.order();
        let named = match names.split_off(names.len().min(MOST_NAMED)).len() {
            _ if names.is_empty() => return None,
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        };
        Some(Self::new(Self::DELETES_CONTENTS, format!("this also deletes {what}: {named}")))
    }
}
