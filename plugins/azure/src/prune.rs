//! What a prune has to know: how resources are called, and what a `keep` stands for.

use serde_json::Value;
use trueup_doc::Doc;
use trueup_sdk::{Error, Location, References, Result};

use crate::id::{ResourceUri, is};
use crate::short_uri;
use crate::steps::references;

/// The fields that hold what others may know a resource by, besides its name.
const ALIAS_FIELDS: [&str; 11] = [
    "clientId",
    "customerId",
    "defaultHostName",
    "fqdn",
    "fullyQualifiedDomainName",
    "hostName",
    "instrumentationKey",
    "ipAddress",
    "ipPrefix",
    "principalId",
    "privateIPAddress",
];

pub(crate) fn references(location: &Location, have: &Value) -> Result<References> {
    let id = ResourceUri::parse(&location.uri)?.id;
    let mut references = References::default();
    references.ids = references::find(&id, Doc::from(have).root());
    let unrelated = references::lists_of_users(&id).iter().chain(&["type", "systemData"]);
    references.unrelated_fields = unrelated.map(|field| field.to_string()).collect();
    add_aliases(have, &mut references.names);
    Ok(references)
}

fn add_aliases(value: &Value, names: &mut Vec<String>) {
    for element in value.as_array().into_iter().flatten() {
        add_aliases(element, names);
    }
    for (field, value) in value.as_object().into_iter().flatten() {
        match value.as_str() {
            Some(text) if ALIAS_FIELDS.iter().any(|it| is(it, field)) => names.push(text.into()),
            // These are other resources, with their own aliases.
            _ if is(field, "userAssignedIdentities") => {}
            _ => add_aliases(value, names),
        }
    }
}

pub(crate) fn id_patterns(uri: &str) -> Result<Vec<String>> {
    let path = uri.split('?').next().unwrap_or_default().to_lowercase();
    let may_start_with = |root: &str| match path.split_once('*') {
        Some((start, _)) if root.starts_with(start) => true,
        _ => format!("{path}/").starts_with(root),
    };
    if short_uri::is_short(&path) {
        // The target's settings are not known here, and to keep too much is the safe mistake.
        Ok(vec![format!("/subscriptions/*{path}"), path])
    } else if may_start_with("/subscriptions/") || may_start_with("/providers/") {
        Ok(vec![path])
    } else {
        Err(Error::new("an Azure id starts with /subscriptions or /providers"))
    }
}
