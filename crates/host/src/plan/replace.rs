//! Deleting a resource and creating it again, where a value cannot be updated and the user asks.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::{Value, json};
use trueup_doc::{Node, Shape};
use trueup_engine::inspect;
use trueup_sdk::Live;

use super::{Assessment, Depth, Intent, Step, Steps, Warning, assess};
use crate::connect::{Reading, Run};
use crate::manifest::{Entry, EntryId, Resource};

/// Adds an entry for each such delete, and makes the resource's own entry the create after it.
pub(super) fn split(run: &mut Run<'_>, steps: &mut Steps) {
    let is_called_for = |entry: &EntryId| {
        run.entries[*entry].resource.may_be_replaced && steps[*entry].has_fixed_difference()
    };
    let called_for: Vec<_> = steps.ids().filter(is_called_for).collect();
    if called_for.is_empty() {
        return;
    }
    let inside = live_entries_inside(run, steps, &called_for);
    let are_read: HashSet<_> =
        run.entries.iter().flat_map(|it| &it.reads).map(|(_, read)| *read).collect();
    for entry in called_for {
        if steps[entry].is_half_of_replacement {
            continue;
        }
        let why = format!("{} cannot be updated", fixed_paths(&steps[entry]));
        let inside = inside.get(&entry).map_or(&[][..], Vec::as_slice);
        if let Some(obstacle) = obstacle(run, steps, entry, inside, &are_read) {
            steps[entry].intent = Intent::Unknown(format!("{why}, and {obstacle}"));
            continue;
        }
        let is_sure = steps[entry].findings.has_sure_fixed_difference;
        let delete = replace(run, steps, entry, inside, &why);
        if let Some(delete) = delete.filter(|it| !is_sure && steps[*it].findings.deletes_contents())
        {
            steps[delete].intent = Intent::Unknown(format!(
                "{why}, and replacing it would lose what it holds, although the new value may turn \
                 out the same; first apply what it reads, with --only"
            ));
        }
        let why = format!("it lies in {}", run.entries[entry].resource.uri);
        for held in inside {
            replace(run, steps, *held, inside, &why);
        }
    }
}

fn fixed_paths(step: &Step) -> String {
    let fixed = step.findings.warnings.iter().filter(|it| it.code == Warning::NOT_UPDATABLE);
    fixed.map(|it| &*it.path).collect::<Vec<_>>().join(", ")
}

/// For each holder, the wanted resources that exist and would be deleted with it.
fn live_entries_inside(
    run: &Run<'_>,
    steps: &Steps,
    holders: &[EntryId],
) -> HashMap<EntryId, Vec<EntryId>> {
    let mut by_id = HashMap::new();
    for holder in holders {
        let Entry { origin, resource, .. } = &run.entries[*holder];
        by_id.insert((*origin, &resource.location.id), *holder);
    }
    let mut inside = HashMap::<_, Vec<_>>::new();
    for (entry, Entry { origin, resource, .. }) in run.entries.with_ids() {
        if resource.is_absent || steps[entry].intent == Intent::Create {
            continue;
        }
        for holder in resource.location.parents().iter().filter_map(|id| by_id.get(&(*origin, id)))
        {
            inside.entry(*holder).or_default().push(entry);
        }
    }
    inside
}

fn obstacle(
    run: &Run<'_>,
    steps: &Steps,
    entry: EntryId,
    inside: &[EntryId],
    are_read: &HashSet<EntryId>,
) -> Option<String> {
    let Entry { origin, resource, .. } = &run.entries[entry];
    if resource.is_protected {
        return Some("`protect` keeps it from being replaced".into());
    }
    let would_delete = |uri: &str| format!("replacing it would delete {uri}");
    for held in inside {
        let its = &run.entries[*held].resource;
        if its.is_protected {
            return Some(format!("{}, which has `protect`", would_delete(&its.uri)));
        }
        if !its.may_be_replaced {
            return Some(format!("{}; give that `replace: true` too", would_delete(&its.uri)));
        }
        // Those that use them have been planned with the old values.
        if are_read.contains(held)
            && !steps[*held].has_fixed_difference()
            && !steps[*held].is_half_of_replacement
        {
            return Some(format!(
                "{}, whose live values are used; delete it first",
                would_delete(&its.uri)
            ));
        }
    }
    let id = &resource.location.id;
    for bystander in run.manifest.bystanders.iter().filter(|it| it.origins.contains(origin)) {
        let counts = |it: &&Arc<Resource>| {
            let goes = it.location.id == *id || it.location.parents().contains(id);
            goes && (bystander.is_origin_known || it.is_protected)
        };
        if let Some(wanted) = bystander.resources.iter().find(counts) {
            return Some(format!(
                "{}, which `{}` wants",
                would_delete(&wanted.uri),
                bystander.name
            ));
        }
    }
    None
}

/// Returns the delete, if it adds one. `others` are the entries that are replaced with it.
fn replace(
    run: &mut Run<'_>,
    steps: &mut Steps,
    entry: EntryId,
    others: &[EntryId],
    why: &str,
) -> Option<EntryId> {
    if steps[entry].is_half_of_replacement || steps[entry].has_failed() {
        return None;
    }
    let Entry { target, origin, resource, .. } = run.entries[entry].clone();
    let mut absent = (*resource).clone();
    absent.spec.is_absent = true;
    absent.spec.config = None;
    absent.later = None;
    absent.doubts = Arc::default();
    let delete = EntryId(run.entries.len());
    run.entries.push(Entry::new(target, origin, Arc::new(absent)));
    run.entries[entry].depends_on.push(delete);

    let mut deleting = run.assess_afresh(&[delete]).pop().unwrap_or_default().step;
    let message = format!(
        "it is deleted and created again, because {why}; what lies in it or is attached to it \
         comes back only if the manifest has it"
    );
    deleting.findings.warnings.push(Warning::of_resource("replaced", message));
    deleting.is_half_of_replacement = true;
    if let Some(losses) = &deleting.findings.losses {
        let is_lost = |path: &&String| !is_provided_for(run, entry, others, path);
        if let Some(secret) = losses.secrets.iter().find(is_lost) {
            deleting.intent = Intent::Unknown(format!(
                "replacing it would lose {secret}, which is a secret and cannot be read; \
                 give it in `config`, or name it in `remove` if it may go"
            ));
        }
        if !resource.manages_all {
            let heir = (*resource).clone().inheriting(Arc::new(losses.config.clone()));
            run.entries[entry].resource = Arc::new(heir);
        }
    }
    steps.push(deleting);
    let gone = Ok(Reading { have: None, live: Live::default() });
    steps[entry] = run.assess(entry, &gone, Depth::Steps).step;
    steps[entry].findings.remarks.push("it replaces the one that is deleted first".into());
    steps[entry].is_half_of_replacement = true;
    Some(delete)
}

/// Whether the manifest gives the value at a path, here or in a resource inside, or lets it go.
fn is_provided_for(run: &Run<'_>, entry: EntryId, others: &[EntryId], path: &str) -> bool {
    fn gives(node: Node<'_>, names: &[String]) -> bool {
        match names {
            // A list that is given replaces the live one whole.
            [first, rest @ ..] if node.shape() != Shape::List => node
                .members()
                .any(|(name, value)| name.eq_ignore_ascii_case(first) && gives(value, rest)),
            _ => !node.is_null(),
        }
    }
    let (resource, names) = (&run.entries[entry].resource, inspect::all_names(path));
    if resource.config.as_ref().is_some_and(|config| gives(config.node(), &names))
        || resource.remove.iter().any(|removed| names.starts_with(&inspect::all_names(removed)))
    {
        return true;
    }
    let mut there = resource.declared();
    there.config = names.iter().rev().fold(json!([]), |inner: Value, name| json!({name: inner}));
    let others = others.iter().filter(|other| **other != entry);
    let others: Vec<_> = others.map(|other| run.entries[*other].resource.declared()).collect();
    let overlaps = run.target_of(entry).vendor.backend().overlaps(&there, &others);
    overlaps.iter().any(|overlap| matches!(overlap, Ok(Some(_))))
}

/// The create that undoes a replacement's delete, given that delete's step.
pub(crate) fn restoration(run: &Run<'_>, delete: EntryId, step: &Step) -> Assessment {
    let mut old = (*run.entries[delete].resource).clone();
    old.spec.is_absent = false;
    old.spec.remove.clear();
    let had = step.findings.losses.as_ref().map(|it| it.config.clone()).unwrap_or_default();
    let old = old.inheriting(Arc::new(had));
    let gone = Ok(Reading { have: None, live: Live::default() });
    assess(run.subject(run.entries[delete].target, &old), &gone, Depth::Steps)
}
