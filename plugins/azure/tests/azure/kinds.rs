//! Each kind through create, replan, drift, repair and delete, and the shipped example.

use serde_json::{Value, json};
use trueup_azure::Azure;
use trueup_testkit::Lab;

use crate::support::*;

/// `expected` is what the simulator must hold at some pointers. The first of them drifts.
#[track_caller]
fn cycle(lab: &Lab, kind: &str, mut params: Value, path: &str, expected: Value, drift: Value) {
    params["subscription"] = SUBSCRIPTION.into();
    let text = manifest([json!({"kind": kind, "params": params})]);
    let expected = expected.as_object().unwrap();
    let live = || lab.sim.console("GET", &uri(path), None).1;
    let check = || {
        let live = live();
        expected.iter().for_each(|(at, value)| assert_eq!(live.pointer(at), Some(value), "{at}"));
    };
    assert_eq!(first(&lab.converge(&text))["action"], "create");
    check();

    let mut drifted = live();
    *drifted.pointer_mut(expected.keys().next().unwrap()).unwrap() = drift;
    put(lab, path, &drifted);
    let repaired = lab.converge(&text);
    assert_eq!(first(&repaired)["changes"].as_array().unwrap().len(), 1, "{repaired:#}");
    check();

    lab.remove(&text);
    assert_eq!(stored(lab, path), Value::Null);
}

#[test]
fn resource_group() {
    let params = json!({"name": "lab", "location": "West Europe", "tags": {"env": "prod"}});
    let expected = json!({"/tags/env": "prod", "/location": "westeurope"});
    cycle(&Lab::start::<Azure>(), "resource_group", params, "", expected, json!("Prod"));
}

#[test]
fn virtual_network() {
    let params = json!({
        "resource_group": "lab", "name": "net", "location": "West Europe",
        "address_prefixes": "10.0.0.0/16", "dns_servers": ["10.0.0.5", "10.0.0.4"],
        "subnets": [
            {"name": "web", "address_prefix": "10.0.1.0/24"},
            {"name": "app", "address_prefix": "10.0.2.0/24"},
        ],
    });
    let expected = json!({
        "/properties/subnets/0/properties/addressPrefix": "10.0.2.0/24",
        "/properties/dhcpOptions/dnsServers": ["10.0.0.5", "10.0.0.4"],
    });
    cycle(&lab(), "virtual_network", params, NETWORK, expected, json!("10.0.9.0/24"));
}

#[test]
fn subnet() {
    let (lab, guard) = (lab(), "Network/networkSecurityGroups/guard");
    put(&lab, NETWORK, &network());
    put(&lab, guard, &located(json!({})));
    let params = json!({
        "resource_group": "lab", "virtual_network": "net", "name": "web",
        "address_prefix": "10.0.1.0/24", "network_security_group": id(guard).to_lowercase(),
        "delegations": [{"name": "apps", "service": "Microsoft.Web/serverFarms"}],
    });
    let expected = json!({
        "/properties/networkSecurityGroup": {"id": id(guard)},
        "/properties/delegations/0/properties/serviceName": "Microsoft.Web/serverFarms",
    });
    cycle(&lab, "subnet", params, &format!("{NETWORK}/subnets/web"), expected, Value::Null);
}

#[test]
fn network_security_group() {
    let params = json!({
        "resource_group": "lab", "name": "guard", "location": "West Europe",
        "rules": [{
            "name": "web", "priority": 100, "direction": "inbound", "access": "deny",
            "protocol": "tcp", "source": "*", "source_port": "*", "destination": "*",
            "destination_ports": [80, 443],
        }],
    });
    let expected = json!({
        "/properties/securityRules/0/properties/access": "Deny",
        "/properties/securityRules/0/properties/priority": 100,
    });
    let path = "Network/networkSecurityGroups/guard";
    cycle(&lab(), "network_security_group", params, path, expected, json!("Allow"));
}

#[test]
fn storage_account() {
    let params = json!({
        "resource_group": "lab", "name": "files", "location": "West Europe",
        "kind": "StorageV2", "sku": "standard_lrs", "access_tier": "cool", "https_only": "yes",
        "firewall": {"default_action": "deny", "addresses": ["203.0.113.7", "198.51.100.0/24"]},
    });
    let expected = json!({
        "/properties/accessTier": "Cool",
        "/properties/networkAcls/defaultAction": "Deny",
        "/sku/name": "Standard_LRS",
    });
    let path = "Storage/storageAccounts/files";
    cycle(&lab(), "storage_account", params, path, expected, json!("Hot"));
}

#[test]
fn an_empty_list_of_addresses_clears_the_firewall() {
    let (lab, path) = (lab(), "Storage/storageAccounts/files");
    let account = |addresses: Value| {
        let params = json!({
            "subscription": SUBSCRIPTION, "resource_group": "lab", "name": "files",
            "location": "westeurope", "kind": "StorageV2", "sku": "Standard_LRS",
            "firewall": {"addresses": addresses},
        });
        lab.converge(&manifest([json!({"kind": "storage_account", "params": params})]));
        stored(&lab, path)["properties"]["networkAcls"]["ipRules"].take()
    };
    assert_eq!(account(json!(["203.0.113.7"]))[0]["value"], "203.0.113.7");
    assert_eq!(account(json!([])), json!([]));
}

#[test]
fn the_example_is_applied_and_removed_in_one_run_each_under_throttling() {
    let example = include_str!("../../../../examples/azure.yaml");
    let lab = Lab::start::<Azure>();
    lab.use_real_time();
    lab.sim.set_fault("small-buckets").unwrap();
    lab.sim.set_fault("throttle=3").unwrap();
    assert_eq!(lab.converge(example)["summary"]["create"], 7);
    // The security group's rule is stored as a resource too.
    assert_eq!(lab.sim.store().as_object().unwrap().len(), 8);
    assert!(statuses(&lab, "GET").contains(&429));

    assert_eq!(lab.remove(example)["summary"]["delete"], 7);
    assert_eq!(lab.sim.store(), json!({}));
}
