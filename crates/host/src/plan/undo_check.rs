//! An undo takes back its own apply's writes, and nothing that has happened since.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};
use trueup_engine::HIDDEN;
use trueup_sdk::Action;

use super::growth::{new_element, new_value, reset_value};
use super::{Change, Depth, Intent, Step, Steps, assess};
use crate::connect::{Reading, Run};
use crate::manifest::{Entry, EntryId, Undoes};
use crate::uri::loose_path;

const HELP: &str = "check it, and drop this resource's `undoes` to write it all the same";

/// Stops the undo of each resource on a target that is not the one that the apply wrote to.
pub(super) fn refuse_other_devices(run: &Run<'_>, steps: &mut Steps) {
    let undoing = steps.ids().filter(|it| run.entries[*it].resource.undoes.is_some());
    let undoing = run.by_target(undoing.filter(|it| !steps[*it].has_failed()));
    for (target, entries) in undoing.with_ids().filter(|(_, entries)| !entries.is_empty()) {
        let device = run.connection(target).and_then(|connection| connection.identity());
        for entry in entries {
            let Some(undoes) = &run.entries[*entry].resource.undoes else { continue };
            let is_same = match (&undoes.device, &device) {
                (Some(_), Err(error)) => {
                    steps[*entry].intent =
                        Intent::Unknown(format!("cannot tell which device this is: {error}"));
                    continue;
                }
                (Some(then), Ok(Some(now))) => then == now,
                _ => undoes.url == run.target(target).settings.url,
            };
            if !is_same {
                let device =
                    undoes.device.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
                let url = &undoes.url;
                steps[*entry].intent = Intent::Unknown(format!(
                    "this undoes a write to {url}{device}, and the target is another device; \
                     check its `url`"
                ));
            }
        }
    }
}

/// Fails if the step would take back something that the apply did not do.
pub(super) fn refuse_moved(
    run: &Run<'_>,
    entry: EntryId,
    reading: &Reading,
    step: &Step,
) -> Result<(), String> {
    let resource = &run.entries[entry].resource;
    let Some(undoes) = &resource.undoes else { return Ok(()) };
    let moved = match step.intent {
        // An empty container is as good as none.
        Intent::Create
            if undoes.action == Action::Update && !resource.location.common.is_container =>
        {
            Some("it has been deleted".to_owned())
        }
        Intent::Update => match &undoes.wanted {
            Some(wanted) => {
                let mut changes = step.findings.changes.clone();
                changes.retain(|change| !undoes.interrupted.contains(&change.path));
                unwanted(run, entry, wanted, reading, &changes)?
            }
            None => unrecorded(undoes, &step.findings.changes),
        },
        Intent::Delete => foreign_content(run, entry, undoes, reading, step)?,
        _ => None,
    };
    match moved {
        Some(moved) => Err(format!("not undone, because {moved} since the apply; {HELP}")),
        None => Ok(()),
    }
}

fn has_changed(path: &str) -> String {
    format!("{path} has changed")
}

/// Each value that the undo overwrites must be one that the apply was seen to leave.
fn unrecorded(undoes: &Undoes, changes: &[Change]) -> Option<String> {
    let mut left = HashMap::<_, Vec<_>>::new();
    for record in &undoes.left {
        left.entry(place(&record.path, &record.value)).or_default().push(&record.value);
    }
    let has_secret_paths = left.keys().any(|path| path.contains(HIDDEN));
    let is_recorded = |change: &&Change| {
        let now = change.have.as_ref().unwrap_or(&Value::Null);
        let is_same =
            |then: &&Value| then.is_null() == now.is_null() && new_value(then, now).is_none();
        left.get(place(&change.path, now))
            .map_or(has_secret_paths, |values| values.iter().any(is_same))
    };
    changes.iter().find(|change| !is_recorded(change)).map(|change| has_changed(&change.path))
}

/// A scalar is anywhere in its list, since its position moves as others come and go.
fn place<'p>(path: &'p str, value: &Value) -> &'p str {
    let is_scalar = value.is_string() || value.is_number();
    match path.strip_suffix(']').and_then(|path| path.rsplit_once('[')) {
        Some((list, _)) if is_scalar => list,
        _ => path,
    }
}

/// Where the apply was not read back, each such value must still be as the apply wanted it.
fn unwanted(
    run: &Run<'_>,
    entry: EntryId,
    wanted: &Value,
    reading: &Reading,
    changes: &[Change],
) -> Result<Option<String>, String> {
    let again = apply_again(run, entry, wanted, reading)?;
    if again.intent == Intent::Delete {
        return Ok(Some("it has been made again".into()));
    }
    let astray: BTreeSet<_> = again.findings.changes.iter().map(|it| &*it.path).collect();
    let touches = |path: &str| {
        let holders = path.match_indices(['/', '[']).map(|(end, _)| &path[..end]);
        let has_inner = |separator| {
            let start = format!("{path}{separator}");
            astray.range(&*start..).next().is_some_and(|inner| inner.starts_with(&start))
        };
        holders.chain([path]).any(|it| astray.contains(it)) || has_inner('/') || has_inner('[')
    };
    Ok(changes.iter().find(|change| touches(&change.path)).map(|change| has_changed(&change.path)))
}

/// What the apply's own resource would do now.
fn apply_again(
    run: &Run<'_>,
    entry: EntryId,
    wanted: &Value,
    reading: &Reading,
) -> Result<Step, String> {
    let Entry { target, resource, .. } = &run.entries[entry];
    let mut keys = wanted.as_object().cloned().unwrap_or_default();
    keys.insert("uri".into(), json!(resource.location.uri));
    let original = run.make_resource(*target, &keys.into())?;
    let reading = Ok(Reading { have: reading.have.clone(), live: reading.live.clone() });
    let step = assess(run.subject(*target, &original), &reading, Depth::ReadBack).step;
    match step.intent {
        Intent::Unknown(error) => Err(error),
        _ => Ok(step),
    }
}

/// A resource that the apply created is deleted only if it holds nothing of anyone else's.
fn foreign_content(
    run: &Run<'_>,
    entry: EntryId,
    undoes: &Undoes,
    reading: &Reading,
    step: &Step,
) -> Result<Option<String>, String> {
    let Some(losses) = &step.findings.losses else { return Ok(None) };
    let put_in = |what: &str| format!("{what} has been put in it");
    let Entry { origin, resource, .. } = &run.entries[entry];
    let deleted = || run.entries.iter().filter(|it| it.origin == *origin && it.resource.is_absent);
    if !losses.contents.is_empty() {
        let own: HashSet<_> = deleted().map(|it| loose_path(&it.resource.location.uri)).collect();
        if let Some(foreign) = losses.contents.iter().find(|uri| !own.contains(&loose_path(uri))) {
            return Ok(Some(put_in(foreign)));
        }
    }

    let Some(wanted) = &undoes.wanted else {
        let then = undoes.left.first().map_or(&Value::Null, |left| &left.value);
        let arrived =
            new_element(then, &losses.config).filter(|_| !then.to_string().contains(HIDDEN));
        let changed = new_value(then, &losses.config).or_else(|| reset_value(then, &losses.config));
        return Ok(arrived.map(|path| put_in(&path)).or(changed.map(|path| has_changed(&path))));
    };
    if let Some(change) = apply_again(run, entry, wanted, reading)?.findings.changes.first() {
        return Ok(Some(has_changed(&change.path)));
    }
    // The comparison has covered the lists that were wanted. Any other is someone else's, unless
    // the apply filled it through resources of their own.
    let mut unmentioned = losses.config.clone();
    drop_own_lists(&mut unmentioned, &wanted["config"], step.findings.deletes_contents());
    let Some(path) = new_element(&Value::Null, &unmentioned) else { return Ok(None) };
    let has_own_children =
        deleted().any(|it| it.resource.location.parents().contains(&resource.location.id));
    Ok((!has_own_children).then(|| put_in(&path)))
}

/// A list of scalars is taken for a setting that the service chose, unless the delete is known to
/// take elements along.
fn drop_own_lists(config: &mut Value, wanted: &Value, holds_elements: bool) {
    let Some(members) = config.as_object_mut() else { return };
    members.retain(|name, value| match value.as_array() {
        Some(_) if wanted.get(name).is_some() => false,
        Some(elements) => holds_elements || elements.iter().any(Value::is_object),
        None => true,
    });
    for (name, value) in members {
        drop_own_lists(value, &wanted[name], holds_elements);
    }
}
