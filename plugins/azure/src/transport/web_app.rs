//! Web apps, whose GET leaves most of `siteConfig` null.

use serde_json::{Map, Value, json};
use trueup_sdk::{Error, HttpRequest, Read, Result};

use super::client::Client;
use super::refusal::read_object;
use crate::id::{ResourceId, ResourceUri, is};

pub(crate) const WEB_APP_TYPES: [&str; 2] = ["Microsoft.Web/sites", "Microsoft.Web/sites/slots"];
const CONFIG_TYPES: [&str; 2] = ["Microsoft.Web/sites/config", "Microsoft.Web/sites/slots/config"];

/// The `config` children that hold secrets. They refuse a GET.
const READ_BY_LISTING: [&str; 7] = [
    "appsettings",
    "authsettings",
    "azurestorageaccounts",
    "backup",
    "connectionstrings",
    "metadata",
    "pushsettings",
];

pub(super) fn is_read_by_listing(id: &ResourceId<'_>) -> bool {
    id.is_any_of(&CONFIG_TYPES) && READ_BY_LISTING.iter().any(|name| is(name, id.name()))
}

/// Fills in the parts of `siteConfig` that are mentioned. The rest stays null, which a write
/// leaves alone. A read that mentions nothing is for an import or an undo file. That, and one
/// that is to be described whole, gets all but the secrets.
pub(super) fn complete(
    client: &Client,
    site: &ResourceUri<'_>,
    read: &Read,
    body: &mut Vec<u8>,
) -> Result<()> {
    let mentions = &read.mentions;
    let mut wanted: Vec<_> =
        mentions.iter().filter_map(|path| path.strip_prefix("/properties/siteConfig/")).collect();
    let mut found = if mentions.is_empty() || read.is_described {
        all_settings(client, site)?
    } else {
        Map::new()
    };
    if read.is_searched {
        wanted.extend(["appSettings", "connectionStrings"]);
    }
    for list in ["appSettings", "connectionStrings", "metadata"] {
        if wanted.extract_if(.., |name| is(name, list)).count() > 0 {
            let path = format!("config/{}/list", list.to_lowercase());
            let entries = properties(client, "POST", &site.url_below(&path))?;
            found.insert(list.into(), entries.into_iter().map(list_entry).collect());
        }
    }
    if !wanted.is_empty() {
        let mut settings = properties(client, "GET", &site.url_below("config/web"))?;
        // The rules take a null for a list that was not read, but this one was.
        for list in ["ipSecurityRestrictions", "scmIpSecurityRestrictions"] {
            if settings.get(list).is_none_or(Value::is_null) {
                settings.insert(list.into(), json!([]));
            }
        }
        let is_wanted = |name: &str| wanted.iter().any(|wanted| is(wanted, name));
        found.extend(settings.into_iter().filter(|(name, _)| is_wanted(name)));
    }
    if !found.is_empty() {
        *body = with_site_config(body, found)
            .ok_or_else(|| Error::new("the reply does not have the shape of a web app"))?;
    }
    Ok(())
}

fn all_settings(client: &Client, site: &ResourceUri<'_>) -> Result<Map<String, Value>> {
    let reply = client.get(&site.url_below("config/web"))?;
    // An app that failed to deploy may have none, and must still be deletable.
    if reply.status == 404 {
        return Ok(Map::new());
    }
    Ok(read_object(&reply)?["properties"].as_object().cloned().unwrap_or_default())
}

fn properties(client: &Client, method: &str, url: &str) -> Result<Map<String, Value>> {
    match read_object(&client.read(&HttpRequest::new(method, url))?)?["properties"].take() {
        Value::Object(properties) => Ok(properties),
        _ => Err(Error::new(format!("the reply to {method} {url} has no `properties`"))),
    }
}

/// `siteConfig` has lists where the children have mappings.
fn list_entry((name, value): (String, Value)) -> Value {
    match value.get("type") {
        Some(kind) => json!({"name": name, "connectionString": value["value"], "type": kind}),
        None => json!({"name": name, "value": value}),
    }
}

fn with_site_config(site: &[u8], settings: Map<String, Value>) -> Option<Vec<u8>> {
    let mut site: Value = serde_json::from_slice(site).ok()?;
    let properties = site.get_mut("properties")?.as_object_mut()?;
    match properties.entry("siteConfig").or_insert(Value::Null) {
        Value::Object(site_config) => site_config.extend(settings),
        unset => *unset = settings.into(),
    }
    Some(site.to_string().into_bytes())
}
