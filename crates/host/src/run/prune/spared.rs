//! The resources that a prune must leave, and what they need in turn.

use std::collections::HashSet;

use crate::manifest::Resource;
use crate::run::Run;

/// Each set holds ids.
#[derive(Default)]
pub(super) struct Spared {
    needed: HashSet<String>,
    referred_to: HashSet<String>,
    /// Those in the manifest, and those whose references have been followed.
    accounted_for: HashSet<String>,
}

impl Spared {
    /// Deleting what holds a resource would delete it too, so each leading part is spared as well.
    pub(super) fn add<'i>(&mut self, ids: impl Iterator<Item = &'i String>) {
        for id in ids {
            let holders = id.match_indices('/').map(|(at, _)| id[..at].to_owned());
            self.needed.extend(holders.chain([id.clone()]));
        }
    }

    pub(super) fn refer_to<'i>(&mut self, ids: impl Iterator<Item = &'i String> + Clone) {
        self.referred_to.extend(ids.clone().cloned());
        self.add(ids);
    }

    pub(super) fn account_for(&mut self, id: String) {
        self.accounted_for.insert(id);
    }

    pub(super) fn needs(&self, resource: &Resource) -> bool {
        self.needed.contains(&resource.location.id)
    }

    /// Whether something is referred to whose own references are not known.
    pub(super) fn has_loose_ends(&self) -> bool {
        !self.referred_to.is_subset(&self.accounted_for)
    }

    /// What is needed, and whose references are not known.
    pub(super) fn unknown(&self) -> impl Iterator<Item = &String> {
        self.needed.difference(&self.accounted_for)
    }

    /// Takes the needed resources out of `others`, and spares what each refers to, to the end.
    pub(super) fn follow(
        &mut self,
        run: &Run<'_>,
        target: usize,
        others: &mut Vec<Resource>,
    ) -> Result<(), String> {
        others.retain(|other| !self.accounted_for.contains(&other.location.id));
        loop {
            let used: Vec<_> = others.extract_if(.., |it| self.needs(it)).collect();
            if used.is_empty() {
                return Ok(());
            }
            let references =
                run.read_all(target, &Vec::from_iter(&used), |at, reading| match &reading {
                    Err(error) => Err(format!("cannot read {}: {error}", used[at].uri)),
                    Ok(_) => Ok(run.references(target, &used[at], &reading)),
                });
            for found in references {
                self.refer_to(found?.iter());
            }
            self.accounted_for.extend(used.into_iter().map(|it| it.location.id));
        }
    }
}
