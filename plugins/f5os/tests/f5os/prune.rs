//! What a claimed scope may delete.

use serde_json::json;

use crate::{EXAMPLE, INTERFACES, SNMP, SYSTEM, VLANS, lab, live, seed, with_example};

#[test]
fn strays_go_and_the_example_the_factory_and_communities_stay() {
    let lab = with_example();
    let communities = json!({"communities": {"community": [{"name": "stray-password"}]}});
    seed(&lab, "PATCH", SNMP, json!({"snmp": communities}));
    let before = lab.sim.store();
    seed(&lab, "PUT", &format!("{VLANS}/vlan=7"), json!({"vlan": [{"vlan-id": 7}]}));
    let trunks = json!({"switched-vlan": {"config": {"trunk-vlans": [7]}}});
    let lag = json!({"name": "old", "config": {"type": "ieee8023adLag"}, "aggregation": trunks});
    seed(&lab, "PUT", &format!("{INTERFACES}/interface=old"), json!({"interface": [lag]}));

    let text = format!("{EXAMPLE}\nscopes: [{{uri: /data}}]");
    let plan = lab.plan(&text);
    assert_eq!(plan["unmanaged"].as_array().unwrap().len(), 2, "{:#}", plan["unmanaged"]);
    let report = lab.prune(&text);
    assert_eq!(lab.sim.store(), before, "{report:#}");
    assert!(!json!([plan, report]).to_string().contains("stray-password"));
}

#[test]
fn what_a_patch_names_is_managed_and_the_rest_of_its_list_is_not() {
    let lab = lab(&[]);
    let vlans = [1, 2, 3].map(|id| json!({"vlan-id": id}));
    seed(&lab, "PUT", VLANS, json!({"vlans": {"vlan": vlans}}));
    let config = json!({"vlans": {"vlan": [{"vlan-id": "1"}, {"config": {"vlan-id": 3}}]}});
    let resource = json!({"uri": VLANS, "method": "PATCH", "config": config});
    lab.prune(&json!({"resources": [resource], "scopes": [{"uri": VLANS}]}).to_string());
    let is_there = |id| !live(&lab, &format!("{VLANS}/vlan={id}")).is_null();
    assert_eq!([1, 2, 3].map(is_there), [true, false, true]);
}

#[test]
fn only_added_accounts_are_pruned() {
    let lab = lab(&[]);
    let before = lab.sim.store();
    let users = format!("{SYSTEM}/aaa/authentication/users");
    let user = json!({"username": "ops", "config": {"role": "operator"}});
    seed(&lab, "PATCH", &users, json!({"users": {"user": [user]}}));
    lab.prune(&json!({"resources": [], "scopes": [{"uri": SYSTEM}]}).to_string());
    assert_eq!(lab.sim.store(), before);
}

#[test]
fn a_key_inside_a_managed_resource_comes_first_and_stays_while_in_use() {
    let lab = lab(&[]);
    let ntp = json!({"kind": "ntp", "params": {"servers": [{"address": "a.example", "key": 7}]}});
    let uri = format!("{SYSTEM}/ntp/ntp-keys/ntp-key=7");
    let key = json!({"uri": uri, "config": {"ntp-key": [{"key-id": 7}]}});
    lab.converge(&crate::manifest(json!([ntp, key])));
    let plan = lab.plan(&json!({"resources": [ntp], "scopes": [{"uri": SYSTEM}]}).to_string());
    assert!(plan["unmanaged"].is_null(), "{plan:#}");
}

#[test]
fn a_lag_that_stays_keeps_its_lacp_entry_even_if_it_is_not_managed() {
    let lab = lab(&[]);
    let lag = |name| json!({"kind": "lag", "params": {"name": name, "lag_type": "lacp"}});
    let lacp = |name| json!({"kind": "lacp", "params": {"lag": name, "mode": "active"}});
    lab.converge(&crate::manifest(json!([lag("kept"), lacp("kept"), lag("old"), lacp("old")])));
    let scope = "/data/openconfig-lacp:lacp";
    lab.prune(&json!({"resources": [lag("kept")], "scopes": [{"uri": scope}]}).to_string());
    let is_there = |name| !live(&lab, &format!("{scope}/interfaces/interface={name}")).is_null();
    assert_eq!(["kept", "old"].map(is_there), [true, true]);

    lab.prune(&json!({"resources": [lag("kept")], "scopes": [{"uri": "/data"}]}).to_string());
    assert_eq!(["kept", "old"].map(is_there), [true, false]);
}
