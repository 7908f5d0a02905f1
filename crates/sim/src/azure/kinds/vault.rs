//! Key vaults.

use serde_json::{Value, json};

use super::{Kind, Location, TRACKED};
use crate::azure::draft::Draft;
use crate::azure::error::{Outcome, Refusal};
use crate::azure::operations::Form;
use crate::azure::tree;

const PERMISSIONS: &str = "All Backup Create Decrypt Delete DeleteIssuers Encrypt Get GetIssuers \
    GetRotationPolicy Import List ListIssuers ManageContacts ManageIssuers Purge Recover Release \
    Restore Rotate Set SetIssuers SetRotationPolicy Sign UnwrapKey Update Verify WrapKey";

pub(super) const KINDS: &[Kind] = &[
    Kind {
        name: "Microsoft.KeyVault/vaults",
        create: Form::Resource,
        required: &["properties/tenantId", "properties/sku/name"],
        fixed: &["properties/softDeleteRetentionInDays"],
        has_system_data: true,
        enums: &[
            ("properties/sku/name", "standard premium"),
            ("properties/publicNetworkAccess", "Enabled Disabled"),
            ("properties/networkAcls/bypass", "AzureServices None"),
            ("properties/networkAcls/defaultAction", "Allow Deny"),
            ("properties/accessPolicies/*/permissions/keys/*", PERMISSIONS),
            ("properties/accessPolicies/*/permissions/secrets/*", PERMISSIONS),
            ("properties/accessPolicies/*/permissions/certificates/*", PERMISSIONS),
        ],
        rewrite,
        ..TRACKED
    },
    Kind {
        name: "Microsoft.KeyVault/vaults/secrets",
        location: Location::Optional,
        reports_state: false,
        hidden: &["properties/value"],
        ..TRACKED
    },
];

fn rewrite(draft: &mut Draft) -> Outcome {
    for path in ["properties/enableSoftDelete", "properties/enablePurgeProtection"] {
        if tree::get(draft.old, path) == true {
            if tree::get(&draft.body, path) == false {
                return Err(Refusal::unchangeable(path));
            }
            draft.set(path, true);
        }
    }
    draft.defaults(&json!({
        "sku": {"family": "A"}, "accessPolicies": [], "enabledForDeployment": false,
        "enableSoftDelete": true, "softDeleteRetentionInDays": 90,
        "enableRbacAuthorization": false, "publicNetworkAccess": "Enabled",
    }))?;
    tree::fill(&mut draft.body, &json!({"tags": {}}))?;
    draft.set("properties/vaultUri", format!("https://{}.vault.example/", draft.id.name));

    let permissions = "properties/accessPolicies/*/permissions";
    for list in ["keys", "secrets", "certificates"] {
        tree::fill_each(&mut draft.body, permissions, &json!({list: []}))?;
        draft.sort(&format!("{permissions}/{list}"), "");
    }
    draft.sort("properties/accessPolicies", "objectId");
    settle_firewall(&mut draft.body)
}

/// A single address gains `/32`, and a firewall that is all defaults is not kept.
fn settle_firewall(body: &mut Value) -> Outcome {
    const FIREWALL: &str = "properties/networkAcls";
    let open = json!({
        "bypass": "AzureServices", "defaultAction": "Allow", "ipRules": [], "virtualNetworkRules": [],
    });
    tree::fill_each(body, FIREWALL, &open)?;
    tree::each(body, &format!("{FIREWALL}/ipRules/*/value"), &mut |range| {
        if let Some(address) = range.as_str().filter(|text| !text.contains('/')) {
            *range = format!("{address}/32").into();
        }
    });
    tree::each(body, &format!("{FIREWALL}/virtualNetworkRules/*/id"), &mut |id| {
        *id = id.as_str().unwrap_or_default().to_lowercase().into();
    });
    if *tree::get(body, FIREWALL) == open {
        tree::take(body, FIREWALL);
    }
    Ok(())
}
