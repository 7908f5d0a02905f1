//! Saying outright that a value is to go, since many providers keep what a write leaves out.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trueup_doc::document::Edits;
use trueup_doc::{Doc, Node, Shape};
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
pub(super) fn add(id: &ResourceId<'_>, change: &Change, have: Node<'_>, body: &mut Doc) {
    let resource_type = id.resource_type();
    let namespace = resource_type.split('/').next().unwrap_or_default();
    let mut resets: Vec<_> =
        defaults::leaves_of(&resource_type).into_iter().map(|(at, it)| (at, it.clone())).collect();
    if MERGING.iter().any(|it| is(it, namespace)) {
        resets.push(("/tags".into(), json!({})));
        if let Some(properties) = have.get("properties") {
            add_empty_lists(properties, "/properties", &mut resets);
        }
    }
    resets.push(("/identity/type".into(), "None".into()));

    for (pointer, reset) in resets {
        if change.paths.iter().any(|path| is_on_one_branch(path, &pointer))
            && have.at(&pointer).is_some_and(|it| !it.is_null())
        {
            fill(body.root(), &pointer, reset).apply(body);
        }
    }
    let holders =
        change.paths.iter().filter_map(|path| path.strip_suffix("/id")?.rsplit('/').next());
    let names = Vec::from_iter(BTreeSet::from_iter(holders.filter(|it| !it.ends_with(']'))));
    if !names.is_empty() {
        clear_emptied_references(body.root(), &names).apply(body);
    }
}

/// A reference that has lost its id is refused, and has to go whole.
fn clear_emptied_references(body: Node<'_>, names: &[&str]) -> Edits {
    let mut edits = Edits::default();
    for (name, member) in body.objects().flat_map(Node::members) {
        let is_empty = member.shape() == Shape::Object && member.descendants() == 0;
        if is_empty && names.iter().any(|it| is(it, name)) {
            edits.replace(member, Value::Null);
        }
    }
    edits
}

fn add_empty_lists(live: Node<'_>, pointer: &str, resets: &mut Vec<(String, Value)>) {
    for (name, value) in live.members().filter(|(it, _)| !it.contains('/')) {
        let pointer = format!("{pointer}/{name}");
        if value.elements().next().is_some() {
            resets.push((pointer, json!([])));
        } else {
            add_empty_lists(value, &pointer, resets);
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
fn fill(body: Node<'_>, pointer: &str, reset: Value) -> Edits {
    let (mut edits, mut holder) = (Edits::default(), body);
    let mut names = pointer.split('/').skip(1);
    while let Some(name) = names.next().filter(|_| holder.shape() == Shape::Object) {
        let member = holder.members().find(|(found, _)| is(found, name)).map(|(_, value)| value);
        if let Some(member) = member.filter(|it| !it.is_null()) {
            holder = member;
            continue;
        }
        let below: Vec<_> = names.collect();
        if below.is_empty() || !reset.is_array() {
            let value = below.iter().rev().fold(reset, |inner, name| json!({*name: inner}));
            match member {
                Some(null) => edits.replace(null, value),
                None => edits.add(holder, name, value),
            }
        }
        break;
    }
    edits
}
