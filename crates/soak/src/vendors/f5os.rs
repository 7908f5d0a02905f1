//! VLANs, LAGs, NTP servers and tenants.

use fastrand::Rng;
use serde_json::{Value, json};
use trueup_sim::Simulator;

use super::{Count, FAMILY, Family, Purpose, Vendor, one_of, with_some, word};
use crate::tree::{Reach, Tree, local};
use crate::world::Item;

pub(super) const VENDOR: Vendor = Vendor {
    name: "f5os",
    families: &[
        Family { stem: "9", count: Count::Anchor, scope: None, ..VLANS },
        VLANS,
        Family {
            uri: "/data/openconfig-interfaces:interfaces/interface={}",
            stem: "lag",
            config: lag,
            reach: Reach::Nothing,
            removable: Some(("/interface[*]/config/description", "/config/description")),
            ..FAMILY
        },
        Family {
            uri: "/data/openconfig-system:system/ntp/servers/server={}",
            stem: "192.0.2.",
            config: time_server,
            reach: Reach::Everything,
            scope: Some("/data/openconfig-system:system/ntp/servers"),
            ..FAMILY
        },
        Family {
            uri: "/data/f5-tenants:tenants/tenant={}",
            stem: "tenant",
            config: tenant,
            reach: Reach::Nothing,
            count: Count::Rare,
            interrupted: Some("/config/running-state"),
            ..FAMILY
        },
    ],
    prepare: |_, _| {},
    tree: |store| Tree::of(&without_defaults(store.clone())),
    root: |uri| uri.split(['/', '=']).skip(2).map(|name| local(name).into()).collect(),
    declare,
    put,
    spellings: |item| vec![format!("/restconf{}", item.uri), format!("{}/config", item.uri)],
    mention,
    device_group: None,
    live_value: None,
    api_root: "/api",
    purpose: |request| if request.method() == "GET" { Purpose::Other } else { Purpose::Write },
    needs_saving: false,
    throttles: &["lock-denied", "in-use"],
    quirks: &["listener-restart", "token-expired", "token-replaced", "reply-lost", "tenant-stuck"],
    starting: &["listener-restart"],
};

const VLANS: Family = Family {
    uri: "/data/openconfig-vlan:vlans/vlan={}",
    stem: "1",
    config: vlan,
    reach: Reach::Everything,
    scope: Some("/data/openconfig-vlan:vlans"),
    ..FAMILY
};

/// A write may spell out a default, which changes nothing.
fn without_defaults(mut store: Value) -> Value {
    const INTERFACES: &str = "/openconfig-interfaces:interfaces/interface";
    const SERVERS: &str = "/openconfig-system:system/ntp/servers/server";
    const TENANTS: &str = "/f5-tenants:tenants/tenant";
    let defaults = [
        (INTERFACES, "/config", json!({"enabled": true})),
        (INTERFACES, "/hold-time/config", json!({"up": 0, "down": 0})),
        (
            INTERFACES,
            "/openconfig-if-aggregate:aggregation/config",
            json!({"f5-if-aggregate:distribution-hash": "src-dst-ipport"}),
        ),
        (
            SERVERS,
            "/config",
            json!({"port": 123, "version": 4, "association-type": "SERVER", "iburst": false, "prefer": false}),
        ),
        (
            TENANTS,
            "/config",
            json!({"type": "BIG-IP", "dag-ipv6-prefix-length": 128, "tenant-auth-support": "disabled"}),
        ),
        (TENANTS, "/config/appliance-mode", json!({"enabled": false})),
    ];
    for (list, pointer, defaults) in defaults {
        for entry in store.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(Value::Object(members)) = entry.pointer_mut(pointer) {
                members.retain(|name, value| defaults[name] != *value);
            }
        }
    }
    store
}

fn vlan(rng: &mut Rng, id: &str, _: usize) -> Value {
    let (id, perhaps) = (id.parse::<u16>().ok(), json!({"name": word(rng)}));
    json!({"vlan-id": id, "config": with_some(rng, json!({"vlan-id": id}), perhaps)})
}

fn lag(rng: &mut Rng, name: &str, _: usize) -> Value {
    let perhaps = json!({"description": word(rng)});
    let config =
        with_some(rng, json!({"name": name, "type": "iana-if-type:ieee8023adLag"}), perhaps);
    let always = json!({"config": {"lag-type": one_of(rng, &["LACP", "STATIC"])}});
    let perhaps = json!({"openconfig-vlan:switched-vlan": {"config": {"trunk-vlans": [910]}}});
    let aggregation = with_some(rng, always, perhaps);
    json!({"name": name, "config": config, "openconfig-if-aggregate:aggregation": aggregation})
}

/// No value is a default, which a PUT need not remove.
fn time_server(rng: &mut Rng, address: &str, _: usize) -> Value {
    let perhaps = json!({"iburst": true, "port": rng.u8(124..=125)});
    json!({"address": address, "config": with_some(rng, json!({"address": address}), perhaps)})
}

fn tenant(rng: &mut Rng, name: &str, _: usize) -> Value {
    let config = json!({
        "name": name,
        "image": "BIGIP-17.1.1-0.0.2.ALL-F5OS.qcow2.zip.bundle",
        "memory": one_of(rng, &["7680", "14848"]),
        "running-state": "deployed",
    });
    json!({"name": name, "config": config})
}

/// An entry as a body: a list of one, named after the URI's module and last segment.
fn wrapped(item: &Item, config: &Value) -> Value {
    let module = item.uri.split(['/', ':']).nth(2).unwrap_or_default();
    let list = item.uri.rsplit(['/', '=']).nth(1).unwrap_or_default();
    json!({format!("{module}:{list}"): [config]})
}

fn declare(item: &Item, config: &Value) -> Value {
    let method = if item.family.reach == Reach::Everything { "PUT" } else { "PATCH" };
    let options = json!({"allow_outage": item.family.interrupted.is_some()});
    json!({"method": method, "config": wrapped(item, config), "options": options})
}

fn put(sim: &Simulator, item: &Item, config: &Value) {
    let (uri, body) = (format!("/api{}", item.uri), wrapped(item, config));
    if sim.console("PATCH", &uri, Some(&body)).0 == 404 {
        sim.console("PUT", &uri, Some(&body));
    }
}

fn mention(sim: &Simulator, item: &Item) {
    let name = format!("uses-{}", item.name.replace('.', "-"));
    let description = format!("serves the vlan or server {}", item.name);
    let config =
        json!({"name": name, "type": "iana-if-type:ieee8023adLag", "description": description});
    let body = json!({"openconfig-interfaces:interface": [{"name": name, "config": config}]});
    let uri = format!("/api/data/openconfig-interfaces:interfaces/interface={name}");
    sim.console("PUT", &uri, Some(&body));
}
