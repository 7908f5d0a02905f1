//! URIs that leave their subscription, or their group too, to the target.

use serde_json::{Map, Value};
use trueup_sdk::{Error, Result};

use crate::id::is;

pub(crate) const SETTINGS: [&str; 2] = ["subscription", "resource_group"];

/// The providers whose resources lie in no subscription.
const OF_THE_TENANT: [&str; 5] = [
    "Microsoft.Aadiam",
    "Microsoft.Billing",
    "Microsoft.Capacity",
    "Microsoft.Management",
    "Microsoft.Subscription",
];

pub(crate) fn is_short(uri: &str) -> bool {
    match uri.split('/').collect::<Vec<_>>()[..] {
        ["", first, namespace, ..] if is(first, "providers") => {
            !OF_THE_TENANT.iter().any(|it| is(it, namespace))
        }
        ["", first, ..] => is(first, "resourceGroups"),
        _ => false,
    }
}

/// Without either setting, `/providers/...` is at the level of the tenant.
pub(crate) fn complete(uri: &str, settings: &Map<String, Value>) -> Result<String> {
    if !is_short(uri) {
        return Ok(uri.into());
    }
    let [subscription, group] = SETTINGS.map(|name| segment(settings, name));
    let names_its_group = !is(uri.split('/').nth(1).unwrap_or_default(), "providers");
    match (subscription?, group?) {
        (None, None) if !names_its_group => Ok(uri.into()),
        (None, _) => Err(Error::new(
            "the uri has no subscription; give the target a `subscription`, or start with /subscriptions/ID",
        )),
        (Some(subscription), Some(group)) if !names_its_group => {
            Ok(format!("/subscriptions/{subscription}/resourceGroups/{group}{uri}"))
        }
        (Some(subscription), _) => Ok(format!("/subscriptions/{subscription}{uri}")),
    }
}

fn segment<'s>(settings: &'s Map<String, Value>, name: &str) -> Result<Option<&'s str>> {
    let Some(text) = settings.get(name).and_then(Value::as_str) else { return Ok(None) };
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_.()".contains(letter);
    if text.is_empty() || text.ends_with('.') || !text.chars().all(is_allowed) {
        return Err(Error::new(format!(
            "the target's `{name}` is no name; use letters, digits and - _ . ( ), and no dot at the end"
        )));
    }
    Ok(Some(text))
}
