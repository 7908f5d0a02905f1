//! Types with only a quirk or two: groups, SQL servers and Redis caches.

use serde_json::{Value, json};

use super::{Kind, Location, TRACKED};
use crate::azure::draft::Draft;
use crate::azure::error::{Outcome, Refusal};
use crate::azure::operations::Form;
use crate::azure::tree;

pub(super) const KINDS: &[Kind] = &[
    Kind { name: "Microsoft.Resources/resourceGroups", delete: Form::Location, ..TRACKED },
    Kind {
        name: "Microsoft.Sql/servers",
        create: Form::BothHeaders,
        update: Form::BothHeaders,
        delete: Form::BothHeaders,
        reports_state: false,
        fixed: &["properties/administratorLogin", "properties/version"],
        enums: &[("properties/publicNetworkAccess", "Enabled Disabled SecuredByPerimeter")],
        rewrite: rewrite_sql_server,
        ..TRACKED
    },
    Kind {
        name: "Microsoft.Cache/Redis",
        create: Form::Resource,
        delete: Form::Location,
        location: Location::Display,
        fixed: &["zones", "properties/subnetId", "properties/staticIP"],
        rewrite: |draft| draft.defaults(&json!({"enableNonSslPort": false})),
        present: |view, _, _| tree::each(view, "properties/redisConfiguration", &mut mask_keys),
        ..TRACKED
    },
];

fn rewrite_sql_server(draft: &mut Draft) -> Outcome {
    let has_password = !draft.text("properties/administratorLoginPassword").is_empty();
    if !has_password && draft.body["properties"]["administrators"].is_null() {
        let message = "Give administratorLoginPassword, or administrators.";
        return Err(Refusal::new(400, "InvalidParameterValue", message));
    }
    draft.set("kind", "v12.0");
    draft.set("properties/state", "Ready");
    draft.set("properties/fullyQualifiedDomainName", format!("{}.sql.example", draft.id.name));
    draft.defaults(&json!({
        "version": "12.0", "minimalTlsVersion": "1.2", "publicNetworkAccess": "Enabled",
        "privateEndpointConnections": [],
    }))
}

/// Hides the key in each connection string. A mask that is sent back is stored like any text.
fn mask_keys(settings: &mut Value) {
    for value in settings.as_object_mut().into_iter().flat_map(|members| members.values_mut()) {
        let Some(text) = value.as_str() else { continue };
        let parts = text.split(';').map(|part| match part.starts_with("AccountKey=") {
            true => "AccountKey=[key hidden]",
            false => part,
        });
        *value = parts.collect::<Vec<_>>().join(";").into();
    }
}
