//! Secrets that a read leaves out altogether, and that a PUT built from that read would erase.
//!
//! The schema says where a secret can be. Whether one is there has to be told from its siblings.

use std::collections::HashMap;

use trueup_doc::members::Finder;
use trueup_doc::{self as doc, Node};

use super::text_of;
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
    have: Node<'_>,
    body: Node<'_>,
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
    have: Node<'_>,
    body: Node<'_>,
    path: &str,
    is_merged: bool,
    at_risk: &mut Vec<String>,
) {
    match (have.shape(), body.shape()) {
        (doc::Shape::Object, doc::Shape::Object) => {
            if !is_merged && let Some(secret) = omitted(shape, have, body) {
                at_risk.push(format!("{path}/{}", secret.name));
            }
            let mut live = Finder::new(Some(have));
            for (name, sent) in body.members().filter(|(_, sent)| sent.is_container()) {
                if let Some((field, live)) = shape.field(name).zip(live.exact(name)) {
                    search(field.shape, live, sent, &format!("{path}/{name}"), is_merged, at_risk);
                }
            }
        }
        (doc::Shape::List, doc::Shape::List) => {
            let Some(element) = shape.element().filter(|it| it.fields().next().is_some()) else {
                return;
            };
            let live: HashMap<_, _> = have.elements().map(|it| (label(it), it)).collect();
            for sent in body.elements() {
                if let Some(live) = live.get(label(sent)) {
                    search(
                        element,
                        *live,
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

/// The secret that a live object seems to have, if the one that replaces it gives none.
fn omitted(shape: Shape, live: Node<'_>, sent: Node<'_>) -> Option<Field> {
    let is_flagged =
        SECRET_FLAGS.iter().any(|flag| live.get(flag).is_some_and(|it| is_flag(it, "true")));
    let (mut first, mut is_required) = (None, false);
    for secret in shape.fields().filter(|it| is_secret(it) || is_flagged && it.name == "value") {
        // Of several, such as a key and a token, any one will do.
        if is_set(sent, secret.name) || is_set(live, secret.name) {
            return None;
        }
        is_required |= secret.is_required;
        first = first.or(Some(secret));
    }
    first.filter(|_| (is_required || is_flagged || has_login(live)) && !has_alternative(sent))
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

fn is_flag(value: Node<'_>, spelling: &str) -> bool {
    value.shape() == doc::Shape::Boolean && value.spells(spelling)
}

fn is_filled(value: Node<'_>) -> bool {
    !value.is_blank() && !is_flag(value, "false")
}

fn is_set(object: Node<'_>, name: &str) -> bool {
    object.members().any(|(field, value)| field.eq_ignore_ascii_case(name) && is_filled(value))
}

fn has_login(object: Node<'_>) -> bool {
    object.members().any(|(name, value)| is_filled(value) && ends_with_any(name, &LOGIN_ENDINGS))
}

fn has_alternative(object: Node<'_>) -> bool {
    let stands_in = |name: &str| ALTERNATIVES.iter().any(|it| name.to_lowercase().contains(it));
    object.members().any(|(name, value)| is_filled(value) && stands_in(name))
}

/// What an element is known by: its name, its server, or else its first text.
fn label(element: Node<'_>) -> &str {
    let mut values = element.members().map(|(_, value)| value);
    let first = || values.find(|it| it.shape() == doc::Shape::Text).map(Node::text);
    text_of(element, "name").or(text_of(element, "server")).or_else(first).unwrap_or("*")
}
