//! Finding what is on a target, and describing it as a manifest would.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Location, Steps};

/// One resource that a scope holds.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Listed {
    /// A URI that [`Plugin::locate`](crate::Plugin::locate) takes.
    pub uri: String,
    /// Who put it there.
    pub origin: Origin,
    /// The other tool that manages it. It is then [`Origin::Factory`], but can be adopted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

impl Listed {
    /// A resource and its origin.
    pub fn new(uri: impl Into<String>, origin: Origin) -> Self {
        Self { uri: uri.into(), origin, owner: None }
    }
}

/// Who put a resource on its target. That decides whether it is imported and may be pruned.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// A user made it. It is imported, and may be pruned.
    User,
    /// It always exists and holds settings, as a port or the clock does. It is imported, and
    /// is never pruned.
    Settings,
    /// The vendor ships it, or another system owns it. It is imported only if it is asked for by
    /// its own URI, and is never pruned.
    #[default]
    #[serde(other)]
    Factory,
}

/// How a live resource is tied to others. A prune deletes only what nothing that stays is tied to.
///
/// Besides following `ids`, the host searches all that stays for each candidate's `names`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct References {
    /// The [ids](Location::id) of the resources that it needs.
    pub ids: Vec<String>,
    /// What other resources may call it, such as its name and its address. The last segment of
    /// its URI always counts.
    pub names: Vec<String>,
    /// The fields, at any depth, that say nothing of what it needs, such as a list of its users.
    pub unrelated_fields: Vec<String>,
}

impl From<Steps> for References {
    /// What the steps of a delete say about the resource.
    fn from(steps: Steps) -> Self {
        Self { ids: [steps.references, steps.companions].concat(), ..Self::default() }
    }
}

/// A live resource in the shape of `config`, on its way into an import or an undo file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Export {
    /// Where it lives.
    pub location: Location,
    /// The rules have already taken out read-only values and secrets. A plugin sets it to null
    /// if no manifest could bring the resource about, and says why in `omitted`.
    pub config: Value,
    /// Whether it holds just the old values of an update. Those must stay even if they are
    /// defaults; in a whole resource, defaults are left out.
    pub is_partial: bool,
    /// For such an update: the paths that it adds, which the undo removes. A plugin may give one a
    /// value in `config` instead.
    pub additions: Vec<String>,
    /// A sentence for each thing that `config` cannot hold, such as a file's content.
    pub omitted: Vec<String>,
    /// From the plugin: the paths of the secrets that the resource has, and that no read shows.
    pub secrets: Vec<String>,
    /// What it is described for.
    pub purpose: Purpose,
    /// From the plugin: the names of the fields, at any depth, that say in a whole resource that an
    /// operator has taken something out of service.
    pub service_fields: Vec<String>,
    /// From the plugin: the fields that belong to one unit of a pair; `*` for the whole resource.
    pub unit_fields: Vec<String>,
}

/// What a resource is described for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Purpose {
    /// An import, or a comparison. What can be watched but not written, such as a checksum, stays.
    Import,
    /// Finding what a manifest leaves out and is not at its default. What the target chooses for
    /// itself goes too.
    Watch,
    /// Bringing it back.
    #[default]
    #[serde(other)]
    Undo,
}
