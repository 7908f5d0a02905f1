//! From a device to a manifest, and from that to another device.

use serde_json::{Value, json};
use trueup_testkit::Lab;

use crate::{INTERFACES, SNMP, SYSTEM, VLANS, lab, manifest, seed, with_example};

fn uris(lab: &Lab, scopes: &[&str]) -> Vec<String> {
    let plan = lab.plan(&lab.import(scopes));
    let resources = plan["resources"].as_array().unwrap().iter();
    let uris = resources.inspect(|it| assert_eq!(it["action"], "none", "{it:#}"));
    uris.map(|it| it["uri"].as_str().unwrap().into()).collect()
}

/// The store without what no import holds.
fn without_secrets(mut store: Value) -> Value {
    const SECRETS: [&str; 4] = ["key-value", "authentication-password", "communities", "community"];
    fn strip(value: &mut Value) {
        if let Some(members) = value.as_object_mut() {
            members.retain(|name, _| !SECRETS.contains(&name.as_str()));
            members.values_mut().for_each(strip);
        }
        value.as_array_mut().into_iter().flatten().for_each(strip);
    }
    strip(&mut store);
    store
}

#[test]
fn the_example_is_imported_whole_and_rebuilds_the_device() {
    let source = with_example();
    let text = source.import(&[]);
    for unwanted in ["example-", "$8$", " state:", "members", "admin", "port: 53"] {
        assert!(!text.contains(unwanted), "`{unwanted}` is in {text}");
    }
    assert!(uris(&source, &[]).contains(&format!("{INTERFACES}/interface=1.0")));
    let copy = lab(&[]);
    copy.converge(&text);
    assert_eq!(without_secrets(copy.sim.store()), without_secrets(source.sim.store()));
}

#[test]
fn a_new_devices_ports_and_settings_are_watched_but_not_its_factory_entries() {
    for faults in [&[][..], &["velos-controller"], &["velos-partition", "empty-descriptions"]] {
        let uris = uris(&lab(faults), &[]);
        let has = |part: &str| uris.iter().any(|uri| uri.contains(part));
        assert!(has("system/config") && has("ntp/config") && has("interface="), "{uris:?}");
        assert!(!has("user=") && !has("role=") && !has("image=") && !has("slot="), "{uris:?}");
    }
}

#[test]
fn a_scope_is_a_container_a_list_or_any_one_place() {
    let lab = with_example();
    let vlans = [100, 110, 120].map(|id| format!("{VLANS}/vlan={id}"));
    assert_eq!(uris(&lab, &[VLANS]), vlans);
    assert_eq!(uris(&lab, &["/restconf/data/vlans/vlan"]), vlans);
    let dns = ["config", "servers"].map(|part| format!("{SYSTEM}/dns/{part}"));
    assert_eq!(uris(&lab, &[&format!("{SYSTEM}/dns")]), dns);
    for uri in [&vlans[1], &format!("{}/config", vlans[1]), &format!("{INTERFACES}/interface=3.0")]
    {
        assert_eq!(uris(&lab, &[uri]), std::slice::from_ref(uri));
    }
}

#[test]
fn logins_and_logging_survive_the_trip() {
    let source = lab(&[]);
    let server = json!({"address": "192.0.2.1", "tacacs": {"config": {"port": 4949}}});
    let group = json!({"name": "g", "config": {"type": "TACACS"}, "servers": {"server": [server]}});
    let selector = json!({"facility": "LOCAL0", "severity": "ERROR"});
    let remote = json!({"host": "192.0.2.2", "selectors": {"selector": [selector]}});
    let system = json!({
        "aaa": {
            "server-groups": {"server-group": [group]},
            "authentication": {
                "config": {"authentication-method": ["TACACS_ALL", "LOCAL"]},
                "users": {"user": [{"username": "ops", "config": {"role": "operator"}}]},
                "roles": {"role": [{"rolename": "operator", "config": {"remote-gid": 7}}]},
            },
        },
        "logging": {
            "remote-servers": {"remote-server": [remote]},
            "host-logs": {"config": {"remote-forwarding": {"include-standby": [null]}}},
        },
        "clock": {"config": {"timezone-name": "Europe/Oslo"}},
    });
    seed(&source, "PATCH", SYSTEM, json!({"system": system}));
    let text = source.import(&[]);
    assert!(!text.contains("last-change"), "{text}");
    let copy = lab(&[]);
    copy.converge(&text);
    assert_eq!(copy.sim.store(), source.sim.store());
}

#[test]
fn an_edited_import_keeps_the_secrets_that_it_lacks() {
    let lab = with_example();
    let before = lab.sim.store().to_string();
    let text = lab.import(&[&format!("{SYSTEM}/ntp"), SNMP]);
    lab.converge(&text.replace("SHA256", "SHA512").replace("162", "163"));
    let after = lab.sim.store().to_string();
    assert_ne!(after, before);
    assert_eq!(
        after.replace("SHA512", "SHA256").replace("163", "162"),
        before.replace("163", "162")
    );
}

#[test]
fn a_controller_is_rebuilt_with_its_partition_and_slot() {
    let [source, copy] = [(); 2].map(|()| lab(&["velos-controller"]));
    let partition = json!({"name": "blue", "config": {"enabled": true, "iso-version": "1.8.0-1"}});
    source.converge(&manifest(json!([
        {"uri": "/data/f5-system-partition:partitions/partition=blue", "config": {"partition": partition}},
        {"uri": "/data/f5-system-slot:slots/slot=2", "config": {"slot": {"slot-num": 2, "partition": "blue"}}},
    ])));
    copy.converge(&source.import(&[]));
    assert_eq!(copy.sim.store(), source.sim.store());
}
