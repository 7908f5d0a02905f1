//! Whether a write that has been worked out afresh is still the one that was approved.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use trueup_doc::PENDING;

use crate::manifest::{Entry, TargetId};
use crate::plan::{Assessment, Change, Intent, Step, arrivals, has_pending, new_element};

/// What this run's writes may have brought into being, besides their own resources: a pool makes
/// its members' nodes, and a new parent its default children. Each set holds origins and ids.
#[derive(Default)]
pub(super) struct SideEffects<'s> {
    touched: HashSet<(TargetId, &'s str)>,
    /// Each with whether its body may have held children that are also resources of their own.
    created: HashMap<(TargetId, &'s str), bool>,
}

impl<'s> SideEffects<'s> {
    /// Adds a write that has, or may have, taken effect. `may_differ` says that it may have left its
    /// own resource other than as wanted, by this entry or by another.
    pub(super) fn add(&mut self, entry: &'s Entry, step: &'s Step, may_differ: bool) {
        let location = &entry.resource.location;
        let own = may_differ.then_some(&location.id);
        let ids = step.findings.references.iter().chain(location.parents()).chain(own);
        self.touched.extend(ids.map(|id| (entry.origin, &**id)));
        if step.intent == Intent::Create {
            let may_hold_children =
                entry.resource.is_narrowed || entry.resource.inherited.is_some();
            self.created.insert((entry.origin, &location.id), may_hold_children);
        }
    }

    pub(super) fn may_include(&self, entry: &Entry) -> bool {
        let location = &entry.resource.location;
        let mut new_parents =
            location.parents().iter().filter_map(|id| self.created.get(&(entry.origin, id)));
        self.touched.contains(&(entry.origin, &location.id))
            || new_parents.any(|may_hold_it| *may_hold_it || !location.common.is_made_apart)
    }
}

/// Whether a resource is just what a create that got no answer would have left.
pub(super) fn is_as_created(fresh: &Assessment) -> bool {
    let is_unchecked = |change: &Change| fresh.unchecked.iter().any(|it| it.path == change.path);
    fresh.step.findings.changes.iter().all(is_unchecked)
}

/// What has happened since the plan that the write would now overwrite, if anything has.
/// `may_be_own` says that this run may have created the resource in passing.
pub(super) fn unapproved(approved: &Step, fresh: &Step, may_be_own: bool) -> Option<String> {
    let changes = &fresh.findings.changes;
    let is_pending = approved.is_pending();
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
            let open = approved.findings.changes.iter().filter(|_| is_pending);
            let open: Vec<_> =
                open.filter(|it| it.want.as_ref().is_some_and(has_pending)).collect();
            let is_shown = |fresh: &&Change| {
                shown.get(&(&fresh.path, fresh.want.is_some())) == Some(fresh)
                    || open.iter().any(|open| leaves_room_for(open, fresh))
            };
            changes.iter().find(|it| !is_shown(it)).map(|it| has_changed(&it.path))
        }
    }
}

/// Whether a change is what an approved one comes to, now that its pending values are known.
fn leaves_room_for(open: &Change, fresh: &Change) -> bool {
    let (Some(shown), path) = (&open.want, &open.path) else { return false };
    if let Some((before, _)) = path.split_once(PENDING) {
        // The element's own key was pending, so it may be any that is added or changed in its list.
        let list = before.rsplit_once('[').map_or(before, |(list, _)| list);
        return fresh.want.is_some()
            && fresh.path.strip_prefix(list).is_some_and(|rest| rest.starts_with('['));
    }
    match fresh.path.strip_prefix(path) {
        Some("") => {
            open.have == fresh.have && fresh.want.as_ref().is_none_or(|want| fits(shown, want))
        }
        Some(rest) => shown == PENDING && rest.starts_with(['/', '[']),
        None => false,
    }
}

fn fits(shown: &Value, known: &Value) -> bool {
    match (shown, known) {
        (Value::Array(shown), Value::Array(known)) => {
            shown.len() == known.len()
                && shown.iter().zip(known).all(|(shown, known)| fits(shown, known))
        }
        (Value::Object(shown), Value::Object(known)) => known
            .iter()
            .all(|(name, known)| shown.get(name).is_some_and(|shown| fits(shown, known))),
        _ => shown == PENDING || shown == known,
    }
}
