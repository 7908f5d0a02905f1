//! Manifests: read, merged and checked, with every mistake reported at once.

mod bystanders;
mod connection;
mod fleet;
mod ids;
mod links;
mod overlap;
mod reader;
mod resource;
mod scope;
mod settings;
mod spec;
mod target;
mod undoes;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use bystanders::Bystander;
pub(crate) use ids::{EntryId, PerEntry, PerTarget, TargetId};
pub(crate) use links::by_id;
pub(crate) use overlap::overlaps;
pub(crate) use reader::{Source, finish, locate, make_resource, read, read_lone_resource};
pub(crate) use resource::{Resource, located};
pub(crate) use scope::{KEYS as SCOPE_KEYS, Keep, Scope};
pub(crate) use spec::{KEYS as RESOURCE_KEYS, Spec};
pub(crate) use target::{KEYS as TARGET_KEYS, Target};
pub(crate) use undoes::{Left, Undoes};

use crate::secrets::Secrets;

/// Targets and the resources wanted on them, checked and ready to [`plan`](Manifest::plan).
pub struct Manifest {
    pub(crate) targets: PerTarget<Target>,
    pub(crate) entries: PerEntry<Entry>,
    pub(crate) scopes: Vec<Scope>,
    pub(crate) bystanders: Vec<Bystander>,
    /// Counting those that were not selected.
    pub(crate) has_one_target: bool,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) sources: Sources,
}

/// What a manifest was read from.
pub(crate) struct Sources {
    pub manifests: Vec<PathBuf>,
    pub rules: Vec<PathBuf>,
    /// The patterns that selected its targets.
    pub targets: Vec<String>,
    /// Whether the variables of resources' secrets may be missing.
    pub spares_secrets: bool,
}

/// One resource on one target.
#[derive(Clone)]
pub(crate) struct Entry {
    pub target: TargetId,
    /// The target's [origin](Target::origin). With the location's id, it is the resource's identity.
    pub origin: TargetId,
    pub resource: Arc<Resource>,
    pub depends_on: Vec<EntryId>,
}

impl Manifest {
    /// The names of the targets.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| &*target.name)
    }

    /// The number of resources, counting one for each of its targets.
    pub fn resource_count(&self) -> usize {
        self.entries.len()
    }
}
