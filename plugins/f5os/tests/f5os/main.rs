//! The plugin against its cases and the simulator. Results are checked on the device's side.

mod actions;
mod cycles;
mod estate;
mod import;
mod overlaps;
mod prune;
mod tenants;
mod transport;
mod undo;
mod vlans;
mod writes;

use serde_json::{Value, json};
use trueup_f5os::F5os;
use trueup_testkit::Lab;

const EXAMPLE: &str = include_str!("../../../../examples/f5os.yaml");
const INTERFACES: &str = "/data/openconfig-interfaces:interfaces";
const SNMP: &str = "/data/openconfig-system:system/f5-system-snmp:snmp";
const SYSTEM: &str = "/data/openconfig-system:system";
const VLANS: &str = "/data/openconfig-vlan:vlans";
const IMAGE: &str = "BIGIP-17.1.1-0.0.2.ALL-F5OS.qcow2.zip.bundle";
const ONE_VLAN: &str = "resources: [{kind: vlan, params: {id: 10, name: app}}]";

#[test]
fn cases() {
    trueup_testkit::run_cases::<F5os>("cases");
}

#[test]
fn the_transport_conforms() {
    let vlans = |name: &str| {
        [10, 20].map(|id| format!("- {{kind: vlan, params: {{id: {id}, name: {name}{id}}}}}\n"))
    };
    let (lab, created, updated) = (Lab::start::<F5os>(), vlans("a").concat(), vlans("b").concat());
    trueup_testkit::run_lifecycle::<F5os>(lab.sim.target(), &created, &updated);
}

#[test]
#[ignore = "needs recorded data"]
fn a_recorded_reply_matches_itself_and_no_altered_copy() {
    let file = trueup_testkit::recorded("f5os-replies.jsonl");
    let host = trueup_testkit::host::<F5os>();
    for line in std::fs::read_to_string(file).unwrap().lines() {
        let reply: Value = serde_json::from_str(line).unwrap();
        if reply["uri"].is_string() && reply["body"].get("items").is_none() {
            trueup_testkit::check_reply(&host, &reply["uri"], &reply["body"]);
        }
    }
}

/// A fresh device, with these faults.
fn lab(faults: &[&str]) -> Lab {
    let lab = Lab::start::<F5os>();
    lab.set("retry_for", 5);
    for fault in faults.iter() {
        lab.sim.set_fault(fault).unwrap();
    }
    lab
}

fn add_example_files(lab: &Lab) {
    for name in ["ntp-key", "snmp-community", "snmp-password"] {
        let content = std::fs::read(format!("../../examples/f5os/{name}")).unwrap();
        lab.file(&format!("f5os/{name}"), content);
    }
}

fn with_example() -> Lab {
    let lab = lab(&[]);
    add_example_files(&lab);
    lab.converge(EXAMPLE);
    lab
}

fn manifest(resources: Value) -> String {
    json!({"resources": resources}).to_string()
}

/// Changes the device behind the plugin's back.
#[track_caller]
fn seed(lab: &Lab, method: &str, uri: &str, body: Value) {
    let (status, reply) = lab.sim.console(method, &format!("/api{uri}"), Some(&body));
    assert!(status < 300, "{status} {reply}");
}

/// The configuration at a URI, without its top member; null if there is none.
fn live(lab: &Lab, uri: &str) -> Value {
    let (status, body) = lab.sim.console("GET", &format!("/api{uri}?content=config"), None);
    let top = body.as_object().filter(|_| status == 200).and_then(|body| body.values().next());
    top.cloned().unwrap_or_default()
}

/// All of the configuration. Unlike the store, it does not tell whether a default was written out.
fn tree(lab: &Lab) -> String {
    lab.sim.console("GET", "/api/data?content=config", None).1.to_string()
}

/// The method and status of each write since the last call.
fn writes(lab: &Lab) -> Vec<String> {
    let writes = lab.sim.take_exchanges().into_iter().filter(|it| it.method != "GET");
    writes.map(|it| format!("{} {}", it.method, it.status)).collect()
}

fn warning_codes(report: &Value) -> Vec<&str> {
    let warnings = report["resources"][0]["warnings"].as_array().into_iter().flatten();
    warnings.filter_map(|warning| warning["code"].as_str()).collect()
}

#[track_caller]
fn assert_fails(report: &Value, cause: &str) {
    let error = report["resources"][0]["error"].as_str().unwrap_or_default();
    assert!(error.contains(cause), "no `{cause}` in {report:#}");
}
