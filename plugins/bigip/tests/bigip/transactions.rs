//! Transactions, and the save and sync that follow them.

use serde_json::Value;
use trueup_host::Options;

use crate::{POOL, TWO_POOLS, assert_fails, count, lab, lab_with, listed, live, sent};

const OPEN: &str = "POST /mgmt/tm/transaction";

#[test]
fn an_expired_transaction_is_made_again() {
    let lab = lab_with("transaction-expired=1");
    lab.converge(TWO_POOLS);
    assert_eq!(count(&sent(&lab), OPEN), 2);
}

#[test]
fn an_asynchronous_commit_is_followed_to_its_end() {
    let lab = lab_with("transaction-async");
    let applied = lab.apply(&TWO_POOLS.replace("name: b", "name: b, monitor: nope"));
    assert_fails(&applied, "in one transaction with /mgmt/tm/ltm/pool/~Common~b");
    assert_eq!(live(&lab, "ltm/pool/~Common~a"), Value::Null);
    lab.converge(TWO_POOLS);
}

#[test]
fn a_very_large_apply_is_split() {
    let pools: Vec<_> = (0..501).map(|at| format!("{{uri: /mgmt/tm/ltm/pool/p{at}}}")).collect();
    let lab = lab();
    let manifest = format!("resources: [{}]", pools.join(","));
    let notes = lab.plan(&manifest)["notes"].to_string();
    assert!(notes.contains("a transaction of 500 from pool"), "{notes}");
    let applied = lab.apply(&manifest);
    assert_eq!(applied["summary"]["create"], 501);
    assert_eq!(count(&sent(&lab), "POST /mgmt/tm/ltm/pool"), 501);
}

#[test]
fn what_cannot_go_in_a_transaction_is_marked_and_sent_alone() {
    let lab = lab();
    let manifest = "resources:
      - {uri: /mgmt/tm/sys/provision/fps, config: {level: nominal}}
      - {uri: /mgmt/tm/ltm/pool/web}";
    assert_eq!(listed(&lab.converge(manifest), "warnings", "code"), ["outside-transaction"]);
    assert_eq!(count(&sent(&lab), OPEN), 0);
}

#[test]
fn validating_asks_the_device_and_changes_nothing() {
    let lab = lab();
    let factory = lab.sim.store();
    for (monitor, is_refused) in [("http", false), ("nope", true)] {
        let manifest = lab.manifest(&POOL.replace("http", monitor));
        let mut plan = manifest.plan(Options::default());
        plan.validate();
        assert_eq!(plan.report().has_errors(), is_refused);
        assert_eq!(lab.sim.store(), factory);
    }
}

#[test]
fn only_a_change_is_saved_and_synced() {
    let lab = lab();
    lab.set("device_group", "failover-group");
    for times in [1, 0] {
        lab.converge(TWO_POOLS);
        let requests = sent(&lab);
        assert_eq!(count(&requests, "POST /mgmt/tm/sys/config"), times);
        assert_eq!(count(&requests, "POST /mgmt/tm/cm"), times);
    }
}

#[test]
fn a_failed_save_or_sync_is_reported() {
    for (fault, words) in [
        ("save-fails", "live but not saved"),
        ("sync-pending", "gave up waiting for the sync"),
        ("sync-disconnected", "Disconnected"),
    ] {
        let lab = lab_with(fault);
        lab.set("device_group", "failover-group");
        let applied = lab.apply(POOL);
        assert!(applied.to_string().contains(words), "{applied:#}");
    }
}

#[test]
fn a_device_group_cannot_carry_more_arguments() {
    let lab = lab();
    lab.set("device_group", "failover-group force-full-load-push");
    assert_fails(&lab.plan(POOL), "device_group");
}

#[test]
fn a_monitor_is_swapped_and_deleted_in_one_run() {
    let lab = lab();
    lab.converge("resources: [{uri: /mgmt/tm/ltm/monitor/tcp/old}, {uri: /mgmt/tm/ltm/pool/web, config: {monitor: old}}]");
    lab.converge("resources: [{uri: /mgmt/tm/ltm/monitor/tcp/old, state: absent}, {uri: /mgmt/tm/ltm/pool/web, config: {monitor: tcp}}]");
}

#[test]
fn a_release_that_might_commit_is_not_asked_to_validate() {
    let lab = lab_with("release-11");
    let manifest = lab.manifest(TWO_POOLS);
    manifest.plan(Options::default()).validate();
    assert_eq!(live(&lab, "ltm/pool/~Common~a"), Value::Null);
}
