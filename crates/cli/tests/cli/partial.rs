//! A plan with an error is not applied, and a write is only ever the one that was approved.

use serde_json::{Value, json};

use crate::Folder;
use crate::world::*;

/// BIG-IP has no such settings, so they cannot be read.
fn unreadable() -> Value {
    json!({"uri": "/mgmt/tm/sys/cluster-of-the-future/one", "config": {"place": "here"}})
}

#[test]
fn a_target_with_an_error_gets_no_write_unless_asked_and_never_a_delete() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let (new, old) = (json!({"uri": pool("new")}), json!({"uri": pool("old")}));
    folder.make([old.clone()]);
    folder.wanting([unreadable(), new.clone(), absent(&old)]);
    let held = folder.run("apply . --yes --undo undo.txt --format json").exits(2);
    assert_eq!(held.outcomes(), [Value::Null, "skipped".into(), "skipped".into()]);
    assert!(!has(&simulator, &new) && !folder.0.path().join("undo.txt").exists());

    folder.run("apply . --yes --keep-going").exits(2);
    assert!(has(&simulator, &new) && has(&simulator, &old));
}

#[test]
fn a_scope_that_cannot_be_listed_holds_its_target_and_with_fail_fast_the_fleet() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let (_other_folder, other) = Folder::with_simulator("bigip");
    let web = json!({"target": "*", "uri": pool("web")});
    let scopes = [json!({"target": "lab", "uri": "/mgmt/tm/auth/partition/Shoop"})];
    folder
        .site(json!({"targets": {"other": other.target()}, "resources": [web], "scopes": scopes}));
    folder.run("apply . --yes --fail-fast").exits(2).says("does not exist");
    assert!(!has(&other, &web));
    folder.run("apply . --yes").exits(2);
    assert!(has(&other, &web) && !has(&simulator, &web));
}

#[test]
fn a_plan_with_an_error_is_not_saved() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    folder.wanting([unreadable(), json!({"uri": pool("new")})]);
    folder.run("plan . --out plan.txt").exits(2).says("not saved");
    assert!(!folder.0.path().join("plan.txt").exists());
}

#[test]
fn no_delete_or_prune_follows_a_failed_write() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let (old, stray) = (widget("g", "old"), widget("g", "stray"));
    folder.make([group("g"), old.clone(), stray.clone()]);
    let scopes = [json!({"uri": group("g")["uri"]})];
    folder.site(json!({"resources": [widget("missing", "new"), absent(&old)], "scopes": scopes}));
    folder.run("apply . --yes --prune --keep-going").exits(2).says("nothing is deleted after");
    assert!(has(&simulator, &old) && has(&simulator, &stray));
}

#[test]
fn a_create_leaves_what_appeared_meanwhile() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.wanting([json!({"uri": pool("web"), "config": {"description": "mine"}})]);
    let theirs =
        || by_hand(&simulator, "POST", POOLS, json!({"name": "web", "description": "theirs"}));
    folder.run_and_at_prompt("apply .", theirs).exits(2).says("it has been created");
    assert_eq!(live(&simulator, &pool("web"))["description"], "theirs");
}

#[test]
fn an_f5os_create_leaves_an_entry_that_appears_just_before_it() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    let (sender, requests) = std::sync::mpsc::channel();
    simulator.intercept(move |held| drop(sender.send(held)));
    let uri = format!("{VLANS}/vlan=7");
    let child = folder.wanting([vlan(7)]).command("apply . --yes").spawn().unwrap();
    let waiter = std::thread::spawn(|| crate::Ran::ended(child));
    while !waiter.is_finished() {
        let Ok(mut held) = requests.recv_timeout(std::time::Duration::from_millis(10)) else {
            continue;
        };
        if held.method() == "PUT" {
            let theirs = json!({"vlan": [{"vlan-id": 7, "config": {"name": "theirs"}}]});
            by_hand(&simulator, "PUT", &format!("/api{uri}"), theirs);
        }
        held.serve();
        held.answer();
    }
    waiter.join().unwrap();
    assert!(live(&simulator, &uri).to_string().contains("theirs"));
}

#[test]
fn a_delete_names_what_goes_with_it_and_stops_for_a_newcomer() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    folder.make([vlan(30)]);
    folder.wanting([json!({"uri": VLANS, "state": "absent"})]);
    let ran = folder.run_and_at_prompt("apply .", || folder.make([vlan(99)])).exits(2);
    ran.says("this also deletes each `vlan` in it: 30").says("[99] has been put in it");
    assert!(!live(&simulator, &format!("{VLANS}/vlan=99")).is_null());
}

#[test]
fn a_delete_in_azure_names_its_children_and_its_data() {
    let (folder, _simulator) = Folder::with_simulator("azure");
    let server =
        in_group("g", "Microsoft.Sql/servers/db", json!({"administrators": {"login": "dba"}}));
    let database = in_group("g", "Microsoft.Sql/servers/db/databases/orders", json!({}));
    folder.make([group("g"), server.clone(), database]);
    let plan = folder.wanting([absent(&server)]).run("plan .").exits(0);
    plan.says("its databases: orders").says("its data");
}

#[test]
fn no_delete_forbids_a_delete_and_the_removal_of_a_member() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let with = |members: Value| json!({"uri": pool("web"), "config": {"members": members}});
    folder.make([with(json!([{"name": "192.0.2.1:80"}]))]);
    let before = simulator.store();
    for resource in [absent(&with(json!([]))), with(json!([]))] {
        folder
            .wanting([resource])
            .run("apply . --yes --no-delete")
            .exits(2)
            .says("--no-delete forbids");
        assert_eq!(simulator.store(), before);
    }
    folder.wanting([with(json!([{"name": "192.0.2.1:80", "ratio": 2}]))]);
    folder.run("apply . --yes --no-delete").exits(0);
}

#[test]
fn a_misspelt_absent_path_is_no_pass() {
    let (folder, _simulator) = Folder::with_simulator("f5os");
    let config = "/data/openconfig-system:system/config";
    folder.make([
        json!({"uri": config, "method": "PATCH", "config": {"config": {"motd-banner": "x"}}}),
    ]);
    for misspelt in [format!("{VLANS}z/vlan=7"), format!("{config}/motd-baner")] {
        folder.wanting([json!({"uri": misspelt, "state": "absent"})]);
        folder.run("plan .").exits(2).says("did you mean");
    }
    folder.wanting([json!({"uri": format!("{config}/login-banner"), "state": "absent"})]);
    folder.run("plan . --exit-code").exits(0);
}

#[test]
fn what_someone_puts_in_a_new_group_is_not_taken_for_the_groups_own() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let wanted = in_group("shop", "Example.Tools/widgets/one", json!({"size": 1}));
    let uri = wanted["uri"].as_str().unwrap().to_owned();
    let (simulator, theirs) = (std::sync::Arc::new(simulator), uri.clone());
    let (other, once) = (std::sync::Arc::downgrade(&simulator), std::sync::Once::new());
    simulator.intercept(move |mut held| {
        held.serve();
        if let Some(other) = other.upgrade().filter(|it| has(it, &group("shop"))) {
            let body = json!({"location": "eastus", "properties": {"size": 2}});
            once.call_once(|| by_hand(&other, "PUT", &theirs, body));
        }
        held.answer();
    });
    folder
        .wanting([group("shop"), wanted])
        .run("apply . --yes")
        .exits(2)
        .says("it has been created");
    assert_eq!(live(&simulator, &uri)["properties"]["size"], 2);
}

#[test]
fn a_create_that_got_no_answer_is_not_taken_for_what_someone_else_then_made() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let simulator = std::sync::Arc::new(simulator);
    folder.make([group("shop")]);
    let wanted = in_group("shop", "Example.Tools/widgets/w", json!({"size": 1}));
    let uri = wanted["uri"].as_str().unwrap().to_owned();
    let (theirs, at) = (std::sync::Arc::downgrade(&simulator), uri.clone());
    let lose_it = move |lost| {
        let body = json!({"location": "eastus", "properties": {"size": 2}});
        by_hand(&theirs.upgrade().unwrap(), "PUT", &at, body);
        drop(lost);
    };
    crate::outcomes::meet(&simulator, crate::outcomes::is_write, lose_it, trueup_sim::Held::pass);
    folder.wanting([wanted]).run("apply . --yes").exits(2).says("it has been created");
    assert_eq!(live(&simulator, &uri)["properties"]["size"], 2);
}
