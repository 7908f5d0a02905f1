//! The children and extensions that the list of a group leaves out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::{Map, Value};
use trueup_sdk::{Listed, Origin, Result};

use super::{id_of, origin, parse};
use crate::facts::schema;
use crate::id::{GROUP_TYPE, ResourceUri, encode, is};
use crate::transport::Client;

/// By type, the paths that list its children.
const CHILDREN: &str = include_str!("children.json");

/// Extensions whose list has those of everything inside the scope too, each with its version.
const OF_A_WHOLE_SCOPE: [(&str, &str); 2] = [
    ("providers/Microsoft.Authorization/locks", "2020-05-01"),
    ("providers/Microsoft.Authorization/roleAssignments", "2022-04-01"),
];
const DIAGNOSTICS: (&str, &str) =
    ("providers/Microsoft.Insights/diagnosticSettings", "2021-05-01-preview");

/// What it finds, and a sentence for what it could not or did not list.
pub(crate) fn list_inside(client: &Client, uris: &[String]) -> Result<(Vec<Listed>, Vec<String>)> {
    let children: Map<String, Value> = serde_json::from_str(CHILDREN).unwrap_or_default();
    let mut known = HashSet::new();
    for uri in uris {
        known.insert(ResourceUri::parse(uri)?.id.key());
    }
    let (mut found, mut unlisted, mut types) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
    let mut waiting = uris.to_vec();
    while let Some(uri) = waiting.pop() {
        let holder = ResourceUri::parse(&uri)?;
        let inside = format!("{}/", holder.id.key());
        types.insert(holder.id.resource_type());
        for (path, version) in lists(&holder, &children, &known) {
            let list = format!("{}/{path}", holder.id.own().path);
            let members =
                client.list_if_supported(&encode(&format!("{list}?api-version={version}")));
            let members = members.unwrap_or_else(|error| {
                unlisted.insert(format!("cannot list {list}, so it is left out: {error}"));
                Vec::new()
            });
            for member in &members {
                let id = parse(id_of(member)?)?;
                let is_own = origin::of(&id, member) != Origin::Factory;
                // What extends a resource that is left out is left out too.
                let is_held = id.own().is_child()
                    || id
                        .ancestors()
                        .last()
                        .is_some_and(|it| it.is_child() || known.contains(&it.key()));
                if is_own && is_held && id.key().starts_with(&inside) && known.insert(id.key()) {
                    let uri = format!("{}?api-version={version}", id.own().path);
                    found.insert(id.key(), Listed::new(&uri, Origin::User));
                    waiting.push(uri);
                }
            }
        }
    }

    types.retain(|it| schema::has_children(it));
    let others = (!types.is_empty()).then(|| {
        let types = Vec::from_iter(types).join(", ");
        format!("only the usual children were looked for in {types}; for any others, give their collection")
    });
    Ok((found.into_values().collect(), unlisted.into_iter().chain(others).collect()))
}

/// The path and API version of each list to read below a resource.
fn lists<'l>(
    holder: &ResourceUri<'l>,
    children: &'l Map<String, Value>,
    known: &HashSet<String>,
) -> Vec<(&'l str, &'l str)> {
    let (id, resource_type) = (&holder.id, holder.id.resource_type());
    let own = children.iter().find(|(parent, _)| is(parent, &resource_type));
    let paths = own.and_then(|(_, paths)| paths.as_array()).into_iter().flatten();
    let mut lists: Vec<_> =
        paths.filter_map(Value::as_str).map(|it| (it, holder.api_version)).collect();
    if id.own().is_child() || id.ancestors().len() > 2 {
        return lists;
    }
    let is_group = id.is_any_of(&[GROUP_TYPE]);
    let is_in_group = id.ancestors().len() == 2;
    if is_group || is_in_group && !known.contains(&id.ancestors()[1].key()) {
        lists.extend(OF_A_WHOLE_SCOPE);
    }
    if is_in_group {
        lists.push(DIAGNOSTICS);
    }
    lists
}
