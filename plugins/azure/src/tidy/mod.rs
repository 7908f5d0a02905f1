//! A live resource, made into the `config` that a person would write.

use serde_json::{Map, Value};
use trueup_doc::Doc;
use trueup_sdk::{Export, Purpose};

use crate::facts::schema::{self, Shape};
use crate::id::{ResourceId, ResourceUri, is};
use crate::steps::hidden_secrets;
use crate::transport::WEB_APP_TYPES;
use crate::{defaults, facts};

/// What Azure assigns, though the API lets a request hold it.
const ASSIGNED: [(&str, &str); 5] = [
    ("Microsoft.KeyVault/vaults", "/properties/vaultUri"),
    ("Microsoft.Network/publicIPAddresses", "/properties/dnsSettings/fqdn"),
    ("Microsoft.Network/publicIPAddresses", "/properties/ipAddress"),
    ("Microsoft.Web/sites", "/properties/siteConfig/publishingUsername"),
    ("Microsoft.Web/sites/slots", "/properties/siteConfig/publishingUsername"),
];

/// Each login, with the password beside it that no reply shows.
const ADMINISTRATORS: [(&str, &str); 2] = [
    ("/properties/administratorLogin", "/properties/administratorLoginPassword"),
    ("/properties/osProfile/adminUsername", "/properties/osProfile/adminPassword"),
];

pub(crate) fn tidy(export: &mut Export) {
    let Ok(uri) = ResourceUri::parse(&export.location.uri) else { return };
    let config = &mut export.config;
    let live = Doc::from(&*config);
    let mut unmasked = live.clone();
    let hidden = hidden_secrets::withhold(live.root(), &mut unmasked, false);
    if !hidden.is_empty() {
        *config = unmasked.root().to_value();
    }
    export.omitted.extend(hidden.iter().map(|path| format!("Azure hides the value of {path}")));
    export.secrets = hidden;
    if export.is_partial {
        return;
    }

    // The rules keep these on an API version without facts, lest they miss a change.
    for path in export.location.generated_rules.iter().flat_map(|name| facts::read_only(name)) {
        remove(config, &path.replace("[*]", "/*"));
    }
    let resource_type = uri.id.resource_type();
    if facts::versions(&resource_type).is_empty()
        && let Some(body) = schema::exact(&resource_type, uri.api_version)
    {
        remove_read_only(config, body);
    }
    tidy_resource(&uri.id, config, export.purpose);
    if uri.id.is_any_of(&WEB_APP_TYPES) {
        export
            .omitted
            .push("its app settings and connection strings are left out, as secrets".into());
        for list in ["appSettings", "connectionStrings"] {
            export.secrets.push(format!("/properties/siteConfig/{list}"));
        }
    }
    for (login, password) in ADMINISTRATORS {
        if config.pointer(login).is_some() {
            export.omitted.push("Azure does not return its administrator's password".into());
            export.secrets.push(password.into());
        }
    }
    // A vault that uses access policies cannot be created without the list.
    if uri.id.is_any_of(&["Microsoft.KeyVault/vaults"])
        && let Some(properties) = config.get_mut("properties").and_then(Value::as_object_mut)
        && properties.get("enableRbacAuthorization") != Some(&Value::Bool(true))
    {
        properties.entry("accessPolicies").or_insert(Value::Array(Vec::new()));
    }
}

fn tidy_resource(id: &ResourceId<'_>, config: &mut Value, purpose: Purpose) {
    let resource_type = id.resource_type();
    for (_, pointer) in ASSIGNED.iter().filter(|(owner, _)| is(owner, &resource_type)) {
        remove(config, pointer);
    }
    // An object that is to be sent keeps its required fields, unless it can go altogether.
    let is_watched = purpose == Purpose::Watch;
    let known =
        if is_watched { defaults::leaves_of(&resource_type) } else { defaults::of(&resource_type) };
    for (pointer, default) in known {
        if config.pointer(&pointer) == Some(default) {
            remove(config, &pointer);
            remove_emptied(config, &pointer);
        }
    }

    let properties = config.get_mut("properties").and_then(Value::as_object_mut);
    let lists = properties.into_iter().flat_map(Map::values_mut).filter_map(Value::as_array_mut);
    for entry in lists.flatten() {
        // An inline child's id and type follow from its name. A reference has no name.
        let path = entry["id"].as_str().unwrap_or_default().to_owned();
        let Ok(child) = ResourceId::parse(&path) else { continue };
        let is_inside = child.ancestors().last().is_some_and(|parent| parent.key() == id.key());
        if is_inside && entry["name"] == child.name() {
            remove(entry, "/id");
            remove(entry, "/type");
            tidy_resource(&child, entry, purpose);
        }
    }
    if config["properties"].as_object().is_some_and(Map::is_empty) {
        remove(config, "/properties");
    }
}

/// Removes the objects that held nothing but what was at `pointer`.
fn remove_emptied(config: &mut Value, mut pointer: &str) {
    while let Some((holder, _)) = pointer.rsplit_once('/').filter(|(it, _)| !it.is_empty())
        && config.pointer(holder).and_then(Value::as_object).is_some_and(Map::is_empty)
    {
        remove(config, holder);
        pointer = holder;
    }
}

fn remove_read_only(value: &mut Value, shape: Shape) {
    match value {
        Value::Object(members) => members.retain(|name, member| {
            let Some(field) = shape.field(name) else { return true };
            remove_read_only(member, field.shape);
            !field.is_read_only
        }),
        Value::Array(elements) => {
            if let Some(element) = shape.element() {
                for value in elements {
                    remove_read_only(value, element);
                }
            }
        }
        _ => {}
    }
}

/// `*` in the pointer is every member or element.
fn remove(value: &mut Value, pointer: &str) {
    let rest = pointer.strip_prefix('/').unwrap_or(pointer);
    match (value, rest.split_once('/')) {
        (Value::Object(members), None) => drop(members.shift_remove(rest)),
        (Value::Object(members), Some((step, rest))) => {
            let found = members.iter_mut().filter(|(name, _)| step == "*" || *name == step);
            found.for_each(|(_, member)| remove(member, rest));
        }
        (Value::Array(elements), Some(("*", rest))) => {
            for element in elements.iter_mut() {
                remove(element, rest);
            }
        }
        _ => {}
    }
}
