//! A replacement destroys nothing that the user has not given up.

use serde_json::{Value, json};

use crate::Folder;
use crate::world::*;

fn replacing(mut resource: Value) -> Value {
    resource["replace"] = true.into();
    resource
}

#[test]
fn what_lies_in_a_replaced_resource_stops_it_or_is_replaced_too() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let inside = in_group("shop", "Example.Tools/widgets/one", json!({"size": 3}));
    folder.make([group("shop"), inside]);
    let mut moved = replacing(group("shop"));
    moved["config"]["location"] = "westus".into();
    let (listed, mut protected) = (widget("shop", "one"), replacing(widget("shop", "one")));
    protected["protect"] = true.into();

    folder
        .wanting([moved.clone(), protected])
        .run("apply . --yes")
        .exits(2)
        .says("which has `protect`");
    folder
        .wanting([moved.clone(), listed.clone()])
        .run("apply . --yes")
        .exits(2)
        .says("`replace: true` too");
    let location = || live(&simulator, moved["uri"].as_str().unwrap())["location"].clone();
    assert_eq!(location(), "eastus");

    folder.wanting([moved.clone(), replacing(listed.clone())]).run("apply . --yes").exits(0);
    assert_eq!(location(), "westus");
    assert_eq!(live(&simulator, listed["uri"].as_str().unwrap())["properties"]["size"], 3);
    folder.run("plan . --exit-code").exits(0);
}

#[test]
fn a_secret_that_cannot_be_read_stops_a_replacement_until_it_is_given() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let monitor = |name: &str, config: Value| json!({"uri": format!("/mgmt/tm/ltm/monitor/http/~Common~{name}"), "config": config});
    folder.make([monitor("base", json!({})), monitor("login", json!({"password": "Made-up-7"}))]);
    let mut moved = replacing(monitor("login", json!({"defaultsFrom": "/Common/base"})));
    folder.wanting([moved.clone()]).run("apply . --yes").exits(2).says("would lose /password");
    let now = || live(&simulator, "/mgmt/tm/ltm/monitor/http/~Common~login");
    assert_eq!(now()["defaultsFrom"], "/Common/http");

    moved["config"]["password"] = "Made-up-7".into();
    folder.wanting([moved]).run("apply . --yes").exits(0);
    assert_eq!(now()["defaultsFrom"], "/Common/base");
    assert!(now()["password"].is_string());
}

#[test]
fn a_whole_container_does_not_drop_an_entry_that_is_only_protected() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    folder.make([vlan(10)]);
    let protected = json!({"uri": format!("{VLANS}/vlan=10"), "protect": true});
    let holding = |ids: &[u16]| {
        let entries = Value::from_iter(
            ids.iter().map(|id| json!({"vlan-id": id, "config": {"vlan-id": id}})),
        );
        json!({"uri": VLANS, "config": {"openconfig-vlan:vlans": {"vlan": entries}}})
    };
    for ids in [&[20][..], &[]] {
        folder
            .wanting([holding(ids), protected.clone()])
            .run("apply . --yes")
            .exits(2)
            .says("is also managed");
    }
    folder.wanting([holding(&[10, 20]), protected.clone()]).run("apply . --yes").exits(0);
    assert!(has(&simulator, &protected));
}

#[test]
fn data_is_not_deleted_for_a_value_that_may_turn_out_the_same() {
    let (folder, _simulator) = Folder::with_simulator("azure");
    let mut account = in_group("shop", "Microsoft.Storage/storageAccounts/data", json!({}));
    account["config"]["kind"] = "StorageV2".into();
    account["config"]["sku"] = json!({"name": "Standard_LRS"});
    folder.make([group("shop"), account.clone()]);
    let mut other = group("other");
    other["id"] = "other".into();
    account["config"]["location"] = "${{ live.other.location }}".into();
    folder.site(json!({"format": 2, "resources": [other, replacing(account)]}));
    folder.run("apply . --yes").exits(2).says("may turn out the same");
    folder.run("apply . --yes --only other").exits(0);
    folder.run("plan . --exit-code").exits(0);
}
