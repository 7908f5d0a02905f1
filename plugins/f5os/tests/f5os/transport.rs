//! Logging in, and each way in which a request can go wrong.

use std::time::Duration;

use serde_json::{Value, json};
use trueup_testkit::Lab;

use crate::{ONE_VLAN, VLANS, assert_fails, lab, live, manifest, writes};

fn vlans(count: u16) -> String {
    manifest((1..=count).map(|id| json!({"kind": "vlan", "params": {"id": id}})).collect())
}

/// The path and status of each request since the last call that was not about a VLAN.
fn logins(lab: &Lab) -> Vec<String> {
    let logins = lab.sim.take_exchanges().into_iter().filter(|it| !it.path.contains("vlan"));
    logins.map(|it| format!("{} {}", it.path, it.status)).collect()
}

/// Plans, lets `meanwhile` happen, and applies in the same session.
fn apply_after(lab: &Lab, text: &str, meanwhile: impl FnOnce()) -> Value {
    let manifest = lab.manifest(text);
    let plan = manifest.plan(Default::default());
    meanwhile();
    json!(plan.apply())
}

#[test]
fn a_run_logs_in_once() {
    let lab = lab(&["login-limit"]);
    assert_eq!(lab.apply(&vlans(12))["summary"]["create"], 12);
    assert_eq!(logins(&lab), ["/api/data/openconfig-system:system/aaa 200"]);
}

#[test]
fn a_bad_password_is_tried_once() {
    let lab = lab(&["lockout"]);
    lab.set("password", "not-the-password");
    let report = lab.plan(&vlans(12));
    assert_eq!(report["summary"]["error"], 12);
    assert_fails(&report, "check `username` and `password`");
    assert_eq!(lab.sim.take_exchanges().len(), 1);
}

#[test]
fn with_basic_disabled_the_login_is_at_the_root() {
    let lab = lab(&["basic-disabled"]);
    assert_eq!(lab.plan(ONE_VLAN)["summary"]["create"], 1);
    assert_eq!(logins(&lab)[1..], ["/api/data?depth=1 200"]);
    lab.sim.set_fault("no-depth-parameter").unwrap();
    assert_eq!(lab.plan(ONE_VLAN)["summary"]["create"], 1);
}

#[test]
fn an_expired_token_costs_one_more_login() {
    let lab = lab(&["no-token-renewal"]);
    let report = apply_after(&lab, &vlans(8), || lab.sim.skip(Duration::from_secs(3600)));
    assert_eq!(report["summary"]["create"], 8);
    assert_eq!(logins(&lab).len(), 2);
}

#[test]
fn a_renewed_token_is_adopted() {
    let lab = lab(&["token-replaced"]);
    assert_eq!(lab.apply(ONE_VLAN)["summary"]["create"], 1);
    assert!(lab.sim.take_exchanges().iter().all(|it| it.status != 401));
}

#[test]
fn tokens_that_never_work_end_the_run() {
    let lab = lab(&["token-expired"]);
    assert_eq!(lab.plan(&vlans(12))["summary"]["error"], 12);
    assert_eq!(logins(&lab).len(), 2);
}

#[test]
fn the_wrong_root_is_an_error_and_not_an_empty_device() {
    let lab = lab(&["restconf-root-only"]);
    assert_fails(&lab.plan(ONE_VLAN), "set `api_root`");
    lab.set("api_root", "/elsewhere");
    assert_fails(&lab.plan(ONE_VLAN), "use /api or /restconf");
}

#[test]
fn a_lock_is_waited_out() {
    for faults in [&["lock-denied=2"][..], &["in-use=2", "plain-errors"]] {
        let lab = lab(faults);
        lab.converge(ONE_VLAN);
        assert_eq!(writes(&lab), ["PUT 409", "PUT 409", "PUT 201"]);
    }
}

#[test]
fn a_lock_that_stays_is_an_error() {
    let lab = lab(&["lock-denied"]);
    lab.set("retry_for", 1);
    assert_fails(&lab.apply(ONE_VLAN), "lock-denied");
}

#[test]
fn any_other_refusal_is_final_in_every_envelope() {
    let text = "resources: [{kind: lag, params: {name: up, trunk_vlans: [99]}}]";
    for (faults, cause) in [
        (&[][..], "illegal reference"),
        (&["plain-errors"], "illegal reference"),
        (&["reference-409"], "HTTP 409: illegal reference"),
        (&["html-errors"], "PUT got HTTP 400"),
    ] {
        let lab = lab(&[]);
        lab.converge("resources: [{kind: lag, params: {name: up}}]");
        for fault in faults.iter() {
            lab.sim.set_fault(fault).unwrap();
        }
        lab.sim.take_exchanges();
        assert_fails(&lab.apply(text), cause);
        assert_eq!(writes(&lab).len(), 1);
    }
}

#[test]
fn a_restarting_listener_is_waited_for() {
    let lab = lab(&["listener-restart=2"]);
    apply_after(&lab, ONE_VLAN, || lab.sim.set_fault("listener-restart=3").unwrap());
    assert_eq!(live(&lab, &format!("{VLANS}/vlan=10/config/name")), "app");
}

#[test]
fn a_failed_read_is_never_an_absent_resource() {
    let lab = lab(&[]);
    lab.set("retry_for", 1);
    let report = apply_after(&lab, ONE_VLAN, || lab.sim.set_fault("listener-restart").unwrap());
    assert_eq!(report["summary"]["error"], 1);
    assert!(writes(&lab).is_empty());
}

#[test]
fn a_write_whose_reply_was_lost_is_not_repeated() {
    let lab = lab(&["reply-lost=1"]);
    lab.converge(ONE_VLAN);
    assert_eq!(writes(&lab), ["PUT 0"]);
}

#[test]
fn a_device_that_is_down_fails_without_retries() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let lab = lab(&[]);
    lab.set("url", format!("https://{closed}"));
    // A retry would outlast any test run.
    lab.set("retry_for", 86_400);
    assert_eq!(lab.plan(&vlans(12))["summary"]["error"], 12);
}
