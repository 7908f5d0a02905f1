//! An undo reverses its own apply's writes, and only those.

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::world::*;
use crate::{Folder, Ran};

fn apply(folder: &Folder, resources: impl IntoIterator<Item = Value>) -> Ran {
    folder.wanting(resources).run("apply . --yes --undo undo.txt")
}

fn undo(folder: &Folder) -> Ran {
    folder.run("apply targets.json undo.txt --yes")
}

fn web(config: Value) -> Value {
    json!({"uri": pool("web"), "config": config})
}

fn with_members(hosts: &[u8]) -> Value {
    web(
        json!({"members": Value::from_iter(hosts.iter().map(|it| json!({"name": format!("192.0.2.{it}:80")})))}),
    )
}

fn members(simulator: &Simulator) -> Vec<String> {
    let members = live(simulator, &format!("{}/members", pool("web")));
    let names = members["items"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    let mut names: Vec<_> = names.map(Into::into).collect();
    names.sort();
    names
}

#[test]
fn it_takes_back_single_elements_of_a_list() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([with_members(&[1, 2])]);
    apply(&folder, [with_members(&[1, 3])]).exits(0);
    folder.make([with_members(&[3, 4])]);
    undo(&folder).exits(0);
    assert_eq!(members(&simulator), ["192.0.2.2:80", "192.0.2.4:80"]);
}

#[test]
fn it_takes_back_single_entries_of_a_container() {
    for (method, before) in [("PATCH", None), ("PUT", None), ("PUT", Some(vlan(10)))] {
        let (folder, simulator) = Folder::with_simulator("f5os");
        folder.make(before.clone());
        let entries = [json!({"vlan-id": 30, "config": {"vlan-id": 30}})];
        apply(
            &folder,
            [json!({"uri": VLANS, "method": method, "config": {"vlans": {"vlan": entries}}})],
        )
        .exits(0);
        folder.make([vlan(99)]);
        undo(&folder).exits(0);
        let exists = |id| !live(&simulator, &format!("{VLANS}/vlan={id}")).is_null();
        assert_eq!([10, 30, 99].map(exists), [before.is_some(), false, true], "{method}");
    }
}

#[test]
fn it_stops_where_a_value_has_moved_and_not_for_another_value() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([web(json!({"description": "old"}))]);
    apply(&folder, [web(json!({"description": "new"}))]).exits(0);
    folder.make([web(json!({"description": "theirs", "slowRampTime": 5}))]);
    undo(&folder).exits(2).says("/description has changed since the apply");

    folder.make([web(json!({"description": "new"}))]);
    undo(&folder).exits(0);
    let pool = live(&simulator, &pool("web"));
    assert_eq!([&pool["description"], &pool["slowRampTime"]], [&json!("old"), &json!(5)]);
}

#[test]
fn it_deletes_nothing_that_others_have_put_something_in() {
    let (folder, simulator) = Folder::with_simulator("azure");
    apply(&folder, [group("new"), widget("new", "ours")]).exits(0);
    folder.make([widget("new", "theirs")]);
    undo(&folder).exits(2).says("theirs has been put in it");
    assert!(has(&simulator, &widget("new", "theirs")));

    let (folder, simulator) = Folder::with_simulator("bigip");
    apply(&folder, [web(json!({}))]).exits(0);
    folder.make([with_members(&[1])]);
    undo(&folder).exits(2).says("/members[192.0.2.1:80] has");
    assert_eq!(members(&simulator).len(), 1);
}

#[test]
fn it_is_narrowed_to_the_writes_that_were_made() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let (made, refused) = (group("made"), widget("missing", "refused"));
    apply(&folder, [made.clone(), refused.clone()]).exits(2);
    folder.make([group("missing"), refused.clone()]);
    undo(&folder).exits(0);
    assert!(!has(&simulator, &made) && has(&simulator, &refused));
}

#[test]
fn it_is_not_applied_to_another_device() {
    for (plugin, resource) in [("bigip", web(json!({}))), ("f5os", vlan(7)), ("azure", group("g"))]
    {
        let (folder, _simulator) = Folder::with_simulator(plugin);
        apply(&folder, [resource.clone()]).exits(0);
        let (other_folder, other) = Folder::with_simulator(plugin);
        other_folder.make([resource]);
        let before = other.store();
        other_folder.file("undo.txt", folder.read("undo.txt"));
        undo(&other_folder).exits(2).says("another device");
        assert_eq!(other.store(), before);
    }
}

#[test]
fn it_never_replaces_a_file_that_another_run_made_meanwhile() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.wanting([web(json!({}))]);
    let theirs = || _ = folder.file("undo.txt", "theirs");
    folder.run_and_at_prompt("apply . --undo undo.txt", theirs).exits(2).says("exists already");
    assert!(folder.read("undo.txt") == "theirs" && !has(&simulator, &web(json!({}))));
}

#[test]
fn it_does_not_delete_what_someone_has_set_back_to_a_default() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    apply(&folder, [web(json!({"slowRampTime": 30}))]).exits(0);
    by_hand(&simulator, "PATCH", &pool("web"), json!({"slowRampTime": 10}));
    undo(&folder).exits(2).says("/slowRampTime has changed");
    assert!(has(&simulator, &web(json!({}))));
}

#[test]
fn a_file_that_was_not_narrowed_spares_a_member_that_others_have_added() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([web(json!({"description": "mine"}))]);
    let undoes = json!({
        "action": "create",
        "url": simulator.target()["url"],
        "wanted": {"config": {"description": "mine"}},
    });
    folder.wanting([json!({"uri": pool("web"), "state": "absent", "undoes": undoes})]);
    folder.run("plan . --exit-code").exits(1);
    by_hand(&simulator, "POST", &(pool("web") + "/members"), json!({"name": "192.0.2.7:80"}));
    folder.run("apply . --yes").exits(2).says("has been put in it");
    assert_eq!(members(&simulator).len(), 1);
}
