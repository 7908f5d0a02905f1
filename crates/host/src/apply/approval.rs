//! Whether a write that has been worked out afresh is still the one that was approved.

use std::collections::{HashMap, HashSet};

use crate::manifest::{Entry, TargetId};
use crate::plan::{Intent, Step, arrivals, new_element};

/// What this run's writes may have brought into being, besides their own resources: a pool makes
/// its members' nodes, and a new parent its default children. Each set holds origins and ids.
#[derive(Default)]
pub(super) struct SideEffects<'s> {
    touched: HashSet<(TargetId, &'s str)>,
    created: HashSet<(TargetId, &'s str)>,
}

impl<'s> SideEffects<'s> {
    /// Adds a write that has, or may have, taken effect.
    pub(super) fn add(&mut self, entry: &'s Entry, step: &'s Step) {
        let location = &entry.resource.location;
        let ids = step.findings.references.iter().chain(&location.parents).chain([&location.id]);
        self.touched.extend(ids.map(|id| (entry.origin, &**id)));
        if step.intent == Intent::Create {
            self.created.insert((entry.origin, &location.id));
        }
    }

    pub(super) fn may_include(&self, entry: &Entry) -> bool {
        let location = &entry.resource.location;
        self.touched.contains(&(entry.origin, &location.id))
            || location.parents.iter().any(|id| self.created.contains(&(entry.origin, id)))
    }
}

/// What has happened since the plan that the write would now overwrite, if anything has.
/// `may_be_own` says that this run may have created the resource in passing.
pub(super) fn unapproved(approved: &Step, fresh: &Step, may_be_own: bool) -> Option<String> {
    let changes = &fresh.findings.changes;
    let has_changed = |path: &str| format!("{path} has changed");
    match (&approved.intent, &fresh.intent) {
        (_, Intent::Keep) | (Intent::Create, Intent::Create) => None,
        (Intent::Delete, _) => {
            let (then, now) = (approved.findings.losses.as_ref()?, fresh.findings.losses.as_ref()?);
            let inside = arrivals(&then.contents, &now.contents).first().map(|uri| uri.to_string());
            let arrived = inside.or_else(|| new_element(&then.config, &now.config))?;
            Some(format!("{arrived} has been put in it"))
        }
        (Intent::Update, Intent::Create) => Some("it has been deleted".into()),
        (Intent::Create, _) if !may_be_own => Some("it has been created".into()),
        (Intent::Create, _) => {
            changes.iter().find(|it| it.want.is_none()).map(|it| has_changed(&it.path))
        }
        _ => {
            let shown = approved.findings.changes.iter();
            let shown: HashMap<_, _> =
                shown.map(|it| ((&it.path, it.want.is_some()), it)).collect();
            let unshown =
                changes.iter().find(|it| shown.get(&(&it.path, it.want.is_some())) != Some(it));
            unshown.map(|it| has_changed(&it.path))
        }
    }
}
