//! An apply and its undo leave the device as it was.

use serde_json::{Value, json};
use trueup_testkit::Lab;

use crate::{
    EXAMPLE, INTERFACES, SYSTEM, VLANS, add_example_files, lab, manifest, tree, with_example,
};

#[track_caller]
fn assert_undone(lab: &Lab, text: &str) {
    let before = tree(lab);
    let undo = lab.apply_with_undo(text);
    assert_ne!(tree(lab), before, "nothing was written: {text}");
    lab.converge(&undo);
    assert_eq!(tree(lab), before, "{undo}");
}

fn patch(uri: String, config: Value) -> Value {
    json!({"uri": uri, "method": "PATCH", "config": config})
}

#[test]
fn the_example_but_for_the_community_whose_name_is_a_secret() {
    let lab = lab(&[]);
    add_example_files(&lab);
    let before = tree(&lab);
    let undo = lab.apply_with_undo(EXAMPLE);
    assert!(undo.contains("community[(secret)] cannot be named, so it stays"), "{undo}");
    lab.converge(&undo);
    let communities = format!("{SYSTEM}/f5-system-snmp:snmp/communities");
    lab.converge(&manifest(json!([{"uri": communities, "state": "absent"}])));
    assert_eq!(tree(&lab), before, "{undo}");
}

#[test]
fn updates_by_kind() {
    let text = "
resources:
  - {kind: vlan, params: {id: 110, name: outside}}
  - {kind: lag, params: {name: uplink, description: Moved, trunk_vlans: [100, 110]}}
  - {kind: dns, params: {servers: ['2001:db8::53', 192.0.2.54, 192.0.2.55]}}
  - {kind: ntp, params: {authentication: false, servers: [{address: ntp1.example.net}]}}
  - {kind: tenant, params: {name: edge, vlans: [110], cryptos: enabled}}
  - {kind: tenant, params: {name: spare, image: BIGIP-15.1.10-0.0.6.ALL-F5OS.qcow2.zip.bundle}}
";
    assert_undone(&with_example(), text);
}

#[test]
fn a_resize() {
    let text = "
resources:
  - {kind: tenant, params: {name: edge, vcpus: 2, memory_mb: 7680}, options: {allow_outage: true}}
";
    assert_undone(&with_example(), text);
}

#[test]
fn updates_by_put() {
    let dns = json!({"config": {"search": ["example.org"]}, "host-entries": {"host-entry": [{"hostname": "a"}]}});
    let system = json!({"hostname": "f5os.example.net", "motd-banner": "Hello\nthere"});
    let text = manifest(json!([
        {"uri": format!("{VLANS}/vlan=110"), "config": {"vlan": [{"vlan-id": 110}]}},
        {"uri": format!("{SYSTEM}/dns"), "config": {"dns": dns}},
        {"uri": format!("{SYSTEM}/config"), "config": {"config": system}},
    ]));
    assert_undone(&with_example(), &text);
}

#[test]
fn what_a_patch_adds() {
    let lab = with_example();
    let trunks = json!({"switched-vlan": {"config": {"trunk-vlans": [100]}}});
    let port = json!({"name": "3.0", "config": {"description": "new"}, "ethernet": trunks});
    let logs = json!({"remote-forwarding": {"enabled": true, "include-standby": [null]}});
    let servers = json!({"server": [{"address": "2001:DB8:0::99"}]});
    let methods = |names: &[&str]| {
        let config = json!({"config": {"authentication-method": names}});
        patch(format!("{SYSTEM}/aaa/authentication/config"), config)
    };
    lab.converge(&manifest(json!([methods(&["LOCAL"])])));
    let resources = [
        patch(VLANS.into(), json!({"vlans": {"vlan": [{"vlan-id": 7}]}})),
        patch(format!("{INTERFACES}/interface=3.0"), json!({"interface": port})),
        patch(format!("{INTERFACES}/interface=uplink/aggregation"), json!({"aggregation": trunks})),
        patch(format!("{SYSTEM}/logging/host-logs/config"), json!({"config": logs})),
        patch(format!("{SYSTEM}/dns/config"), json!({"config": {"search": ["Example.ORG"]}})),
        patch(format!("{SYSTEM}/dns/servers"), json!({"servers": servers})),
        methods(&["LOCAL", "TACACS_ALL"]),
    ];
    for resource in resources.iter() {
        assert_undone(&lab, &manifest(json!([resource])));
    }
}

#[test]
fn deletes() {
    let text = "
resources:
  - {kind: vlan, params: {id: 110}, state: absent}
  - {kind: tenant, params: {name: edge}, state: absent}
  - {kind: lag, params: {name: uplink}, state: absent}
  - {kind: lacp, params: {lag: uplink}, state: absent}
  - {kind: lag_member, params: {port: '1.0', lag: uplink}, state: absent}
  - {kind: lag_member, params: {port: '2.0', lag: uplink}, state: absent}
  - {kind: dns, params: {}, state: absent}
";
    assert_undone(&with_example(), text);
}
