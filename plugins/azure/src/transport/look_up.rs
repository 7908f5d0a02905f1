//! The live values that a template asks for, each as `METHOD URL` and perhaps a JSON body.

use serde_json::Value;
use trueup_sdk::{Error, HttpRequest, Result};

use super::client::Client;
use super::refusal::{Refusal, read_object};
use crate::id::{encode, is};

/// Shorter text is met everywhere by chance. The template's own use of it is hidden all the same.
const SHORTEST_HIDDEN: usize = 8;
/// What a listing says about its secrets.
const DESCRIPTIVE_NAMES: [&str; 7] =
    ["id", "name", "type", "location", "keyName", "permissions", "creationTime"];
const SECRET_ENDINGS: [&str; 5] = ["key", "password", "secret", "token", "connectionstring"];

pub(super) fn look_up(client: &Client, request: &str) -> Result<Value> {
    let mut parts = request.splitn(3, ' ');
    let (method, url) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let path = url.split('?').next().unwrap_or_default();
    // Planning never writes, and Azure names each POST that only reads `list...`.
    let is_listing =
        method == "POST" && path.rsplit('/').next().is_some_and(|it| it.starts_with("list"));
    let is_plain =
        path.starts_with('/') && !path[1..].split('/').any(|it| matches!(it, "" | "." | ".."));
    if !is_plain || method != "GET" && !is_listing {
        return Err(Error::new(format!("the template reads {path}, which is not a resource's id")));
    }
    let mut request = HttpRequest::new(method, &encode(url));
    if let Some(body) = parts.next() {
        request = request.body("application/json", body);
    }
    let reply = client.read(&request)?;
    if Refusal::means_absent(&reply) {
        return Err(Error::new(format!("the template reads {path}, which does not exist")));
    }
    let answer = read_object(&reply)
        .map_err(|error| Error::new(format!("the template cannot read {path}: {error}")))?;
    hide(client, "", &answer, is_listing);
    Ok(answer)
}

fn hide(client: &Client, name: &str, value: &Value, is_listing: bool) {
    match value {
        Value::Array(elements) => elements.iter().for_each(|it| hide(client, name, it, is_listing)),
        Value::Object(members) => {
            members.iter().for_each(|(name, it)| hide(client, name, it, is_listing));
        }
        Value::String(text) if text.len() >= SHORTEST_HIDDEN => {
            let is_secret = if is_listing {
                !DESCRIPTIVE_NAMES.iter().any(|it| is(it, name))
            } else {
                SECRET_ENDINGS.iter().any(|it| name.to_lowercase().ends_with(it))
            };
            if is_secret {
                client.host.hide(text);
            }
        }
        _ => {}
    }
}
