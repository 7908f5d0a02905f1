//! Listing the resources in a scope.

use std::collections::HashSet;

use serde_json::json;
use trueup_doc::sorting::Sorting;
use trueup_sdk::{Error, ErrorKind, Listed, Origin, Result};

use super::client::Client;
use super::read::{document, exists};
use crate::catalogue::{self, Part};
use crate::path::{Path, Step};
use crate::{spelling, tree};

pub(super) fn resources(
    client: &Client,
    scope: Option<&str>,
    username: &str,
) -> Result<Vec<Listed>> {
    let scope = Path::parse(scope.unwrap_or("/data"))?;
    let (mut listed, mut is_catalogued) = (Vec::new(), false);
    for part in catalogue::parts() {
        let path = &part.path;
        let names_entry = scope.0.len() == path.0.len() && path.contains(&scope);
        if !scope.contains(path) && !names_entry {
            continue;
        }
        is_catalogued = true;
        listed.extend(in_part(client, part, &scope, username)?);
    }
    if !is_catalogued {
        listed.extend(settings(client, &scope)?);
    }
    // An empty list or container may be denied as well, so the catalogue vouches for those.
    let is_vouched_for = is_catalogued && !scope.0.iter().any(Step::is_entry);
    if listed.is_empty() && !is_vouched_for && !exists(client, &scope)? {
        spelling::check(&scope)?;
        return Err(Error::of_kind(ErrorKind::Absent, "it does not exist"));
    }
    Ok(listed)
}

/// Lists just the parts of the tree that the ids lie in.
pub(super) fn among(client: &Client, ids: &[String], username: &str) -> Result<Vec<Listed>> {
    let paths = ids.iter().filter_map(|id| Path::parse(id).ok());
    let places: HashSet<_> =
        paths.flat_map(|it| [it.holder_ids(), vec![it.id()]].concat()).collect();
    let mut listed = Vec::new();
    for part in catalogue::parts().filter(|part| places.contains(&part.path.id())) {
        listed.extend(in_part(client, part, &Path::default(), username)?);
    }
    Ok(listed)
}

fn in_part(client: &Client, part: &Part, scope: &Path, username: &str) -> Result<Vec<Listed>> {
    if part.is_list() {
        entries(client, &part.path, scope, username)
    } else {
        settings(client, &part.path).map(Vec::from_iter)
    }
}

fn settings(client: &Client, path: &Path) -> Result<Option<Listed>> {
    let reply = document(client, path)?;
    Ok((!reply.is_null()).then(|| Listed::new(path.uri(), Origin::Settings)))
}

/// The entries of `list` that lie in `scope`, in the order of their keys.
fn entries(client: &Client, list: &Path, scope: &Path, username: &str) -> Result<Vec<Listed>> {
    let holder = list.parent();
    let reply = document(client, &holder)?;
    let (Some(outer), Some(inner)) = (holder.0.last(), list.0.last()) else {
        return Ok(Vec::new());
    };
    let unreadable = || Error::new(format!("the reply for {} is not that list", holder.uri()));
    let content = match tree::member(&reply, &outer.name) {
        Some(content) => tree::member(content, &inner.name),
        None if reply.is_null() || reply == json!({}) => None,
        None => return Err(unreadable()),
    };
    let mut found = Vec::new();
    for entry in content.map_or(&[][..], tree::elements) {
        let step = tree::element_step(&inner.name, entry);
        let key = step.keys.first().ok_or_else(unreadable)?.clone();
        let path = holder.join(step);
        if scope.contains(&path) {
            let listed = Listed::new(path.uri(), catalogue::entry_origin(&path, entry, username));
            // Shorter numbers come first, so that port 2.0 precedes 10.0.
            let digits = key.bytes().take_while(u8::is_ascii_digit).count();
            found.push(((digits == 0, digits, key), listed));
        }
    }
    found.order_by(|(one, _), (other, _)| one.cmp(other));
    Ok(found.into_iter().map(|(_, listed)| listed).collect())
}
