//! What PUT, PATCH, POST and DELETE do to a candidate tree.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::body::{Reader, only_member, unknown_element};
use super::refusal::{Outcome, Refusal, ensure};
use super::schema::ROOT;
use super::tree::{items, key_of, merge, merge_item, position};
use super::uri::{Step, find, node_at, open};
use crate::faults::Faults;
use crate::http::{Reply, Request};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Edits the tree. The reply holds only if the tree then passes its checks.
pub(super) fn apply(
    tree: &mut Value,
    steps: &[Step],
    request: &Request,
    faults: &mut Faults,
) -> Outcome<Reply> {
    let node = node_at(steps);
    let is_item = steps.last().is_some_and(|step| step.key.is_some());
    let is_set = find(tree, steps).is_ok_and(|value| !value.is_null());
    // A container is there whenever its parent is, even with nothing in it.
    let is_implicit = (node.leaf.is_none() || node.default.is_some()) && find(tree, steps).is_ok();
    let above = &steps[..steps.len().saturating_sub(1)];
    if node_at(above).keys.contains(&node.name) {
        return Err(Refusal::not_allowed());
    }
    let moves = faults.is_on("merge-moves-items");
    let mut reader = Reader { faults, from_console: request.from_console };
    let body = || request.json().ok_or_else(|| Refusal::malformed("the body is not JSON"));
    match request.method.as_str() {
        "PUT" | "DELETE" if steps.is_empty() => Err(Refusal::not_allowed()),
        "DELETE" if !is_set => Err(Refusal::not_found()),
        "DELETE" => {
            *open(tree, steps)? = Value::Null;
            Ok(Reply::empty(204))
        }
        "PUT" => {
            *open(tree, steps)? = read_target(&mut reader, steps, &body()?)?;
            Ok(Reply::empty(if is_set || faults.strikes("put-always-204") { 204 } else { 201 }))
        }
        "PATCH" if !is_set && !is_implicit => {
            let status = if faults.strikes("patch-absent-400") { 400 } else { 404 };
            Err(Refusal::new(status, "invalid-value", "patch to a nonexistent resource"))
        }
        "PATCH" => {
            let new = read_target(&mut reader, steps, &body()?)?;
            let merge = if is_item { merge_item } else { merge };
            merge(node, open(tree, steps)?, new, moves);
            Ok(Reply::empty(204))
        }
        "POST" if node.leaf.is_none() && node.many == is_item => {
            let child = create(tree, steps, &mut reader, &body()?)?;
            let location = format!("{}/{child}", request.path.trim_end_matches('/'));
            Ok(Reply::empty(201).with_header("location", location))
        }
        _ => Err(Refusal::not_allowed()),
    }
}

fn read_target(reader: &mut Reader, steps: &[Step], body: &Value) -> Outcome<Value> {
    let Some(Step { node, key }) = steps.last() else {
        let wrapped = body.get("ietf-restconf:data").or_else(|| body.get("data"));
        return reader.node(&ROOT, wrapped.unwrap_or(body));
    };
    let (name, value) = only_member(body)?;
    if !node.is_called(name) {
        return Err(unknown_element(name));
    }
    let mut value = reader.node(node, value)?;
    let Some(key) = key else { return Ok(value) };
    let agrees = matches!(items(&value), [item] if key_of(node, item) == *key);
    ensure(agrees, || format!("the body must hold the one {} that the URI names", node.name))?;
    Ok(value[0].take())
}

/// Creates children, and returns the last one's path segment.
fn create(tree: &mut Value, steps: &[Step], reader: &mut Reader, body: &Value) -> Outcome<String> {
    find(tree, steps)?;
    let (name, value) = only_member(body)?;
    let node = node_at(steps).child(name).ok_or_else(|| unknown_element(name))?;
    let value = reader.node(node, value)?;
    let exists = || Refusal::new(409, "data-exists", "object already exists");
    let place = open(tree, &[steps, &[Step { node, key: None }]].concat())?;
    if !node.many {
        return if std::mem::replace(place, value).is_null() {
            Ok(node.member.into())
        } else {
            Err(exists())
        };
    }
    let last = items(&value)
        .last()
        .ok_or_else(|| Refusal::malformed("the body holds nothing to create"))?;
    ensure(items(&value).len() == 1 || !reader.faults.is_on("one-per-post"), || {
        "too many instances".into()
    })?;
    if items(&value).iter().any(|item| position(node, place, &key_of(node, item)).is_some()) {
        return Err(exists());
    }
    let parts: Vec<_> = key_of(node, last)
        .iter()
        .map(|(_, text)| utf8_percent_encode(text, RESERVED).to_string())
        .collect();
    merge(node, place, value, false);
    Ok(format!("{}={}", node.member, parts.join(",")))
}
