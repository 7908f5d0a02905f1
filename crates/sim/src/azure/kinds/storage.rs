//! Storage accounts.

use serde_json::json;

use super::{Kind, TRACKED};
use crate::azure::draft::Draft;
use crate::azure::error::{Outcome, Refusal};
use crate::azure::operations::Form;
use crate::azure::tree;

pub(super) const KINDS: &[Kind] = &[Kind {
    name: "Microsoft.Storage/storageAccounts",
    create: Form::Location,
    required: &["sku/name", "kind"],
    fixed: &[
        "properties/isHnsEnabled",
        "properties/isNfsV3Enabled",
        "properties/dnsEndpointType",
        "properties/encryption/requireInfrastructureEncryption",
        "properties/encryption/services/blob/keyType",
        "properties/encryption/services/file/keyType",
    ],
    kept: &[
        "properties/accessTier",
        "properties/allowBlobPublicAccess",
        "properties/allowSharedKeyAccess",
        "properties/minimumTlsVersion",
        "properties/networkAcls/bypass",
        "properties/networkAcls/defaultAction",
        "properties/networkAcls/ipRules",
        "properties/networkAcls/virtualNetworkRules",
        "properties/supportsHttpsTrafficOnly",
    ],
    has_system_data: true,
    enums: &[
        ("kind", "Storage StorageV2 BlobStorage FileStorage BlockBlobStorage"),
        (
            "sku/name",
            "Standard_LRS Standard_GRS Standard_RAGRS Standard_ZRS Standard_GZRS Standard_RAGZRS \
             Premium_LRS Premium_ZRS",
        ),
        ("properties/accessTier", "Hot Cool Cold Premium"),
        ("properties/minimumTlsVersion", "TLS1_0 TLS1_1 TLS1_2 TLS1_3"),
        ("properties/publicNetworkAccess", "Enabled Disabled SecuredByPerimeter"),
        ("properties/networkAcls/defaultAction", "Allow Deny"),
    ],
    rewrite,
    ..TRACKED
}];

fn rewrite(draft: &mut Draft) -> Outcome {
    let name = &draft.id.name;
    let plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    if !plain || !(3..=24).contains(&name.len()) {
        let message = "An account name has 3 to 24 lower-case letters and digits.";
        return Err(Refusal::new(400, "AccountNameInvalid", message));
    }
    check_conversion(draft)?;
    let encrypted = json!({"enabled": true, "keyType": "Account"});
    draft.defaults(&json!({
        "accessTier": "Hot", "supportsHttpsTrafficOnly": true, "minimumTlsVersion": "TLS1_0",
        "allowBlobPublicAccess": false, "isHnsEnabled": false, "isNfsV3Enabled": false,
        "networkAcls": {
            "bypass": "AzureServices", "defaultAction": "Allow",
            "ipRules": [], "virtualNetworkRules": [],
        },
        "encryption": {
            "keySource": "Microsoft.Storage", "services": {"blob": encrypted, "file": encrypted},
        },
    }))?;
    tree::fill(&mut draft.body, &json!({"tags": {}}))?;
    settle_firewall(draft)?;

    let tier = if draft.text("sku/name").starts_with("Premium") { "Premium" } else { "Standard" };
    draft.set("sku/tier", tier);
    draft.set("properties/primaryLocation", draft.body["location"].clone());
    draft.set("properties/statusOfPrimary", "available");
    draft.set("properties/creationTime", "2024-01-01T00:00:00.0000000Z");
    for service in ["blob", "file", "queue", "table"] {
        let endpoint = format!("https://{}.{service}.storage.example/", draft.id.name);
        draft.set(&format!("properties/primaryEndpoints/{service}"), endpoint);
    }
    Ok(())
}

fn check_conversion(draft: &Draft) -> Outcome {
    let class = |sku: &str| (sku.starts_with("Premium"), sku.ends_with("ZRS"));
    if draft.changes("sku/name")
        && class(draft.text("sku/name")) != class(tree::text(draft.old, "sku/name"))
    {
        return Err(Refusal::unchangeable("sku/name"));
    }
    let upgrade = draft.old["kind"] == "Storage" && draft.body["kind"] == "StorageV2";
    if draft.changes("kind") && !upgrade {
        return Err(Refusal::unchangeable("kind"));
    }
    Ok(())
}

fn settle_firewall(draft: &mut Draft) -> Outcome {
    const RULES: &str = "properties/networkAcls/ipRules";
    const BYPASS: &str = "properties/networkAcls/bypass";
    let mut ranges = tree::items(&draft.body, RULES).iter().map(|rule| tree::text(rule, "value"));
    if ranges.any(|range| range.ends_with("/31") || range.ends_with("/32")) {
        let message = "Write single addresses in place of a /31 or /32 range.";
        return Err(Refusal::new(400, "InvalidValuesForRequestParameters", message));
    }
    tree::fill_each(&mut draft.body, &format!("{RULES}/*"), &json!({"action": "Allow"}))?;
    draft.sort(RULES, "value");

    let sent: Vec<_> = draft.text(BYPASS).split(',').map(str::trim).collect();
    let known = ["None", "Logging", "Metrics", "AzureServices"].into_iter();
    let flags: Vec<_> = known.filter(|f| sent.iter().any(|s| s.eq_ignore_ascii_case(f))).collect();
    if flags.len() != sent.len() {
        return Err(Refusal::bad_content("'bypass' has an unknown or repeated flag."));
    }
    draft.set(BYPASS, flags.join(", "));
    Ok(())
}
