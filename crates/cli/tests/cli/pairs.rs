//! Two BIG-IP units as one target, and the check that users can run.

use serde_json::json;
use trueup_sim::{Options, Simulator};

use crate::Folder;
use crate::world::*;

fn pair() -> (Folder, Simulator) {
    let mut options = Options::default();
    options.pair = true;
    let (folder, first) = (Folder::new(), Simulator::start("bigip", &options).unwrap());
    folder.file("targets.json", json!({"targets": {"lab": first.target()}}).to_string());
    folder.wanting([json!({"uri": pool("web")})]);
    (folder, first)
}

fn pool_writes(unit: &Simulator) -> usize {
    unit.take_exchanges().iter().filter(|it| it.method == "POST" && it.path == POOLS).count()
}

#[test]
fn the_active_unit_is_written_once_and_its_peer_follows() {
    let (folder, first) = pair();
    by_hand(&first, "POST", "/mgmt/tm/sys/failover", json!({"command": "run", "standby": true}));
    folder.run("apply . --yes").exits(0);
    assert_eq!([pool_writes(&first), pool_writes(first.peer().unwrap())], [0, 1]);
    assert!(!live(&first, &pool("web")).is_null());
    folder.run("plan . --exit-code").exits(0);
}

#[test]
fn a_peers_own_changes_are_never_overwritten() {
    let (folder, first) = pair();
    by_hand(first.peer().unwrap(), "POST", POOLS, json!({"name": "theirs"}));
    folder.run("apply . --yes").exits(2).says("sync from it first");
    assert_eq!(pool_writes(&first), 0);
    assert!(!live(first.peer().unwrap(), &pool("theirs")).is_null());
}

#[test]
fn a_failover_during_the_run_is_survived_and_reported() {
    let (folder, first) = pair();
    first.set_fault("failover=1").unwrap();
    folder.run("apply . --yes").exits(0).says("failed over");
    assert!(!live(first.peer().unwrap(), &pool("web")).is_null());
}

#[test]
fn two_targets_that_are_units_of_one_pair_do_not_both_push() {
    let (folder, first) = pair();
    let unit = |at: usize| {
        let mut target = first.target().clone();
        (target["url"], target["device_group"]) =
            (target["url"][at].clone(), "failover-group".into());
        target
    };
    folder.file("targets.json", json!({"targets": {"a": unit(0), "b": unit(1)}}).to_string());
    folder.wanting([json!({"target": "*", "uri": pool("web")})]);
    folder.run("apply . --yes --keep-going").exits(2).says("units of one pair");
    assert_eq!(pool_writes(&first) + pool_writes(first.peer().unwrap()), 0);
}

#[test]
fn a_units_own_setting_is_written_beside_the_pairs_changes() {
    let (folder, first) = pair();
    let mut unit = first.target().clone();
    unit["url"] = unit["url"][1].clone();
    folder.file("unit.json", json!({"targets": {"unit": unit}}).to_string());
    let name = json!({"hostname": "lb2.example.com"});
    folder.wanting([
        json!({"target": "lab", "uri": pool("web")}),
        json!({"target": "unit", "uri": "/mgmt/tm/sys/global-settings", "config": name}),
    ]);
    folder.run("apply . --yes").exits(0);
    folder.run("plan . --exit-code").exits(0);

    folder.wanting([
        json!({"target": "lab", "uri": pool("a")}),
        json!({"target": "unit", "uri": pool("b")}),
    ]);
    folder.run("apply . --yes").exits(2).says("units of one pair");
    assert!(live(first.peer().unwrap(), &pool("b")).is_null());
}

#[test]
fn a_save_that_failed_on_the_peer_is_finished_by_the_next_run() {
    let (folder, first) = pair();
    first.peer().unwrap().set_fault("save-fails=1").unwrap();
    folder.run("apply . --yes").exits(2).says("not saved on");
    folder.run("plan . --exit-code").exits(1).says("did not save");
    folder.run("apply . --yes").exits(0);
    folder.run("plan . --exit-code").exits(0);
}

#[test]
fn a_mistyped_group_is_found_before_any_write() {
    let (folder, first) = pair();
    folder.set(json!({"device_group": "failover-gruop"}));
    folder.run("apply . --yes").exits(2).says("did you mean `failover-group`");
    assert_eq!(pool_writes(&first), 0);
}

#[test]
fn a_check_only_reads_unless_asked_and_leaves_nothing_behind() {
    for plugin in ["bigip", "f5os"] {
        let (folder, simulator) = Folder::with_simulator(plugin);
        let before = simulator.store();
        folder.run("check targets.json").exits(0).says("plan clean");
        assert!(
            simulator
                .take_exchanges()
                .iter()
                .all(|it| it.method == "GET" || it.path.contains("/shared/auth"))
        );
        let report = folder.run("check targets.json --write").exits(0).says("\nyes ").out;
        assert!(!report.contains("127.0.0.1"), "{report}");
        assert_eq!(simulator.store(), before);
    }
}
