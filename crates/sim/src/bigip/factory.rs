//! The objects that a new device has.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::json;

use super::failure::Outcome;
use super::store::{Name, Object, Store};
use super::write::Device;
use super::{kinds, plain};

struct Factory {
    device: Device,
    /// The objects that only `recorded.json` knows of.
    recorded_keys: HashSet<String>,
}

static FACTORY: LazyLock<Factory> = LazyLock::new(|| {
    let mut device = Device::default();
    if let Err(failure) = populate(&mut device) {
        unreachable!("a factory object is invalid: {}", failure.message);
    }
    let keys =
        |store: &Store| -> HashSet<_> { store.all().map(|object| object.key.clone()).collect() };
    let curated: HashSet<_> =
        device.store.all().filter(|it| !it.kind.plain).map(|it| it.key.clone()).collect();
    plain::add_stock(&mut device.store);
    device.store.commit();
    device.factory_keys = keys(&device.store);
    Factory { recorded_keys: &device.factory_keys - &curated, device }
});

pub(super) fn device() -> Device {
    FACTORY.device.clone()
}

/// Whether it is one of the hundreds of recorded factory objects, and unchanged.
pub(super) fn is_as_recorded(object: &Object) -> bool {
    let is_same = |shipped: &Object| {
        shipped.generation == object.generation || shipped.fields == object.fields
    };
    FACTORY.recorded_keys.contains(&object.key)
        && FACTORY.device.store.get(&object.key).is_some_and(is_same)
}

fn populate(device: &mut Device) -> Outcome<()> {
    device.create_implied("auth/partition", &json!({"name": "Common"}))?;
    for kind in kinds::all() {
        if kind.singleton {
            let (key, fields) = (kind.path.into(), kind.schema.defaults.clone());
            let name = Name::default();
            device.store.put(Object { key, fields, ..Object::blank(kind, name) });
        } else if let Some(stock) = kind.stock.filter(|stock| *stock != "clientssl" && !kind.plain)
        {
            device.create_implied(kind.path, &json!({"name": stock}))?;
        }
    }
    for module in ["ltm", "gtm", "afm", "apm", "asm", "avr", "ilx", "pem"] {
        device.create_implied("sys/provision", &json!({"name": module, "level": "nominal"}))?;
    }
    for port in ["1.1", "1.2", "1.3", "1.4"] {
        device.create_implied("net/interface", &json!({"name": port, "enabled": true}))?;
    }
    for (name, value) in [
        ("setup.run", "true"),
        ("ui.advisory.enabled", "false"),
        ("ui.advisory.color", "green"),
        ("ui.advisory.text", "Notice"),
    ] {
        device.create_implied(
            "sys/db",
            &json!({"name": name, "value": value, "defaultValue": value, "scfConfig": "true"}),
        )?;
    }
    let source = device.uploads.place("factory", b"factory file\n");
    let private = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
    let redirect = "when HTTP_REQUEST {\n    HTTP::redirect https://[HTTP::host][HTTP::uri]\n}";
    let objects = [
        ("sys/folder", json!({"name": "Drafts"})),
        (
            "auth/user",
            json!({"name": "admin", "partitionAccess": [{"name": "all-partitions", "role": "admin"}]}),
        ),
        ("sys/file/ssl-cert", json!({"name": "default.crt", "sourcePath": source})),
        ("sys/file/ssl-cert", json!({"name": "ca-bundle.crt", "sourcePath": source})),
        ("sys/file/ssl-key", json!({"name": "default.key", "sourcePath": source})),
        ("cm/traffic-group", json!({"name": "traffic-group-1"})),
        ("cm/traffic-group", json!({"name": "traffic-group-local-only"})),
        ("cm/device-group", json!({"name": "device_trust_group", "autoSync": "enabled"})),
        ("cm/device-group", json!({"name": "failover-group", "type": "sync-failover"})),
        ("net/route-domain", json!({"name": "0"})),
        ("ltm/monitor/https", json!({"name": "https_443", "destination": "*:443"})),
        (
            "ltm/profile/client-ssl",
            json!({"name": "clientssl", "cert": "default.crt", "key": "default.key"}),
        ),
        ("ltm/profile/tcp", json!({"name": "tcp-lan-optimized"})),
        ("ltm/profile/tcp", json!({"name": "tcp-wan-optimized", "nagle": "enabled"})),
        ("ltm/profile/tcp", json!({"name": "f5-tcp-progressive", "nagle": "auto"})),
        ("ltm/policy-strategy", json!({"name": "all-match"})),
        ("ltm/policy-strategy", json!({"name": "best-match"})),
        ("ltm/policy-strategy", json!({"name": "first-match"})),
        (
            "ltm/data-group/internal",
            json!({"name": "private_net", "type": "ip", "records": private}),
        ),
        ("ltm/rule", json!({"name": "_sys_https_redirect", "apiAnonymous": redirect})),
    ];
    objects.iter().try_for_each(|(kind, body)| device.create_implied(kind, body).map(drop))
}
