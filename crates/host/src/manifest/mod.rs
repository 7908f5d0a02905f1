//! Manifests: read, merged and checked, with every mistake reported at once.

mod bystanders;
mod connection;
mod fields;
mod fleet;
mod ids;
mod later;
mod links;
mod located;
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
pub(crate) use later::Later;
pub(crate) use links::{ById, by_id};
pub(crate) use overlap::overlaps;
pub(crate) use reader::{
    Source, finish, locate, make_resource, read, read_for_one_target, read_lone_resource,
};
pub(crate) use resource::{Resource, located};
pub(crate) use scope::{KEYS as SCOPE_KEYS, Keep, Place, Scope};
pub(crate) use spec::{IfAbsent, KEYS as RESOURCE_KEYS, Spec};
pub(crate) use target::{KEYS as TARGET_KEYS, Target};
pub(crate) use undoes::{Left, Undoes};

use serde_json::{Map, Value};
use trueup_doc::form::suggest;
use trueup_doc::sorting::Sorting;
use trueup_doc::{Glob, Problem};

use crate::Error;
use crate::expand::variables::Overrides;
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
    /// Those of its templates.
    pub(crate) outputs: Map<String, Value>,
}

/// What a manifest was read from.
pub(crate) struct Sources {
    pub manifests: Vec<PathBuf>,
    pub rules: Vec<PathBuf>,
    /// The patterns that selected its targets.
    pub targets: Vec<String>,
    /// Whether the variables of resources' secrets may be missing.
    pub spares_secrets: bool,
    pub variables: Overrides,
    /// Documents that the caller adds to the files.
    pub added: Vec<Value>,
}

/// One resource on one target.
#[derive(Clone)]
pub(crate) struct Entry {
    pub target: TargetId,
    /// The target's [origin](Target::origin). With the location's id, it is the resource's identity.
    pub origin: TargetId,
    pub resource: Arc<Resource>,
    pub depends_on: Vec<EntryId>,
    /// Those whose live values it uses, each with the id or URI that it knows them by.
    pub reads: Vec<(String, EntryId)>,
}

impl Entry {
    pub(crate) fn new(target: TargetId, origin: TargetId, resource: Arc<Resource>) -> Self {
        Self { target, origin, resource, depends_on: Vec::new(), reads: Vec::new() }
    }
}

impl Manifest {
    /// Checks the names and words in each `config`, as far as that can be done offline. Likely
    /// mistakes are the error, and the rest are returned. A plan accepts whatever is live.
    pub fn check_fields(&self) -> Result<Vec<Problem>, Error> {
        let (mut slips, mut others) = (trueup_doc::form::Form::default(), Vec::new());
        let mut doubts = Vec::from_iter(self.entries.iter().map(|entry| &entry.resource.doubts));
        doubts.dedup_by(|one, other| Arc::ptr_eq(one, other));
        for doubt in doubts.into_iter().flat_map(|it| it.iter()) {
            let mut problem = doubt.problem.clone();
            self.secrets.hide(&mut problem.message);
            if doubt.is_slip { slips.report(problem) } else { others.push(problem) }
        }
        others.order();
        others.dedup();
        Ok(slips.finish(others)?)
    }

    /// Keeps only the resources whose `id`, URI or name matches a pattern, and those whose live
    /// values they use. `*` is a wildcard. Scopes are dropped, since the rest would seem unmanaged.
    pub fn select(&mut self, patterns: &[&str]) -> Result<(), Error> {
        let mut is_kept = self.entries.map(|_| false);
        for pattern in patterns {
            let glob = Glob::new(pattern);
            let is_meant = |entry: &EntryId| {
                self.entries[*entry].resource.names().iter().any(|name| glob.matches(name))
            };
            let mut pending: Vec<_> = self.entries.ids().filter(is_meant).collect();
            if pending.is_empty() {
                let names: Vec<_> =
                    self.entries.iter().flat_map(|it| it.resource.names()).collect();
                let help = self.secrets.hidden(&suggest(pattern, names.iter().map(String::as_str)));
                return Err(Problem::new(format!("no resource matches `{pattern}`"))
                    .help(help)
                    .into());
            }
            while let Some(entry) = pending.pop() {
                if !std::mem::replace(&mut is_kept[entry], true) {
                    pending.extend(self.entries[entry].reads.iter().map(|(_, read)| *read));
                }
            }
        }
        self.entries = links::keep(std::mem::take(&mut self.entries), &is_kept);
        self.scopes.clear();
        Ok(())
    }

    pub(crate) fn target_named(&self, name: &str) -> Result<TargetId, Problem> {
        self.targets().position(|known| known == name).map(TargetId).ok_or_else(|| {
            Problem::new(format!("there is no target `{name}`")).help(suggest(name, self.targets()))
        })
    }

    /// The names of the targets.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| &*target.name)
    }

    /// The number of resources, counting one for each of its targets.
    pub fn resource_count(&self) -> usize {
        self.entries.len()
    }
}
