//! What a prune has to know: how entries are called, and what a `keep` stands for.

use serde_json::Value;
use trueup_sdk::{Location, References, Result};

use crate::path::{Path, ROOTS, local};
use crate::{order, tree};

/// The leaves by whose address another entry may use this one.
const ADDRESS_LEAVES: [&str; 2] = ["address", "mgmt-ip"];
/// What the device reports, such as the interfaces that carry a VLAN.
const REPORTS: [&str; 2] = ["state", "members"];

pub(crate) fn references(location: &Location, have: &Value) -> Result<References> {
    let path = Path::parse(&location.uri)?;
    let mut references = References::default();
    references.ids = [order::references(&path, have), order::companions(&path, have)].concat();
    references.unrelated_fields = REPORTS.map(Into::into).into();
    references.names.extend(path.0.last().and_then(|step| step.keys.first()).cloned());
    tree::walk(&path, have, |leaf, value| {
        let is_own_setting = leaf.0.len() == path.0.len() + 2;
        if is_own_setting && ADDRESS_LEAVES.iter().any(|name| leaf.ends_with(name)) {
            references.names.extend(tree::text(value));
        }
    });
    Ok(references)
}

pub(crate) fn id_patterns(uri: &str) -> Result<Vec<String>> {
    let Some((start, _)) = uri.split_once('*') else {
        let id = Path::parse(uri)?.id();
        // A list's own URI stands for its entries.
        return Ok(vec![format!("{id}=*"), id]);
    };
    if "/data".starts_with(start) {
        return Ok(vec![uri.to_owned()]);
    }
    let whole_steps = start.rsplit_once('/').map_or(start, |(whole, _)| whole);
    if !ROOTS.contains(&whole_steps) {
        Path::parse(whole_steps)?;
    }
    let rest = ROOTS.iter().find_map(|root| uri.strip_prefix(root)).unwrap_or(uri);
    let without_module = |segment: &str| match segment.split_once('=') {
        Some((name, key)) => format!("{}={key}", local(name)),
        None => local(segment).to_owned(),
    };
    Ok(vec![rest.split('/').map(without_module).collect::<Vec<_>>().join("/")])
}
