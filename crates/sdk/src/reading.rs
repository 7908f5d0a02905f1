//! The vendor's own files: saved configurations, and templates.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What a file in the vendor's own configuration language holds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Configuration {
    /// In the file's order, each once.
    pub resources: Vec<Configured>,
    /// What is wrong with the file, and on which line. The rest is then empty.
    pub mistake: Option<(u32, String)>,
}

/// One resource in such a file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Configured {
    /// Spelled as its [id](crate::Location::id) is.
    pub uri: String,
    /// The line that it starts on.
    pub line: u32,
    /// Who put it there.
    pub origin: crate::Origin,
    /// Whether the file only takes it for granted, and says nothing of its settings. If its origin
    /// is the factory, the target makes it by itself.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub is_implied: bool,
    /// Why no manifest can hold it. It can still be compared with another file's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
    /// The JSON that a read would give, as far as the file tells. Empty if there is `source`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub body: String,
    /// Text whose last resource it is, and which read by itself gives its body. That spares the work where two files agree.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// In place of a `source` that is one stretch of the file: where that starts and ends, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<(usize, usize)>,
    /// As a read's [`context`](crate::Live::context).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
}

/// A template to evaluate.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Template {
    /// Its file.
    pub path: String,
    /// The URI that it is deployed to.
    pub scope: String,
    /// The file that holds its parameters, if one does.
    pub parameters_path: Option<String>,
    /// Parameters by name, which beat the file's.
    pub parameters: Map<String, Value>,
    /// What the template may ask about its deployment.
    pub deployment: Map<String, Value>,
    /// The target's settings.
    pub settings: Map<String, Value>,
    /// What is known of the resources that it has [asked for](Expanded::needs): by the request,
    /// or by the URI where there is none. Any value in them may be [`Expanded::PENDING`].
    pub live: Map<String, Value>,
}

/// The resources that a template stands for.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Expansion {
    /// Each once. Which there are does not depend on [`Template::live`].
    pub resources: Vec<Expanded>,
    /// The template's outputs.
    pub outputs: Map<String, Value>,
    /// Text that must never be shown.
    pub secrets: Vec<String>,
    /// What is wrong with it. The rest is then empty.
    pub mistake: Option<Mistake>,
}

/// One resource of a template.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Expanded {
    /// Its URI.
    pub uri: String,
    /// A value that waits for one of `needs` is [`Expanded::PENDING`].
    pub config: Value,
    /// The URIs of the template's resources that are written before it.
    pub depends_on: Vec<String>,
    /// The live values that its `config` uses, known or not. Each is a resource's URI, and a request
    /// for [`Session::look_up`](crate::Session::look_up) unless it is that resource's body.
    pub needs: Vec<(String, Option<String>)>,
    /// The paths of the values that are left out because they cannot be evaluated, each with why.
    pub not_compared: Vec<(String, String)>,
    /// The paths in its `config` that another of the template's resources manages. Only a create sends them.
    pub left_to_others: Vec<String>,
}

impl Expanded {
    /// What stands for a value that the target has yet to choose.
    pub const PENDING: &str = trueup_doc::PENDING;
}

/// What is wrong with a file.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Mistake {
    /// The file.
    pub file: String,
    /// The line and column.
    pub position: Option<(u32, u32)>,
    /// The cause, and the fix if one is known.
    pub message: String,
}
