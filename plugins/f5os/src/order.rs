//! What must exist before what.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::catalogue::{self, Part};
use crate::path::{Path, Step};
use crate::{tree, vlan_ranges};

const VLAN: &str = "vlans/vlan";
const INTERFACE: &str = "interfaces/interface";

/// What holds parts of several tiers has none of its own.
pub(crate) fn tier(path: &Path) -> i32 {
    let mut tiers = catalogue::all().iter().filter(|part| part.meets(path)).map(Part::tier);
    tiers.next().filter(|first| tiers.all(|tier| tier == *first)).unwrap_or(0)
}

/// Whether this is an entry that cannot be deleted while a leaf elsewhere names it.
pub(crate) fn is_referable(path: &Path) -> bool {
    let fields = catalogue::all().iter().flat_map(|part| part.facts.fields.values());
    fields.flat_map(|field| &field.refers_to).any(|list| path.is(list))
}

/// The list that a leaf names an entry of.
fn list_named_by(leaf: &Path) -> Option<&'static str> {
    let mut fields = catalogue::part_of(leaf)?.facts.fields.iter();
    let (_, field) = fields.find(|(last, _)| leaf.ends_with(last))?;
    field.refers_to.first().map(String::as_str)
}

/// The ids of the resources that may hold what `body` refers to.
pub(crate) fn references(path: &Path, body: &Value) -> Vec<String> {
    let mut ids = BTreeSet::new();
    tree::walk(path, body, |leaf, value| {
        let Some(list) = list_named_by(leaf) else { return };
        let keys = match vlan_ranges::ids(value).filter(|_| list == VLAN) {
            Some(ids) => ids.map(|id| id.to_string()).collect(),
            None => Vec::from_iter(tree::text(value)),
        };
        for key in keys {
            let entry = Path::of_entry(list, &key);
            ids.extend(entry.join(Step::member("config")).holder_ids());
            ids.insert(entry.id() + "/config");
        }
    });
    // What holds this resource is ordered already.
    let (own, holders) = (path.id(), path.holder_ids());
    ids.into_iter().filter(|id| *id != own && !holders.contains(id)).collect()
}

/// The LACP entries of the interfaces in `have`. Each names its LAG, which goes down without it.
pub(crate) fn companions(path: &Path, have: &Value) -> Vec<String> {
    let mut ids = BTreeSet::new();
    tree::walk(path, have, |leaf, _| {
        let entry = |name| Path::of_entry("lacp/interfaces/interface", name).id();
        ids.extend(leaf.key_in(INTERFACE).map(entry));
    });
    ids.into_iter().collect()
}
