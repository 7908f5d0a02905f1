//! Which pairs of resources are refused for managing one value.

use serde_json::{Value, json};

use crate::{SYSTEM, VLANS, lab, manifest};

fn overlap(one: Value, other: Value) -> bool {
    let mistakes = lab(&[]).mistakes(&manifest(json!([one, other])));
    assert!(mistakes.is_empty() || mistakes.contains("is also managed"), "{mistakes}");
    !mistakes.is_empty()
}

fn vlans(method: &str) -> Value {
    let vlan = json!({"vlan-id": 10, "config": {"vlan-id": 10, "name": "a"}});
    json!({"uri": VLANS, "method": method, "config": {"vlans": {"vlan": [vlan]}}})
}

fn vlan(id: u16) -> Value {
    json!({"kind": "vlan", "params": {"id": id, "name": "b"}})
}

#[test]
fn a_put_manages_everything_below_it_and_a_patch_what_it_says() {
    assert!(overlap(vlans("PUT"), vlan(20)));
    assert!(overlap(vlans("PATCH"), vlan(10)));
    assert!(!overlap(vlans("PATCH"), vlan(20)));
}

#[test]
fn one_clash_is_found_among_a_thousand_patches_of_one_list() {
    let patch = |id: usize, leaf: &str| {
        let vlan = json!({"vlan-id": id, "config": {"vlan-id": id, leaf: "a"}});
        json!({"uri": VLANS, "method": "PATCH", "config": {"vlans": {"vlan": [vlan]}}})
    };
    let mistakes_with = |last: Value| {
        let resources = (1..=1000).map(|id| patch(id, "name")).chain([last]);
        lab(&[]).mistakes(&manifest(resources.collect()))
    };
    assert_eq!(mistakes_with(patch(7, "description")), "");
    let mistakes = mistakes_with(patch(7, "name"));
    assert_eq!(mistakes.matches("is also managed").count(), 1, "{mistakes}");
    assert!(mistakes.contains("vlan[7]/config/name"), "{mistakes}");
    assert!(mistakes_with(vlans("PUT")).contains("is also managed"));
}

#[test]
fn an_absent_entry_clashes_only_with_a_mention() {
    let absent = |id: u16| json!({"uri": format!("/api{VLANS}/vlan={id}"), "state": "absent"});
    assert!(overlap(vlans("PATCH"), absent(10)));
    assert!(!overlap(vlans("PUT"), absent(20)));
}

#[test]
fn a_kind_manages_the_lists_that_it_is_given() {
    let uri = format!("{SYSTEM}/dns/servers/server=192.0.2.2");
    let server = json!({"uri": uri, "config": {"server": [{"address": "192.0.2.2"}]}});
    let dns = |params: Value| json!({"kind": "dns", "params": params});
    assert!(overlap(dns(json!({"servers": ["192.0.2.1"]})), server.clone()));
    assert!(!overlap(dns(json!({"search": ["example.net"]})), server));
}

#[test]
fn keys_ignore_leaves_room_for_another_resource() {
    let clock = json!({"clock": {"config": {"timezone-name": "UTC"}}});
    let dns = json!({"kind": "dns", "params": {"search": ["example.net"]}});
    let mut system = json!({"uri": SYSTEM, "config": {"system": clock}});
    assert!(overlap(system.clone(), dns.clone()));
    system["keys_ignore"] = json!(["dns"]);
    assert!(!overlap(system, dns));
}
