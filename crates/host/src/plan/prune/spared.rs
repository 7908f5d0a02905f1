//! The resources that a prune must leave, and what they need in turn.

use std::collections::HashSet;

use super::Found;
use crate::connect::Run;
use crate::manifest::{Resource, TargetId};

/// Each set holds ids.
#[derive(Default, Clone)]
pub(super) struct Spared {
    needed: HashSet<String>,
    /// Those in the manifest, and those whose references have been followed.
    accounted_for: HashSet<String>,
}

impl Spared {
    /// Deleting what holds a resource would delete it too, so each leading part is spared as well.
    pub(super) fn add<'i>(&mut self, ids: impl IntoIterator<Item = &'i String>) {
        for id in ids {
            if self.needed.insert(id.clone()) {
                self.needed.extend(id.match_indices('/').map(|(at, _)| id[..at].to_owned()));
            }
        }
    }

    pub(super) fn add_with_holders(&mut self, resource: &Resource) {
        self.add(resource.location.parents().iter().chain([&resource.location.id]));
    }

    pub(super) fn account_for(&mut self, id: String) {
        self.accounted_for.insert(id);
    }

    pub(super) fn needs(&self, id: &str) -> bool {
        self.needed.contains(id)
    }

    /// What is needed, and whose references are not known.
    pub(super) fn unknown(&self) -> impl Iterator<Item = &String> {
        self.needed.difference(&self.accounted_for)
    }

    /// Takes the needed resources out of `others`, and spares what each refers to, to the end.
    pub(super) fn follow(
        &mut self,
        run: &Run<'_>,
        others: &mut Vec<Found>,
    ) -> Result<(), (TargetId, String)> {
        others.retain(|other| !self.accounted_for.contains(other.id()));
        loop {
            let used: Vec<_> = others.extract_if(.., |it| self.needs(it.id())).collect();
            if used.is_empty() {
                return Ok(());
            }
            let reads: Vec<_> = used.iter().map(|it| (it.target, &it.resource)).collect();
            let references = run.read_all(&reads, |at, reading| {
                let (target, resource) = reads[at];
                let references =
                    reading.and_then(|it| run.subject(target, resource).references(&it));
                references
                    .map_err(|error| (target, format!("cannot read {}: {error}", resource.uri)))
            });
            for found in references {
                self.add(&found?.ids);
            }
            self.accounted_for.extend(used.into_iter().map(|it| it.resource.location.id.clone()));
        }
    }
}
