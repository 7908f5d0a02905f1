//! Cosmos DB, which takes throughput in a resource's `options` and keeps it in a child.

use serde_json::{Value, json};
use trueup_sdk::{Error, Notice, Result};

use super::client::Client;
use super::refusal::read_object;
use crate::id::{ResourceUri, is};

const OPTIONS: [&str; 2] = ["throughput", "autoscaleSettings"];

/// Fills in the `options` that are mentioned, and that the reply lacks.
pub(super) fn complete(
    client: &Client,
    uri: &ResourceUri<'_>,
    mentions: &[String],
    body: &mut Vec<u8>,
) -> Result<Option<Notice>> {
    let resource_type = uri.id.resource_type().to_ascii_lowercase();
    if !resource_type.starts_with("microsoft.documentdb/databaseaccounts/") {
        return Ok(None);
    }
    let misshapen = || Error::new("the reply does not have the shape of a Cosmos DB resource");
    let mut resource: Value = serde_json::from_slice(body).map_err(|_| misshapen())?;
    let is_mentioned = |option: &str| {
        let inside = mentions.iter().filter_map(|it| it.strip_prefix("/properties/options/"));
        inside.filter_map(|path| path.split('/').next()).any(|name| is(name, option))
    };
    let is_lacking =
        |it: &&str| is_mentioned(it) && resource["properties"]["options"][*it].is_null();
    let lacking: Vec<_> = OPTIONS.into_iter().filter(is_lacking).collect();
    if lacking.is_empty() {
        return Ok(None);
    }

    let reply = client.get(&uri.url_below("throughputSettings/default"))?;
    // Shared throughput gives 404, and a serverless account 400.
    if matches!(reply.status, 400 | 404) {
        let message = "it has no throughput of its own, and can get one only when it is created";
        return Ok(Some(Notice::new("no-throughput", message)));
    }
    let settings = read_object(&reply)?;
    let properties = resource.get_mut("properties").and_then(Value::as_object_mut);
    let options = properties.ok_or_else(misshapen)?.entry("options").or_insert(Value::Null);
    if !options.is_object() {
        *options = json!({});
    }
    for option in lacking {
        options[option] = live_option(option, &settings["properties"]["resource"]);
    }
    *body = resource.to_string().into_bytes();
    Ok(None)
}

/// The mode that is not in use is zero, so that asking for it is a change.
fn live_option(option: &str, settings: &Value) -> Value {
    match (option, settings["autoscaleSettings"]["maxThroughput"].as_u64()) {
        ("throughput", None) => settings["throughput"].clone(),
        ("throughput", Some(_)) => json!(0),
        (_, most) => json!({"maxThroughput": most.unwrap_or(0)}),
    }
}
