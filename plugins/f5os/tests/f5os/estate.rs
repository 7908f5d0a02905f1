//! Reading many entries of one list from the container that they share.

use serde_json::{Value, json};
use trueup_testkit::Lab;

use crate::{IMAGE, INTERFACES, VLANS, lab, manifest, seed};

const TENANTS: &str = "/data/f5-tenants:tenants";
const ETHERNET: &str = "openconfig-if-ethernet:ethernet";
const SWITCHED: &str = "openconfig-vlan:switched-vlan";

fn vlan(id: usize) -> Value {
    json!({"vlan-id": id, "config": {"vlan-id": id, "name": format!("v{id}")}})
}

fn wanted_vlan(id: usize) -> Value {
    json!({"uri": format!("{VLANS}/vlan={id}"), "config": {"openconfig-vlan:vlan": [vlan(id)]}})
}

fn with_vlans(count: usize) -> Lab {
    let lab = lab(&[]);
    let vlans: Vec<_> = (1..=count).map(vlan).collect();
    seed(&lab, "PATCH", VLANS, json!({"openconfig-vlan:vlans": {"vlan": vlans}}));
    lab
}

/// The paths that were read since the last call, apart from the login.
fn reads(lab: &Lab) -> Vec<String> {
    let paths = lab.sim.take_exchanges().into_iter().map(|it| it.path.replace("/api", ""));
    paths.filter(|path| !path.ends_with("/aaa")).collect()
}

#[test]
fn many_entries_take_one_read_and_few_their_own() {
    let lab = with_vlans(200);
    let plan = lab.plan(&manifest((1..=201).map(wanted_vlan).collect()));
    assert_eq!([&plan["summary"]["none"], &plan["summary"]["create"]], [200, 1]);
    assert_eq!(reads(&lab), [VLANS]);

    assert_eq!(lab.plan(&manifest((1..=2).map(wanted_vlan).collect()))["summary"]["none"], 2);
    assert!(reads(&lab).iter().all(|path| path.contains("/vlan=")));
}

#[test]
fn a_bulk_read_gives_the_verdicts_of_single_reads() {
    let lab = with_vlans(12);
    let trunk = |vlans: Value| json!({"config": {"trunk-vlans": vlans}});
    let switched = |port: usize| format!("{INTERFACES}/interface={port}.0/{ETHERNET}/{SWITCHED}");
    for (port, vlans) in [(1, json!(["3..5"])), (2, json!([3, 4]))] {
        seed(&lab, "PUT", &switched(port), json!({SWITCHED: trunk(vlans)}));
    }
    let mut resources: Vec<_> = (1..=6).map(wanted_vlan).collect();
    resources[1]["config"]["openconfig-vlan:vlan"][0]["config"]["name"] = "other".into();
    resources.extend([
        json!({"uri": format!("{VLANS}/vlan=7"), "state": "absent"}),
        json!({"uri": format!("{VLANS}/vlan=70"), "state": "absent"}),
        json!({"uri": format!("{VLANS}/vlan=008"), "state": "absent"}),
        json!({"uri": format!("{VLANS}/openconfig-vlan:vlan=9/config"), "config": {"config": vlan(9)["config"]}}),
        json!({"uri": format!("{VLANS}/vlan=10/config/name"), "config": {"name": "ten"}}),
        json!({"uri": format!("{VLANS}/no-such-module:vlan=11"), "state": "absent"}),
    ]);
    for port in 1..=4 {
        let own = format!("{INTERFACES}/interface={port}.0/config");
        resources.extend([
            json!({"uri": switched(port), "config": {SWITCHED: trunk(json!([5, 4, 3]))}}),
            json!({"uri": own, "method": "PATCH", "config": {"config": {"enabled": port > 1}}}),
        ]);
    }
    for (number, state) in ["deployed", "configured"].into_iter().cycle().take(5).enumerate() {
        let (name, address) = (format!("t{number}"), format!("192.0.2.{}", number + 10));
        let config = json!({
            "name": name, "image": IMAGE, "nodes": [1], "running-state": state,
            "mgmt-ip": address, "prefix-length": 24, "gateway": "192.0.2.1",
            "vcpu-cores-per-node": 2, "memory": "7680", "storage": {"size": 80},
        });
        let uri = format!("{TENANTS}/tenant={name}");
        seed(&lab, "PUT", &uri, json!({"f5-tenants:tenant": [{"name": name, "config": config}]}));
        resources.push(
            json!({"uri": format!("{uri}/config/storage"), "config": {"storage": {"size": 90}}}),
        );
    }

    let in_bulk = lab.plan(&manifest(json!(resources)));
    let asked = reads(&lab);
    assert!(asked.len() < 10 && !asked.iter().any(|it| it.contains("tenant=")), "{asked:#?}");
    for action in ["none", "update", "delete", "warnings"] {
        assert!(in_bulk["summary"][action].as_u64() > Some(1), "{action}: {in_bulk:#}");
    }
    for (few, found) in resources.chunks(4).zip(in_bulk["resources"].as_array().unwrap().chunks(4))
    {
        assert_eq!(lab.plan(&manifest(json!(few)))["resources"], json!(found));
    }
    assert!(reads(&lab).iter().all(|path| path.contains('=')));
}

#[test]
fn a_prune_follows_references_through_other_parts_of_the_tree() {
    let lab = with_vlans(2);
    let trunks = json!({"switched-vlan": {"config": {"trunk-vlans": [1]}}});
    let lag = json!({"name": "up", "config": {"type": "ieee8023adLag"}, "aggregation": trunks});
    seed(&lab, "PUT", &format!("{INTERFACES}/interface=up"), json!({"interface": [lag]}));
    let port = format!("{INTERFACES}/interface=1.0/{ETHERNET}/config");
    seed(&lab, "PATCH", &port, json!({"config": {"openconfig-if-aggregate:aggregate-id": "up"}}));

    let report =
        lab.prune(&json!({"resources": [{"uri": port}], "scopes": [{"uri": VLANS}]}).to_string());
    assert_eq!([&report["summary"]["delete"], &report["summary"]["error"]], [1, 0], "{report:#}");
    assert_eq!(report["resources"][1]["uri"], format!("{VLANS}/vlan=2"));
}
