//! A resource group with a network, its subnets, security groups and storage accounts.

use fastrand::Rng;
use serde_json::{Value, json};
use trueup_sim::Simulator;

use super::{
    Count, FAMILY, Family, Purpose, Vendor, nested, one_of, some_elements, with_some, word,
};
use crate::world::Item;

/// A URI that goes on from the resource group's.
macro_rules! in_group {
    ($($rest:literal),*) => {
        concat!("/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/group10", $($rest),*)
    };
}

pub(super) const VENDOR: Vendor = Vendor {
    name: "azure",
    families: &[
        Family {
            uri: in_group!("?api-version=2022-09-01"),
            stem: "group",
            config: |rng, _, _| tagged(rng, json!({})),
            count: Count::Anchor,
            ..TAGGED
        },
        Family { stem: "main", count: Count::Anchor, scope: None, ..SECURITY_GROUPS },
        Family {
            uri: in_group!(
                "/providers/Microsoft.Network/virtualNetworks/{}",
                "?api-version=2024-05-01"
            ),
            stem: "network",
            config: |rng, _, _| {
                tagged(rng, json!({"addressSpace": {"addressPrefixes": ["10.0.0.0/8"]}}))
            },
            count: Count::Anchor,
            has_etag: true,
            ..TAGGED
        },
        SECURITY_GROUPS,
        Family {
            uri: in_group!(
                "/providers/Microsoft.Network/virtualNetworks/network10/subnets/{}",
                "?api-version=2024-05-01"
            ),
            stem: "subnet",
            config: subnet,
            has_etag: true,
            ..FAMILY
        },
        Family {
            uri: in_group!(
                "/providers/Microsoft.Storage/storageAccounts/{}",
                "?api-version=2023-05-01"
            ),
            stem: "storage",
            config: storage_account,
            scope: Some(in_group!("/providers/Microsoft.Storage/storageAccounts")),
            ..TAGGED
        },
        Family {
            uri: "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/{}?api-version=2022-09-01",
            stem: "spare",
            config: |rng, _, _| tagged(rng, json!({})),
            count: Count::Rare,
            ..TAGGED
        },
        Family {
            uri: "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/spare10\
                  /providers/Microsoft.Storage/storageAccounts/{}?api-version=2023-05-01",
            stem: "theirs",
            config: storage_account,
            count: Count::Inside,
            ..FAMILY
        },
    ],
    prepare,
    tree: |store| nested(store, |it| (it == "securityrules").then_some("properties/securityRules")),
    root: |uri| uri.split('?').take(1).map(str::to_lowercase).collect(),
    declare: |_, config| json!({"config": config}),
    put,
    spellings: |item| item.uri.split('?').take(1).map(str::to_uppercase).collect(),
    mention,
    device_group: None,
    live_value: None,
    api_root: "",
    purpose: |request| match request.method() {
        "PUT" | "PATCH" | "DELETE" => Purpose::Write,
        _ => Purpose::Other,
    },
    needs_saving: false,
    throttles: &["retryable", "another-operation", "throttle"],
    quirks: &[
        "expired-token",
        "forbidden",
        "policy-denied",
        "server-error",
        "unavailable",
        "gateway-timeout",
        "poll-error",
        "timeout-after-write",
        "poll-location",
        "poll-resource",
        "stale-etag",
        "small-pages",
    ],
    starting: &["unavailable"],
};

const TAGGED: Family = Family { removable: Some(("/tags/old", "/tags/old")), ..FAMILY };

const SECURITY_GROUPS: Family = Family {
    uri: in_group!(
        "/providers/Microsoft.Network/networkSecurityGroups/{}",
        "?api-version=2024-05-01"
    ),
    stem: "filter",
    config: security_group,
    scope: Some(in_group!("/providers/Microsoft.Network/networkSecurityGroups")),
    has_etag: true,
    ..TAGGED
};

fn tagged(rng: &mut Rng, properties: Value) -> Value {
    let perhaps = json!({"env": word(rng), "owner": word(rng), "old": word(rng)});
    let mut config = json!({"location": "westeurope", "tags": with_some(rng, json!({}), perhaps)});
    if properties != json!({}) {
        config["properties"] = properties;
    }
    config
}

fn security_group(rng: &mut Rng, _: &str, _: usize) -> Value {
    let rules = some_elements(rng, |rng, number| {
        let always = json!({
            "priority": 100 * number,
            "access": one_of(rng, &["Allow", "Deny"]),
            "direction": "Inbound",
            "protocol": "Tcp",
            "sourceAddressPrefix": "*",
            "sourcePortRange": "*",
            "destinationAddressPrefix": "*",
            "destinationPortRange": "443",
        });
        let perhaps = json!({"description": word(rng)});
        json!({"name": format!("rule{number}"), "properties": with_some(rng, always, perhaps)})
    });
    let properties = with_some(rng, json!({}), json!({"securityRules": rules}));
    tagged(rng, properties)
}

fn subnet(rng: &mut Rng, _: &str, number: usize) -> Value {
    let always = json!({"addressPrefix": format!("10.{number}.{}.0/24", rng.u8(..2))});
    let perhaps = json!({
        "networkSecurityGroup": {"id": in_group!("/providers/Microsoft.Network/networkSecurityGroups/main10")},
        "privateEndpointNetworkPolicies": one_of(rng, &["Enabled", "Disabled"]),
    });
    json!({"properties": with_some(rng, always, perhaps)})
}

fn storage_account(rng: &mut Rng, _: &str, _: usize) -> Value {
    let perhaps = json!({"accessTier": one_of(rng, &["Hot", "Cool"])});
    let properties = with_some(rng, json!({}), perhaps);
    let mut config = tagged(rng, properties);
    merge(&mut config, &json!({"kind": "StorageV2", "sku": {"name": "Standard_LRS"}}));
    config
}

/// Logs in at the simulator's own token endpoint, so that there is a token to expire.
fn prepare(sim: &Simulator, target: &mut Value) {
    target["client_secret"] = target["token"].take();
    target["authority"] = target["url"].clone();
    merge(target, &json!({"tenant_id": "tenant", "client_id": "client"}));
    sim.set_fault("no-rate-limit").expect("a known fault");
}

fn put(sim: &Simulator, item: &Item, config: &Value) {
    let (status, live) = sim.console("GET", &item.uri, None);
    let mut body = if status == 200 { live } else { json!({}) };
    merge(&mut body, config);
    sim.console("PUT", &item.uri, Some(&body));
}

fn mention(sim: &Simulator, item: &Item) {
    let group = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/others";
    let located = json!({"location": "westeurope"});
    sim.console("PUT", &format!("{group}?api-version=2022-09-01"), Some(&located));
    let uri =
        format!("{group}/providers/Example.Tools/jobs/uses-{}?api-version=2024-01-01", item.name);
    let endpoint = format!("https://{}.example.net/", item.name);
    sim.console(
        "PUT",
        &uri,
        Some(&json!({"location": "westeurope", "properties": {"endpoint": endpoint}})),
    );
}

fn merge(into: &mut Value, from: &Value) {
    match from.as_object().filter(|_| into.is_object()) {
        Some(members) => members.iter().for_each(|(name, value)| merge(&mut into[name], value)),
        None => *into = from.clone(),
    }
}
