//! What is sent, and what survives it.

use serde_json::{Value, json};

use crate::{SNMP, SYSTEM, VLANS, lab, live, manifest, seed, writes};

fn snmp_user(name: &str) -> Value {
    json!({"name": name, "config": {"name": name, "authentication-protocol": "sha"}})
}

fn with_password(mut user: Value) -> Value {
    user["config"]["authentication-password"] = "never-read-back".into();
    user
}

#[test]
fn patch_creates_an_entry_by_put_and_fills_an_empty_container_by_patch() {
    let lab = lab(&["patch-absent-400"]);
    let vlan = |id: u16| json!({"vlan": [{"vlan-id": id}]});
    lab.converge(&manifest(
        json!([{"uri": VLANS, "method": "PATCH", "config": {"vlans": vlan(1)}}]),
    ));
    let uri = format!("{VLANS}/vlan=2");
    lab.converge(&manifest(json!([{"uri": uri, "method": "PATCH", "config": vlan(2)}])));
    assert_eq!(writes(&lab), ["PATCH 204", "PUT 201"]);
}

#[test]
fn keys_are_written_first_and_in_order() {
    let lab = lab(&["keys-first"]);
    let keys = json!({"severity": "ERROR", "facility": "LOCAL0"});
    let selector = json!({"config": keys, "severity": "ERROR", "facility": "LOCAL0"});
    let server = json!({"selectors": {"selector": [selector]}, "host": "192.0.2.1"});
    let uri = format!("{SYSTEM}/logging/remote-servers/remote-server=192.0.2.1");
    lab.converge(&manifest(json!([{"uri": uri, "config": {"remote-server": server}}])));
    assert_eq!(live(&lab, &uri)[0]["selectors"]["selector"][0]["severity"], "ERROR");
}

#[test]
fn a_put_removes_what_its_plan_shows_and_spares_unreadable_passwords() {
    let lab = lab(&[]);
    let users = ["kept", "gone"].map(|name| with_password(snmp_user(name)));
    let communities = json!({"community": [{"name": "one"}, {"name": "two"}]});
    let before = json!({"users": {"user": users}, "communities": communities});
    seed(&lab, "PUT", SNMP, json!({"snmp": before}));

    let after = json!({
        "users": {"user": [snmp_user("kept")]},
        "communities": {"community": [{"name": "two", "config": {"name": "two"}}]},
    });
    let report = lab.converge(&manifest(json!([{"uri": SNMP, "config": {"snmp": after}}])));
    assert_eq!(report["resources"][0]["changes"].as_array().unwrap().len(), 2, "{report:#}");
    assert_eq!(lab.sim.store().to_string().matches("authentication-password").count(), 1);
    assert_eq!(live(&lab, &format!("{SNMP}/users/user=gone")), Value::Null);
    assert_eq!(live(&lab, &format!("{SNMP}/communities/community=one")), Value::Null);
}

#[test]
fn remove_under_patch_takes_only_what_it_names() {
    let lab = lab(&["merge-moves-items"]);
    let uri = format!("{SYSTEM}/dns");
    let servers = json!({"server": [{"address": "192.0.2.2"}, {"address": "192.0.2.1"}]});
    let dns = json!({"dns": {"config": {"search": ["c", "b", "a"]}, "servers": servers}});
    seed(&lab, "PUT", &uri, dns);
    let mut expected = live(&lab, &uri);
    let remove = ["/dns/config/search[b]"];
    lab.converge(&manifest(json!([{"uri": uri, "method": "PATCH", "remove": remove}])));
    expected["config"]["search"] = json!(["c", "a"]);
    assert_eq!(live(&lab, &uri), expected);
}

#[test]
fn a_merge_does_not_move_what_is_there() {
    for faults in [&[][..], &["merge-moves-items"]] {
        let lab = lab(faults);
        let uri = format!("{SYSTEM}/dns/config");
        seed(&lab, "PUT", &uri, json!({"config": {"search": ["a", "b"]}}));
        let config = json!({"config": {"search": ["a", "c"]}});
        lab.converge(&manifest(json!([{"uri": uri, "method": "PATCH", "config": config}])));
        assert_eq!(live(&lab, &uri)["search"], json!(["a", "b", "c"]));
    }
}

#[test]
fn several_trees_are_patched_at_the_root() {
    let trees = json!({
        "openconfig-vlan:vlans": {"vlan": [{"vlan-id": 5}]},
        "openconfig-system:system": {"config": {"hostname": "edge"}},
    });
    for config in [json!({"ietf-restconf:data": trees}), trees] {
        let lab = lab(&[]);
        lab.converge(&manifest(json!([{"uri": "/data", "method": "PATCH", "config": config}])));
        assert_eq!(writes(&lab), ["PATCH 204"]);
        assert_eq!(live(&lab, &format!("{SYSTEM}/config/hostname")), "edge");
    }
}

#[test]
fn a_secret_is_written_when_it_changes_or_on_request() {
    let lab = lab(&[]);
    let ntp = |value: &str| {
        let params = json!({"keys": [{"id": 1, "type": "sha1", "value": value}]});
        manifest(json!([{"kind": "ntp", "params": params}]))
    };
    lab.converge(&ntp("first-key"));
    let first = lab.sim.store();
    lab.converge(&ntp("second-key"));
    assert_ne!(lab.sim.store(), first);
    writes(&lab);
    lab.converge(&ntp("second-key"));
    assert_eq!(writes(&lab), [""; 0]);
    let report = lab.rotate_secrets(&ntp("second-key"));
    assert_eq!(writes(&lab).len(), 1);
    assert_eq!(crate::warning_codes(&report), [""; 0], "{report:#}");
}

#[test]
fn a_community_stays_hidden_in_a_uri_and_in_a_wrapped_tree() {
    let list = json!({"community": [{"name": "hush"}]});
    let tree = json!({"openconfig-system:system": {"snmp": {"communities": list}}});
    for resource in [
        json!({"uri": format!("{SNMP}/communities/community=hush"), "config": list}),
        json!({"uri": "/data", "method": "PATCH", "config": {"ietf-restconf:data": tree}}),
    ] {
        let report = lab(&[]).converge(&manifest(json!([resource]))).to_string();
        assert!(!report.contains("hush"), "{report}");
    }
}

#[test]
fn a_new_port_group_mode_warns_of_the_reboot() {
    let host = trueup_testkit::host::<trueup_f5os::F5os>();
    let uri = "/data/f5-portgroup:portgroups/portgroup=1/config";
    let have = json!({"config": {"mode": "MODE_100GB"}});
    for (mode, expected) in [("MODE_40GB", json!("outage")), ("MODE_100GB", Value::Null)] {
        let resource = json!({"uri": uri, "config": {"config": {"name": "1", "mode": mode}}});
        let result = trueup_testkit::diff(&host, &resource, &have, true);
        assert_eq!(result["warnings"][0]["code"], expected);
    }
}
