//! What a plugin makes of a resource's URI, without asking the target.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::is_default;

use crate::BodyForm;

/// A resource as the user wrote it, without its `config`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Address {
    /// A path and perhaps a query. It starts with `/`, and has no `.` or `..` segment.
    pub uri: String,
    /// `PUT` or `PATCH`, if the user chose one.
    #[serde(skip_serializing_if = "is_default")]
    pub method: Option<String>,
    /// Whether it must not exist.
    #[serde(skip_serializing_if = "is_default")]
    pub is_absent: bool,
    /// The resource's `options`, checked against [`Description::options`](crate::Description::options).
    #[serde(skip_serializing_if = "is_default")]
    pub options: Map<String, Value>,
    /// Those of its target's settings that [shape a URI](crate::Description::uri_settings).
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub settings: Map<String, Value>,
}

/// Where a resource lives, and how it is compared and written. Start from [`Location::new`].
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Location {
    /// The URI in the plugin's one spelling. Rules' `resource` patterns are matched against it.
    pub uri: String,
    /// Equal for every URI that names this resource.
    pub id: String,
    /// The ids of the resources that hold it. They are created before it and deleted after it.
    #[serde(skip_serializing_if = "is_default")]
    pub parents: Vec<String>,
    /// Lower tiers are created first and deleted last, where references do not decide.
    #[serde(skip_serializing_if = "is_default")]
    pub tier: i32,
    /// Resources with the same lock are never written at the same time.
    #[serde(skip_serializing_if = "is_default")]
    pub lock: Option<String>,
    /// Resources with the same collection are offered together to
    /// [`Session::read_many`](crate::Session::read_many).
    #[serde(skip_serializing_if = "is_default")]
    pub collection: Option<String>,
    /// The method that rules' `when: {method: ...}` sees.
    pub method: String,
    /// The form of body that an update needs.
    pub update: BodyForm,
    /// Where `config` stands in the vendor's data model, for rules with a `model` path.
    #[serde(skip_serializing_if = "is_default")]
    pub model_path: String,
    /// Whether it only groups other values, so that being empty and being absent are the same.
    #[serde(skip_serializing_if = "is_default")]
    pub is_container: bool,
    /// Handed to normalisers and comparators.
    #[serde(skip_serializing_if = "is_default")]
    pub context: String,
    /// Names this type's [generated rules](crate::Plugin::generated_rules).
    #[serde(skip_serializing_if = "is_default")]
    pub generated_rules: Option<String>,
    /// Fields that the resource's options stand for, added to the top of its `config`.
    #[serde(skip_serializing_if = "is_default")]
    pub config: Map<String, Value>,
    /// Text in the URI that must not be shown.
    #[serde(skip_serializing_if = "is_default")]
    pub secrets: Vec<String>,
    /// Whether creating a parent never makes it too, unless the parent's body has it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_made_apart: bool,
    /// How a placeholder starts that the service itself fills in here, so that it is no slip.
    #[serde(skip_serializing_if = "is_default")]
    pub own_placeholder: Option<String>,
}

impl Location {
    /// A resource that is its own URI, and is updated with a whole body.
    pub fn new(uri: &str) -> Self {
        Self { uri: uri.into(), id: uri.into(), ..Self::default() }
    }
}

/// A resource with its `config`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Declared {
    /// Where it lives.
    pub location: Location,
    /// What the user wants there; null if nothing is said.
    pub config: Value,
    /// Whether a kind, `keys_ignore`, `config_query` or its own rules may spare a part of it.
    pub is_narrowed: bool,
    /// The paths that its own rules give `comparison: ignore`.
    pub ignored: Vec<String>,
    /// Whether it only updates what something else has made.
    pub must_exist: bool,
}

impl Declared {
    /// The first path that this and `other` both give a value, taking a list as one value.
    pub fn common_path(&self, other: &Self) -> Option<String> {
        fn search(one: &Map<String, Value>, other: &Map<String, Value>) -> Option<String> {
            one.iter().find_map(|(name, ours)| match (ours, other.get(name)?) {
                (Value::Null, _) | (_, Value::Null) => None,
                (Value::Object(ours), Value::Object(theirs)) => {
                    Some(format!("/{name}{}", search(ours, theirs)?))
                }
                _ => Some(format!("/{name}")),
            })
        }
        search(self.config.as_object()?, other.config.as_object()?)
    }
}
