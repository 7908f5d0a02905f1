//! The BIG-IP plugin, through its cases and against the simulator.

mod catalogue;
mod estate;
mod example;
mod failures;
mod files;
mod import;
mod lifecycle;
mod login;
mod policies;
mod prune;
mod stand_in;
mod transactions;
mod undo;

use serde_json::Value;
use trueup_bigip::BigIp;
use trueup_testkit::Lab;

const POOL: &str = "resources: [{kind: pool, params: {name: web, monitor: http}}]";
const TWO_POOLS: &str =
    "resources: [{kind: pool, params: {name: a}}, {kind: pool, params: {name: b}}]";

#[test]
fn every_case_gets_its_verdict() {
    trueup_testkit::run_cases::<BigIp>("cases");
}

#[test]
fn the_transport_conforms() {
    let lab = Lab::start::<BigIp>();
    let monitored = TWO_POOLS.replace("params: {", "params: {monitor: tcp, ");
    let list = |manifest: &str| manifest.replace("resources: ", "");
    trueup_testkit::run_lifecycle::<BigIp>(lab.sim.target(), &list(TWO_POOLS), &list(&monitored));
}

#[test]
#[ignore = "needs recorded data"]
fn a_recorded_reply_matches_itself_and_no_altered_copy() {
    let file = trueup_testkit::recorded("bigip-replies.jsonl");
    let host = trueup_testkit::host::<BigIp>();
    for line in std::fs::read_to_string(file).unwrap().lines() {
        let reply: Value = serde_json::from_str(line).unwrap();
        if reply["uri"].is_string() && reply["body"].get("items").is_none() {
            trueup_testkit::check_reply(&host, &reply["uri"], &reply["body"]);
        }
    }
}

fn lab() -> Lab {
    let lab = Lab::start::<BigIp>();
    lab.set("retry_for", 1);
    lab.set("wait_for", 1);
    lab
}

fn lab_with(fault: &str) -> Lab {
    let lab = lab();
    lab.sim.set_fault(fault).unwrap();
    lab
}

/// An object under /mgmt/tm as the device has it; null if it is absent.
fn live(lab: &Lab, path: &str) -> Value {
    match lab.sim.console("GET", &format!("/mgmt/tm/{path}?expandSubcollections=true"), None) {
        (200, body) => body,
        (404, _) => Value::Null,
        other => panic!("{path}: {other:?}"),
    }
}

/// Makes a change as another administrator would.
#[track_caller]
fn by_hand(lab: &Lab, method: &str, path: &str, body: Value) {
    let (status, reply) = lab.sim.console(method, &format!("/mgmt/tm/{path}"), Some(&body));
    assert_eq!(status, 200, "{reply}");
}

/// The requests since the last call, each as its method and path.
fn sent(lab: &Lab) -> Vec<String> {
    lab.sim.take_exchanges().iter().map(|it| format!("{} {}", it.method, it.path)).collect()
}

fn count(requests: &[String], start: &str) -> usize {
    requests.iter().filter(|request| request.starts_with(start)).count()
}

/// One field of each entry in one of the first resource's lists.
fn listed(report: &Value, list: &str, field: &str) -> Vec<String> {
    let entries = report["resources"][0][list].as_array().into_iter().flatten();
    entries.map(|entry| entry[field].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_fails(report: &Value, words: &str) {
    let first = &report["resources"][0];
    assert!(first["action"] == "error" && first.to_string().contains(words), "{report:#}");
}

/// Compares object by object, so that a failure shows only the one that differs.
#[track_caller]
fn assert_store(lab: &Lab, expected: &Value) {
    let store = lab.sim.store();
    for (uri, _) in [&store, expected].into_iter().flat_map(|it| it.as_object().unwrap()) {
        assert_eq!(store[uri], expected[uri], "{uri}");
    }
}
