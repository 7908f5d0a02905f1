//! The resources that `if_absent: skip` passes over, where that is unlikely to be meant.

use std::collections::{HashMap, HashSet};

use super::watch::as_present;
use super::{Intent, Steps, Warning};
use crate::connect::Run;
use crate::manifest::{ById, Entry, EntryId, by_id};

pub(super) fn check(run: &Run<'_>, steps: &mut Steps) {
    let is_skipped = |entry: &EntryId| {
        steps[*entry].findings.is_skipped && run.entries[*entry].resource.undoes.is_none()
    };
    let (skipped, others): (Vec<_>, Vec<_>) = steps.ids().partition(is_skipped);
    if skipped.is_empty() {
        return;
    }
    let id_of = |entry: EntryId| &run.entries[entry].resource.location.id;
    let met: HashSet<_> = others.into_iter().map(id_of).collect();
    let by_id = by_id(&run.entries);
    // A pool makes its members' nodes.
    let mut users = HashMap::new();
    for user in
        steps.ids().filter(|it| matches!(steps[*it].intent, Intent::Create | Intent::Update))
    {
        let (origin, references) = (run.entries[user].origin, &steps[user].findings.references);
        users.extend(references.iter().map(|id| ((origin, id.clone()), user)));
    }
    for entry in skipped {
        let user = users.get(&(run.entries[entry].origin, id_of(entry).clone())).copied();
        if let Some(holder) = made_by(run, steps, &by_id, entry) {
            steps[entry].intent = Intent::Unknown(format!(
                "it does not exist yet, and {} would make it without these settings; give them there",
                run.entries[holder].resource.uri
            ));
        } else if let Some(user) = user {
            let message = format!(
                "it is skipped, although {} uses it and may make it",
                run.entries[user].resource.uri
            );
            steps[entry].findings.warnings.push(Warning::of_resource("missing-reference", message));
        } else if !met.contains(id_of(entry)) {
            let message = "no target of this run has it; check its name".into();
            steps[entry].findings.warnings.push(Warning::of_resource("found-nowhere", message));
        }
    }
}

/// The resource whose write would bring an entry about, as an element of one of its lists.
fn made_by(run: &Run<'_>, steps: &Steps, by_id: &ById<'_>, entry: EntryId) -> Option<EntryId> {
    let Entry { origin, resource, .. } = &run.entries[entry];
    let (backend, inner) = (run.target_of(entry).vendor.backend(), as_present(resource.declared()));
    let lists_it = |holder: &EntryId| {
        let outer = run.entries[*holder].resource.declared();
        matches!(backend.overlaps(&outer, std::slice::from_ref(&inner))[..], [Ok(Some(_))])
    };
    let holders = resource.location.parents().iter().filter_map(|id| by_id.get(&(*origin, id)));
    holders.flatten().copied().filter(|holder| steps[*holder].is_write()).find(lists_it)
}
