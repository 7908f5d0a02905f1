//! A manifest that puts back what a plan is about to change.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value, json};
use trueup_sdk::Declared;
use trueup_sdk::boundary::operation;

use super::order::Order;
use super::{Run, note};
use crate::manifest::{Entry, loose_path};
use crate::{Export, Note};

const TITLE: &str = "Undoes an apply by trueup. Apply it together with the manifest that has the targets, and no other.";

/// The keys of the resource that reverses one write, if one can, and what it cannot restore.
type Reversal = (Option<Map<String, Value>>, Vec<String>);

/// The target and loose path of each entry that is to be absent.
type Deleted = HashSet<(usize, String)>;

/// `writes` are entries, in the order in which they will be written.
pub(super) fn undo(run: &Run<'_>, writes: &[usize], order: &Order) -> Export {
    let (mut reversed, mut notes) = (Vec::new(), Vec::new());
    let deleted = run.entries.iter().filter(|entry| entry.resource.is_absent);
    let deleted = deleted.map(|entry| (entry.target, loose_path(&entry.resource.uri))).collect();
    let reversals = run.on_each(writes, |entry| reverse(run, entry, &deleted));
    for (&entry, reversal) in writes.iter().zip(reversals) {
        let uri = &run.entries[entry].resource.uri;
        match reversal {
            Ok((keys, lost)) => {
                reversed.extend(keys.map(|keys| (entry, keys)));
                notes.extend(lost.iter().map(|lost| not_restored(run, entry, lost)));
            }
            Err(error) => {
                notes.push(note(run.target(entry), format!("cannot record {uri}: {error}"), true))
            }
        }
    }
    notes.extend(spare_for_protected(run, writes, order, &mut reversed));
    drop_repeats(run, &mut reversed);

    // Between two creates or two deletes, a dependency holds in reverse too. The rest need none.
    let states: HashMap<_, _> =
        reversed.iter().map(|(entry, keys)| (*entry, keys.contains_key("state"))).collect();
    for (entry, keys) in &mut reversed {
        let Entry { target, depends_on, resource } = &run.entries[*entry];
        let is_alike = |other: &&usize| {
            let Entry { target: its_target, resource: other_resource, .. } = &run.entries[**other];
            states.get(*other) == states.get(entry)
                && its_target == target
                && other_resource.is_absent == resource.is_absent
        };
        let uris: Vec<_> = depends_on
            .iter()
            .filter(is_alike)
            .map(|other| &run.entries[*other].resource.uri)
            .collect();
        if !uris.is_empty() && (states[entry] || resource.is_absent) {
            keys.insert("depends_on".into(), json!(uris));
        }
    }
    Export::new(
        TITLE,
        reversed.into_iter().map(|(_, keys)| keys.into()).collect(),
        run.notes(notes),
    )
}

fn reverse(run: &Run<'_>, entry: usize, deleted: &Deleted) -> Result<Reversal, String> {
    let Entry { target, resource, .. } = &run.entries[entry];
    if run.manifest.secrets.hidden(&resource.uri) != resource.uri {
        return Ok((None, vec!["its name is a secret".into()]));
    }
    let mut keys = Map::from_iter([
        ("target".into(), json!(run.target(entry).name)),
        ("uri".into(), json!(resource.uri)),
    ]);
    let (have, live) = run.read(*target, resource)?;
    let Some(have) = have else {
        if resource.is_protected {
            return Ok((None, vec!["it is protected, so it is not deleted again".into()]));
        }
        keys.insert("state".into(), "absent".into());
        return Ok((Some(keys).filter(|_| !resource.is_absent), Vec::new()));
    };
    let assessor = run.assessor(*target, resource);
    let mut old = if resource.is_absent {
        assessor.describe_whole(&have, &live)?
    } else {
        assessor.describe_overwritten(&have, &live)?
    };
    old.omitted.extend(lost_contents(*target, &live.contents, deleted));

    if old.config.is_null() {
        return Ok((None, old.omitted));
    }
    let mut flags = resource.options.clone();
    flags.retain(|_, value| value.is_boolean());
    let method = resource.method.as_ref().filter(|_| !resource.is_absent);
    let more = [
        ("method", json!(method)),
        ("options", flags.into()),
        ("config", old.config),
        ("remove", json!(old.additions)),
    ];
    let is_telling = |value: &Value| ![Value::Null, json!({}), json!([])].contains(value);
    keys.extend(
        more.into_iter()
            .filter(|(_, value)| is_telling(value))
            .map(|(key, value)| (key.to_owned(), value)),
    );
    Ok((Some(keys), old.omitted))
}

/// A sentence for each resource that goes with a deleted one, and that has no entry of its own.
fn lost_contents(target: usize, contents: &[String], deleted: &Deleted) -> Vec<String> {
    let lost = contents.iter().filter(|uri| !deleted.contains(&(target, loose_path(uri))));
    lost.map(|uri| format!("{uri} is deleted with it, and is not brought back")).collect()
}

fn not_restored(run: &Run<'_>, entry: usize, why: &str) -> Note {
    let uri = &run.entries[entry].resource.uri;
    note(run.target(entry), format!("cannot fully restore {uri}: {why}"), false)
}

/// A protected resource stays once it is created, so what it lies in or needs must stay too.
fn spare_for_protected(
    run: &Run<'_>,
    writes: &[usize],
    order: &Order,
    reversed: &mut Vec<(usize, Map<String, Value>)>,
) -> Vec<Note> {
    let undone: HashSet<_> = reversed.iter().map(|(entry, _)| *entry).collect();
    let stays =
        |entry: &usize| run.entries[*entry].resource.is_protected && !undone.contains(entry);
    let mut pending: Vec<_> = writes.iter().copied().filter(stays).collect();
    let mut needed = HashSet::new();
    while let Some(entry) = pending.pop() {
        pending.extend(order.needs[entry].iter().filter(|need| needed.insert(**need)));
    }
    let spared = reversed
        .extract_if(.., |(entry, keys)| needed.contains(entry) && keys.contains_key("state"));
    let why = "a protected resource needs it, so it is not deleted again";
    spared.map(|(entry, _)| not_restored(run, entry, why)).collect()
}

/// Drops what would be managed twice: a resource that two entries created, and a deleted child
/// that its deleted parent brings back inline.
fn drop_repeats(run: &Run<'_>, reversed: &mut Vec<(usize, Map<String, Value>)>) {
    let declared = |entry: usize, keys: &Map<String, Value>| {
        let mut declared = Declared::default();
        declared.location = run.entries[entry].resource.location.clone();
        declared.config = keys.get("config").cloned().unwrap_or_default();
        declared
    };
    let deleted = reversed.iter().filter(|(entry, _)| run.entries[*entry].resource.is_absent);
    let recreated: HashMap<_, _> = deleted
        .map(|(entry, keys)| {
            (
                (run.entries[*entry].target, &run.entries[*entry].resource.location.id),
                declared(*entry, keys),
            )
        })
        .collect();
    let mut removed = HashSet::new();
    reversed.retain(|(entry, keys)| {
        let Entry { target, resource, .. } = &run.entries[*entry];
        let mut parents =
            resource.location.parents.iter().filter_map(|id| recreated.get(&(*target, id)));
        let is_inline = parents.any(|parent| {
            let overlap = run
                .target(*entry)
                .vendor
                .call::<Option<String>>(operation::OVERLAP, &(parent, declared(*entry, keys)));
            overlap.is_ok_and(|path| path.is_some())
        });
        !is_inline
            && (!keys.contains_key("state") || removed.insert((target, &resource.location.id)))
    });
}
