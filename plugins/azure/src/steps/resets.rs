//! Saying outright that a value is to go, since many providers keep what a write leaves out.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use trueup_sdk::Change;

use crate::defaults;
use crate::id::{ResourceId, is};

/// The providers whose PUT of an existing resource acts as a merge.
const MERGING: [&str; 9] = [
    "Microsoft.Cache",
    "Microsoft.Compute",
    "Microsoft.ContainerService",
    "Microsoft.DBforMySQL",
    "Microsoft.DBforPostgreSQL",
    "Microsoft.DocumentDB",
    "Microsoft.Sql",
    "Microsoft.Storage",
    "Microsoft.Web",
];

/// Puts a default or an empty value into `body` for what the update removes.
pub(super) fn add(id: &ResourceId<'_>, change: &Change, body: &mut Value) {
    let resource_type = id.resource_type();
    let namespace = resource_type.split('/').next().unwrap_or_default();
    let mut resets: Vec<_> =
        defaults::leaves_of(&resource_type).into_iter().map(|(at, it)| (at, it.clone())).collect();
    if MERGING.iter().any(|it| is(it, namespace)) {
        resets.push(("/tags".into(), json!({})));
        add_empty_lists(&change.have["properties"], "/properties", &mut resets);
    }
    resets.push(("/identity/type".into(), "None".into()));

    for (pointer, reset) in resets {
        let is_live = change.have.pointer(&pointer).is_some_and(|it| !it.is_null());
        if is_live && change.paths.iter().any(|path| is_on_one_branch(path, &pointer)) {
            fill(body, &pointer, reset);
        }
    }
    let holders =
        change.paths.iter().filter_map(|path| path.strip_suffix("/id")?.rsplit('/').next());
    let names = Vec::from_iter(BTreeSet::from_iter(holders.filter(|it| !it.ends_with(']'))));
    if !names.is_empty() {
        clear_emptied_references(body, &names);
    }
}

/// A reference that has lost its id is refused, and has to go whole.
fn clear_emptied_references(value: &mut Value, names: &[&str]) {
    for (name, member) in value.as_object_mut().into_iter().flatten() {
        if member.as_object().is_some_and(Map::is_empty) && names.iter().any(|it| is(it, name)) {
            *member = Value::Null;
        }
        clear_emptied_references(member, names);
    }
    for element in value.as_array_mut().into_iter().flatten() {
        clear_emptied_references(element, names);
    }
}

fn add_empty_lists(live: &Value, pointer: &str, resets: &mut Vec<(String, Value)>) {
    for (name, value) in live.as_object().into_iter().flatten().filter(|(it, _)| !it.contains('/'))
    {
        let pointer = format!("{pointer}/{name}");
        match value {
            Value::Array(elements) if !elements.is_empty() => resets.push((pointer, json!([]))),
            _ => add_empty_lists(value, &pointer, resets),
        }
    }
}

/// Whether one lies inside the other.
fn is_on_one_branch(path: &str, pointer: &str) -> bool {
    let outside_lists = path.split('[').next().unwrap_or_default();
    outside_lists.split('/').zip(pointer.split('/')).all(|(one, other)| is(one, other))
}

/// Sets what is missing or null. An object that has gone whole comes back only for a default
/// inside it, since an empty list alone would leave it without its required fields.
fn fill(body: &mut Value, pointer: &str, reset: Value) {
    let mut place = body;
    for name in pointer.split('/').skip(1) {
        if place.is_null() && !reset.is_array() {
            *place = json!({});
        }
        let Some(members) = place.as_object_mut() else { return };
        let spelled = members.keys().find(|it| is(it, name)).cloned();
        if spelled.is_none() && reset.is_array() && !pointer.ends_with(&format!("/{name}")) {
            return;
        }
        place = members.entry(spelled.unwrap_or_else(|| name.into())).or_insert(Value::Null);
    }
    if place.is_null() {
        *place = reset;
    }
}
