//! Web sites, whose GET shows little of their `siteConfig`.

use serde_json::{Value, json};

use super::{Kind, Location, TRACKED};
use crate::azure::draft::Draft;
use crate::azure::error::Outcome;
use crate::azure::tree;

pub(in crate::azure) const SITE_CONFIG: &str = "properties/siteConfig";
/// Null even in `config/web`.
pub(in crate::azure) const SECRET_SETTINGS: [&str; 2] = ["appSettings", "connectionStrings"];
const SHOWN_ON_SITE: [&str; 4] = ["numberOfWorkers", "linuxFxVersion", "alwaysOn", "http20Enabled"];

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "Microsoft.Web/sites",
        location: Location::Display,
        reports_state: false,
        fixed: &["kind", "properties/reserved", "properties/hyperV", "properties/isXenon"],
        enums: &[("properties/siteConfig/ftpsState", "AllAllowed FtpsOnly Disabled")],
        rewrite,
        present: |view, _, _| tree::each(view, SITE_CONFIG, &mut blank_most),
        ..TRACKED
    },
    Kind { name: "Microsoft.Web/serverfarms", location: Location::Display, ..TRACKED },
    Kind {
        name: "Microsoft.Web/sites/privateEndpointConnections",
        location: Location::Absent,
        present: |view, _, _| rest_in_pending(view),
        ..TRACKED
    },
];

/// Even a rejected connection stays so.
fn rest_in_pending(view: &mut Value) {
    if tree::text(view, "properties/privateLinkServiceConnectionState/status") != "Approved" {
        tree::set(view, "properties/provisioningState", "Pending");
    }
}

fn rewrite(draft: &mut Draft) -> Outcome {
    // The configuration is a resource of its own, so a setting that is null or omitted stays.
    draft.defaults(&json!({"siteConfig": {}}))?;
    tree::fill_each(&mut draft.body, SITE_CONFIG, tree::get(draft.old, SITE_CONFIG))?;
    tree::fill(&mut draft.body, &json!({"kind": "app"}))?;
    draft.defaults(&json!({
        "enabled": true, "httpsOnly": false, "clientAffinityEnabled": true,
        "reserved": draft.text("kind").contains("linux"), "hyperV": false, "isXenon": false,
        "siteConfig": {
            "numberOfWorkers": 1, "linuxFxVersion": "", "alwaysOn": false, "http20Enabled": false,
            "minTlsVersion": "1.2", "ftpsState": "FtpsOnly", "netFrameworkVersion": "v4.0",
            "appSettings": [], "connectionStrings": [], "ipSecurityRestrictions": [],
        },
    }))?;
    draft.set("properties/state", "Running");
    draft.set("properties/defaultHostName", format!("{}.sites.example", draft.id.name));
    tree::each(&mut draft.body, "properties/serverFarmId", &mut |id| {
        *id = id.as_str().unwrap_or_default().replace("/serverFarms/", "/serverfarms/").into();
    });
    let restrictions = format!("{SITE_CONFIG}/ipSecurityRestrictions");
    tree::each(&mut draft.body, &restrictions, &mut end_with_catch_all);
    tree::fill_each(&mut draft.body, &format!("{restrictions}/*"), &json!({"action": "Allow"}))
}

/// The server's last rule allows everything while it stands alone, and otherwise denies it.
fn end_with_catch_all(restrictions: &mut Value) {
    let Some(rules) = restrictions.as_array_mut() else { return };
    rules.retain(|rule| rule["priority"] != i32::MAX);
    let action = if rules.is_empty() { "Allow" } else { "Deny" };
    rules.push(json!({
        "ipAddress": "Any", "action": action, "priority": i32::MAX,
        "name": format!("{action} all"), "description": format!("{action} all access"),
    }));
}

fn blank_most(config: &mut Value) {
    for (name, value) in config.as_object_mut().into_iter().flatten() {
        if !SHOWN_ON_SITE.contains(&name.as_str()) {
            *value = Value::Null;
        }
    }
}
