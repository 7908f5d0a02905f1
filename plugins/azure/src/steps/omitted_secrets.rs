//! Secrets that a read leaves out altogether, and that a PUT built from that read would erase.
//!
//! The schema says where a secret can be. Whether one is there has to be told from its siblings.

use serde_json::{Map, Value};

use crate::facts::schema::{Field, Shape};
use crate::id::ResourceId;

/// How the name of a secret ends, where the schema does not mark it.
const SECRET_ENDINGS: [&str; 14] = [
    "accesskey",
    "accountkey",
    "apikey",
    "connectionstring",
    "passphrase",
    "password",
    "privatekey",
    "sastoken",
    "secret",
    "secretkey",
    "sharedkey",
    "storagekey",
    "token",
    "workspacekey",
];
/// How the name of a field ends that says whom a secret beside it is for.
const LOGIN_ENDINGS: [&str; 9] = [
    "accountname",
    "appid",
    "clientid",
    "login",
    "logname",
    "tokenname",
    "user",
    "username",
    "workspaceid",
];
/// The flags that say that a value beside them is a secret.
const SECRET_FLAGS: [&str; 3] = ["secret", "isSecret", "isEncrypted"];
/// What the name of a field holds that stands in for a secret beside it.
const ALTERNATIVES: [&str; 6] =
    ["identity", "keyvault", "secretref", "settingname", "secretname", "reference"];

/// The types, with their children, whose providers keep a secret that a PUT leaves out. Their own
/// clients update by a GET and a PUT.
const KEEP_WHAT_IS_OMITTED: [&str; 12] = [
    "microsoft.cache/",
    "microsoft.compute/virtualmachines",
    "microsoft.compute/virtualmachinescalesets",
    "microsoft.containerservice/managedclusters",
    "microsoft.dbformariadb/servers",
    "microsoft.dbformysql/",
    "microsoft.dbforpostgresql/",
    "microsoft.network/applicationgateways",
    "microsoft.sql/managedinstances",
    "microsoft.sql/servers",
    "microsoft.synapse/workspaces",
    "microsoft.web/sites",
];

/// The paths of the secrets that `body` would drop. `is_merged` says that only a list in it
/// replaces what is there.
pub(super) fn find(
    id: &ResourceId<'_>,
    schema: Shape,
    have: &Value,
    body: &Value,
    is_merged: bool,
) -> Vec<String> {
    let resource_type = id.resource_type().to_lowercase();
    let mut at_risk = Vec::new();
    if !KEEP_WHAT_IS_OMITTED.iter().any(|start| resource_type.starts_with(start)) {
        search(schema, have, body, "", is_merged, &mut at_risk);
    }
    at_risk
}

fn search(
    shape: Shape,
    have: &Value,
    body: &Value,
    path: &str,
    is_merged: bool,
    at_risk: &mut Vec<String>,
) {
    match (have, body) {
        (Value::Object(live), Value::Object(sent)) => {
            let is_flagged =
                SECRET_FLAGS.iter().any(|flag| live.get(*flag) == Some(&Value::Bool(true)));
            let mut secrets = shape
                .fields()
                .filter(|it| is_secret(it) || is_flagged && it.name == "value")
                .peekable();
            // Of several, such as a key and a token, any one will do.
            let first = secrets.peek().copied();
            let mut is_required = false;
            let is_given = secrets.any(|it| {
                is_required |= it.is_required;
                is_set(sent, it.name) || is_set(live, it.name)
            });
            if let Some(first) = first
                && !is_merged
                && !is_given
                && (is_required || is_flagged || has_login(live))
                && !has_alternative(sent)
            {
                at_risk.push(format!("{path}/{}", first.name));
            }
            for (name, sent) in sent {
                if let Some(field) = shape.field(name) {
                    search(
                        field.shape,
                        &have[name],
                        sent,
                        &format!("{path}/{name}"),
                        is_merged,
                        at_risk,
                    );
                }
            }
        }
        (Value::Array(live), Value::Array(sent)) => {
            let Some(element) = shape.element().filter(|it| it.fields().next().is_some()) else {
                return;
            };
            let live: std::collections::HashMap<_, _> =
                live.iter().map(|it| (label(it), it)).collect();
            for sent in sent {
                if let Some(live) = live.get(&label(sent)) {
                    search(
                        element,
                        live,
                        sent,
                        &format!("{path}[{}]", label(sent)),
                        false,
                        at_risk,
                    );
                }
            }
        }
        _ => {}
    }
}

fn is_secret(field: &Field) -> bool {
    let is_named = field.shape.is_text() && ends_with_any(field.name, &SECRET_ENDINGS);
    !field.is_read_only
        && (field.shape.is_secret() || is_named)
        && !ends_with_any(field.name, &LOGIN_ENDINGS)
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    let name = name.to_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

fn is_filled(value: &Value) -> bool {
    !value.is_null() && value != "" && value != false
}

fn is_set(object: &Map<String, Value>, name: &str) -> bool {
    object.iter().any(|(field, value)| field.eq_ignore_ascii_case(name) && is_filled(value))
}

fn has_login(object: &Map<String, Value>) -> bool {
    object.iter().any(|(name, value)| is_filled(value) && ends_with_any(name, &LOGIN_ENDINGS))
}

fn has_alternative(object: &Map<String, Value>) -> bool {
    let stands_in = |name: &str| ALTERNATIVES.iter().any(|it| name.to_lowercase().contains(it));
    object.iter().any(|(name, value)| is_filled(value) && stands_in(name))
}

/// What an element is known by: its name, its server, or else its first text.
fn label(element: &Value) -> &str {
    let first = || element.as_object()?.values().find_map(Value::as_str);
    element["name"].as_str().or(element["server"].as_str()).or_else(first).unwrap_or("*")
}
