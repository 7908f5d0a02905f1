//! Container apps, whose secrets are read without their values but must be written with them.

use serde_json::json;

use super::{Kind, Location, TRACKED};
use crate::azure::draft::Draft;
use crate::azure::error::{Outcome, Refusal};
use crate::azure::operations::Form;
use crate::azure::tree;

pub(super) const KINDS: &[Kind] = &[Kind {
    name: "Microsoft.App/containerApps",
    create: Form::AsyncOperation,
    update: Form::AsyncOperation,
    delete: Form::Location,
    location: Location::Display,
    has_system_data: true,
    enums: &[
        ("properties/configuration/activeRevisionsMode", "Single Multiple"),
        ("properties/configuration/ingress/transport", "Auto Http Http2 Tcp"),
    ],
    rewrite,
    present: |view, _, _| drop(tree::take(view, "properties/configuration/secrets/*/value")),
    ..TRACKED
}];

fn rewrite(draft: &mut Draft) -> Outcome {
    let secrets = tree::items(&draft.body, "properties/configuration/secrets");
    if let Some(secret) = secrets
        .iter()
        .find(|secret| tree::text(secret, "value").is_empty() && secret["keyVaultUrl"].is_null())
    {
        let message = format!("The secret {} needs a value or a keyVaultUrl.", secret["name"]);
        return Err(Refusal::new(400, "ContainerAppSecretInvalid", message));
    }
    draft.defaults(&json!({
        "configuration": {"activeRevisionsMode": "Single", "registries": null, "dapr": null},
        "template": {"scale": {"minReplicas": null, "maxReplicas": 10, "rules": null}},
    }))?;
    draft.set("properties/latestRevisionName", format!("{}--1", draft.id.name));
    let resources = json!({"resources": {"cpu": 0.5, "memory": "1Gi", "ephemeralStorage": "2Gi"}});
    tree::fill_each(&mut draft.body, "properties/template/containers/*", &resources)
}
