//! Finding, merging and ordering stored values. Null stands for absent.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::leaf::text_of;
use super::schema::{Node, ROOT};

/// What tells an item from the others in its list, in the device's sort order.
pub(super) type Key = Vec<(Option<u64>, String)>;

pub(super) fn key_of(list: &Node, item: &Value) -> Key {
    let part = |leaf: &Node| {
        let value = if list.leaf.is_some() { item } else { &item[leaf.member] };
        let address = leaf.leaf.as_ref().filter(|kind| kind.is_address());
        let respelled = address.and_then(|kind| kind.coerce(value));
        (value.as_u64(), text_of(respelled.as_ref().unwrap_or(value)))
    };
    list.key_leaves().map(part).collect()
}

/// The list has been tidied.
pub(super) fn position(list: &Node, value: &Value, key: &Key) -> Option<usize> {
    if list.ordered {
        return items(value).iter().position(|item| key_of(list, item) == *key);
    }
    items(value).binary_search_by_key(key, |item| key_of(list, item)).ok()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn local(member: &str) -> &str {
    member.split_once(':').map_or(member, |(_, name)| name)
}

/// The value at a path of local names that crosses no list.
pub(super) fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('/').fold(value, |value, name| {
        let mut members = value.as_object().into_iter().flatten();
        members.find(|(member, _)| local(member) == name).map_or(&Value::Null, |(_, found)| found)
    })
}

/// Every value at a path of local names, through lists and leaf-lists.
pub(super) fn all<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    path.split('/').fold(vec![value], |values, name| {
        let found = values.into_iter().flat_map(|value| match at(value, name) {
            Value::Null => &[],
            Value::Array(items) => items.as_slice(),
            one => std::slice::from_ref(one),
        });
        found.collect()
    })
}

/// The value of a leaf that is under no list, or else its default.
pub(super) fn setting<'a>(tree: &'a Value, path: &str) -> &'a Value {
    let leaf = path.split('/').try_fold(&*ROOT, |node, name| node.child(name));
    match (at(tree, path), leaf.and_then(|leaf| leaf.default.as_ref())) {
        (Value::Null, Some(default)) => default,
        (value, _) => value,
    }
}

/// Merges a whole node. With `moves`, items that are already there go to the end.
pub(super) fn merge(node: &Node, have: &mut Value, new: Value, moves: bool) {
    let (true, Value::Array(held)) = (node.many, &mut *have) else {
        return if node.many { *have = new } else { merge_item(node, have, new, moves) };
    };
    let places: HashMap<_, _> = held.iter().map(|item| key_of(node, item)).zip(0..).collect();
    for item in items(&new) {
        let Some(&place) = places.get(&key_of(node, item)) else {
            held.push(item.clone());
            continue;
        };
        merge_item(node, &mut held[place], item.clone(), moves);
        if moves {
            let moved = held[place].take();
            held.push(moved);
        }
    }
}

/// Merges one container, list entry or leaf value.
pub(super) fn merge_item(node: &Node, have: &mut Value, mut new: Value, moves: bool) {
    if node.leaf.is_some() {
        *have = new;
        return;
    }
    for child in &node.children {
        if let Some(value) = new.get_mut(child.member) {
            merge(child, &mut have[child.member], value.take(), moves);
        }
    }
}

/// Puts members in model order and lists in key order, and drops whatever is empty.
pub(super) fn tidy(node: &Node, value: Value) -> Value {
    match value {
        Value::Array(items) if node.many => {
            let items = items.into_iter().map(|item| tidy(node, item));
            let mut items: Vec<_> = items.filter(|item| !item.is_null()).collect();
            if !node.ordered {
                items.sort_by_cached_key(|item| key_of(node, item));
            }
            if items.is_empty() { Value::Null } else { items.into() }
        }
        Value::Object(_) => tidy_members(node, value),
        leaf => leaf,
    }
}

fn tidy_members(node: &Node, mut value: Value) -> Value {
    // An entry's `config` repeats its keys, whether or not they were sent there.
    for key in &node.keys {
        let repeats = node.child("config").is_some_and(|config| config.child(key).is_some());
        if repeats && value["config"][key].is_null() {
            value["config"][key] = value[key].clone();
        }
    }
    let members = node.children.iter().filter_map(|child| {
        let tidied = tidy(child, value.get_mut(child.member)?.take());
        (!tidied.is_null()).then(|| (child.member.to_owned(), tidied))
    });
    object_or_null(members.collect())
}

pub(super) fn object_or_null(members: Map<String, Value>) -> Value {
    if members.is_empty() { Value::Null } else { members.into() }
}
