//! What a create fills in. These are no `default` rules, because a reply that lacks one of them
//! need not mean it.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::id::is;

/// By type and JSON pointer.
static DEFAULTS: LazyLock<Map<String, Value>> =
    LazyLock::new(|| serde_json::from_str(include_str!("defaults.json")).unwrap_or_default());

/// Each with its pointer. An object is the default only as a whole.
pub(crate) fn of(resource_type: &str) -> Vec<(String, &'static Value)> {
    let own = DEFAULTS.iter().find(|(owner, _)| is(owner, resource_type));
    let own = own.and_then(|(_, it)| it.as_object()).into_iter().flatten();
    own.map(|(pointer, value)| (pointer.clone(), value)).collect()
}

/// The same, with each object taken apart.
pub(crate) fn leaves_of(resource_type: &str) -> Vec<(String, &'static Value)> {
    let (mut waiting, mut leaves) = (of(resource_type), Vec::new());
    while let Some((pointer, value)) = waiting.pop() {
        match value.as_object() {
            Some(members) => {
                waiting.extend(members.iter().map(|(name, it)| (format!("{pointer}/{name}"), it)));
            }
            None => leaves.push((pointer, value)),
        }
    }
    leaves
}
