//! Answering many reads from one read of the container that they share.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use trueup_sdk::{Live, Read, Request, Result};

use super::client::{Client, IfLost};
use super::read;
use crate::context::Context;
use crate::path::{Path, Step, local};
use crate::{catalogue, tree};

/// Fewer are read side by side, in the time of one request.
const MANY: usize = 5;

pub(super) fn resources(
    client: &Client,
    reads: &[Read],
    found: &mut dyn FnMut(usize, Live),
) -> Result<()> {
    let shared = reads.first().and_then(|read| read.location.collection.as_deref());
    let Some(uri) = shared.filter(|_| reads.len() >= MANY) else { return Ok(()) };
    // A container that is too slow to read is not asked for again: its entries may do better.
    let reply = client.send(&Request::new("GET", uri, Value::Null), IfLost::Reread)?;
    let holder = Path::parse(uri)?;
    let reply = match (reply.status, holder.0.last()) {
        (200, _) => reply.json()?,
        (204, Some(last)) => json!({ &last.name: {} }),
        _ => return Ok(()),
    };
    let (above, present) = (holder.parent().0.len(), OnceCell::new());
    let mut container = Container { reply: &reply, above, lists: HashMap::new() };
    for (at, read) in reads.iter().enumerate() {
        let path = Path::parse(&read.location.uri)?;
        let body = container.reply_for(&path).map(|body| body.to_string().into());
        let is_absent = || {
            let (list, ids) = present.get_or_init(|| entry_ids(&holder, &reply)).as_ref()?;
            let is_entry =
                path.0.len() == list.0.len() && path.0.last()?.name == list.0.last()?.name;
            Some(is_entry && !ids.contains(&path.0.last()?.id()))
        };
        if body.is_none() && is_absent() != Some(true) {
            continue;
        }
        let context = Context::decode(&read.location.context);
        let look_up = |tenant: &Path| {
            container.reply_for(tenant).map_or_else(|| read::document(client, tenant), Ok)
        };
        found(at, read::live(&path, body, context, look_up)?);
    }
    Ok(())
}

/// The list that the catalogue has in this container, and the ids of all its entries. One reply is
/// one moment's whole list, so it proves any other entry absent.
fn entry_ids(holder: &Path, reply: &Value) -> Option<(&'static Path, HashSet<String>)> {
    let part = catalogue::parts()
        .find(|part| part.is_list() && part.path.parent().uri() == holder.uri())?;
    let list = &part.path.0.last()?.name;
    let content = tree::member(reply, &holder.0.last()?.name).filter(|it| it.is_object())?;
    let steps = tree::member(content, list)
        .map_or(&[][..], tree::elements)
        .iter()
        .map(|it| tree::element_step(list, it));
    Some((&part.path, steps.map(|step| step.is_entry().then(|| step.id())).collect::<Option<_>>()?))
}

struct Container<'r> {
    reply: &'r Value,
    /// How many steps of a path lie above the reply's top member.
    above: usize,
    /// The entries of each list that has been looked into, by their keys.
    lists: HashMap<*const Value, HashMap<Vec<String>, &'r Value>>,
}

impl<'r> Container<'r> {
    /// What a GET of `path` would answer. `None` wherever that is in doubt: for a leaf, a whole
    /// list, something empty, or a key or module that is not spelled as the device spells it.
    fn reply_for(&mut self, path: &Path) -> Option<Value> {
        let (mut module, mut node) = ("", self.reply);
        for step in path.0.get(self.above..)? {
            let is_meant = |name: &str| {
                name == step.name || step.name.strip_prefix(module) == Some(&format!(":{name}"))
            };
            // The top member always has its module, whether or not its step does.
            let is_top = module.is_empty();
            let mut members = node.as_object()?.iter();
            let (name, value) = members
                .find(|(name, _)| is_meant(name) || is_top && local(name) == step.local())?;
            module = name.split_once(':').map_or(module, |(own, _)| own);
            node = if step.is_entry() { self.entry(value, step)? } else { value };
        }
        let is_filled = node.as_object().is_some_and(|members| !members.is_empty());
        let last = path.0.last().filter(|_| is_filled && !module.is_empty())?;
        let name = format!("{module}:{}", last.local());
        Some(if last.is_entry() { json!({ name: [node] }) } else { json!({ name: node }) })
    }

    fn entry(&mut self, list: &'r Value, step: &Step) -> Option<&'r Value> {
        let index = || {
            let keyed = |entry| (tree::element_step(&step.name, entry).keys, entry);
            let entries: HashMap<_, _> = tree::elements(list).iter().map(keyed).collect();
            // Keys that repeat are not the list's real ones.
            let are_real = entries.len() == tree::elements(list).len()
                && entries.values().all(|entry| starts_with_its_keys(&step.name, entry));
            if are_real { entries } else { HashMap::new() }
        };
        self.lists.entry(list).or_insert_with(index).get(&step.keys).copied()
    }
}

/// An unknown list's keys are guessed. The device sends the real ones first.
fn starts_with_its_keys(list: &str, entry: &Value) -> bool {
    let Some(entry) = entry.as_object() else { return false };
    let keys = tree::key_names(list, entry);
    entry.keys().take(keys.len()).all(|name| keys.contains(&name.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_not_the_first_member_is_no_key() {
        assert!(starts_with_its_keys("rule", &json!({"name": "4", "id": 3})));
        assert!(!starts_with_its_keys("rule", &json!({"id": 3, "name": "4"})));
    }
}
