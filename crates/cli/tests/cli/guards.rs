//! What `protect`, `keep`, `--no-delete` and `if_absent` do when they meet a slip or a parent.

use serde_json::{Value, json};

use crate::world::*;
use crate::{Folder, Ran};

const MEMBER: &str = "192.0.2.1:80";

fn web(config: Value) -> Value {
    json!({"uri": pool("web"), "config": config})
}

fn member_uri() -> String {
    format!("{}/members/~Common~{MEMBER}", pool("web"))
}

#[test]
fn a_parent_that_is_emptied_takes_no_protected_child_along() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    folder.make([vlan(10)]);
    let child = json!({"uri": format!("{VLANS}/vlan=10"), "protect": true});
    folder.wanting([json!({"uri": VLANS, "config": {"openconfig-vlan:vlans": {}}}), child.clone()]);
    folder.run("apply . --yes").exits(2).says("is also managed");
    assert!(has(&simulator, &child));

    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([web(json!({"members": [MEMBER]}))]);
    let child = json!({"uri": member_uri(), "state": "existing", "protect": true});
    folder.wanting([json!({"uri": pool("web"), "manage": "all"}), child.clone()]);
    folder.run("apply . --yes").exits(0);
    assert!(has(&simulator, &child));
}

#[test]
fn no_delete_stops_a_whole_list_from_being_removed_or_left_to_a_live_value() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([web(json!({"members": [MEMBER], "description": "old"}))]);
    folder.wanting([json!({"uri": pool("web"), "remove": ["/members"]})]);
    folder.run("apply . --yes --no-delete").exits(2).says("--no-delete forbids");
    let node = json!({"id": "n", "uri": "/mgmt/tm/ltm/node/n", "config": {"address": "192.0.2.9"}});
    let members = json!({"members": "${{ [live.n.name ~ ':80'] }}"});
    folder.site(json!({"format": 2, "resources": [node, web(members)]}));
    folder.run("apply . --yes --no-delete").exits(2).says("--no-delete forbids");
    assert!(!live(&simulator, &member_uri()).is_null());

    folder.wanting([json!({"uri": pool("web"), "remove": ["/description"]})]);
    folder.run("apply . --yes --no-delete").exits(0);
}

#[test]
fn a_member_that_is_added_at_the_prompt_stops_its_pools_delete() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([web(json!({}))]);
    folder.wanting([absent(&web(json!({})))]);
    let add = || by_hand(&simulator, "POST", &(pool("web") + "/members"), json!({"name": MEMBER}));
    folder.run_and_at_prompt("apply .", add).exits(2).says("has been put in it");
}

#[test]
fn an_empty_variable_empties_no_list() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([web(json!({"members": [MEMBER]}))]);
    let by_kind = json!({"kind": "pool", "params": {"name": "web", "members": "${env:MEMBERS}"}});
    for resource in [by_kind, web(json!({"members": "${env:MEMBERS}"}))] {
        let mut apply = folder.wanting([resource]).command("apply . --yes");
        Ran::of(apply.env("MEMBERS", ""), "").exits(2).says("a variable leaves");
    }
    assert!(!live(&simulator, &member_uri()).is_null());
}

#[test]
fn a_slip_in_a_guard_prunes_nothing() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([json!({"uri": pool("legacy")})]);
    for keep in ["${KEEP}", "$KEEP", "{{ keep }}", "legac[xy]"] {
        folder.site(json!({"scopes": [{"uri": POOLS, "keep": [keep]}]}));
        folder.run("apply . --yes --prune").exits(2).says("cannot match");
    }
    folder.site(json!({"scopes": [{"uri": POOLS, "keep": [".*gac.*"]}]}));
    folder.run("apply . --yes --prune").says("may be meant for it");
    let guard = json!({"kind": "pool", "params": {"name": "legcy"}, "protect": true});
    folder.site(json!({"scopes": [{"uri": POOLS}], "resources": [guard]}));
    folder.run("apply . --yes --prune").says("may be meant for it");
    assert!(!live(&simulator, &pool("legacy")).is_null());
}

#[test]
fn a_drain_is_not_skipped_for_a_member_that_the_same_run_adds() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.make([web(json!({}))]);
    let drain = json!({
        "uri": member_uri(),
        "state": "existing",
        "if_absent": "skip",
        "config": {"session": "user-disabled"},
    });
    folder.wanting([drain.clone()]).run("plan .").exits(0).says("no target of this run has it");
    folder.wanting([web(json!({"members": [MEMBER]})), drain]);
    folder.run("apply . --yes").exits(2).says("would make it without these settings");
    assert!(live(&simulator, &member_uri()).is_null());
}

#[test]
fn one_certificate_does_not_take_the_place_of_several() {
    let folder = Folder::new();
    let entry = |name: &str| json!({"name": name, "cert": format!("/Common/{name}.crt")});
    let uri = "/mgmt/tm/ltm/profile/client-ssl/~Common~web";
    folder.file("want.json", json!({"uri": uri, "config": {"cert": "new.crt"}}).to_string());
    for (entries, status) in [(json!([entry("a")]), 1), (json!([entry("a"), entry("b")]), 2)] {
        let have = json!({"cert": "/Common/a.crt", "certKeyChain": entries});
        folder.file("have.json", have.to_string());
        folder.run("diff want.json have.json --plugin bigip --show-requests").exits(status);
    }
}
