//! Secrets that cannot be compared are written when they change, and never by a slip.

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::world::{by_hand, live};
use crate::{Folder, Ran};

const MONITOR: &str = "/mgmt/tm/ltm/monitor/http/~Common~probe";

fn monitor(password: &str) -> Value {
    json!({"uri": MONITOR, "config": {"username": "probe", "password": password}})
}

fn ciphertext(device: &Simulator) -> Value {
    live(device, MONITOR)["password"].clone()
}

fn with_monitor() -> (Folder, Simulator) {
    let (folder, device) = Folder::with_simulator("bigip");
    folder.wanting([monitor("First-pass-1")]).run("apply . --yes").exits(0);
    (folder, device)
}

#[test]
fn a_changed_secret_is_a_change_and_is_written_once() {
    let (folder, device) = with_monitor();
    let first = ciphertext(&device);
    folder.run("plan . --exit-code").exits(0);

    folder.wanting([monitor("Second-pass-2")]).run("plan . --exit-code").exits(1);
    folder.run("apply . --yes").exits(0);
    assert_ne!(ciphertext(&device), first);
    assert_eq!(folder.run("apply . --yes --format json").outcomes(), [Value::Null]);
}

#[test]
fn a_secret_that_was_changed_on_the_device_is_drift() {
    let (folder, device) = with_monitor();
    by_hand(&device, "PATCH", MONITOR, json!({"password": "By-hand-3"}));
    folder.run("plan . --exit-code").exits(1);
}

#[test]
fn with_no_note_it_is_sent_but_not_counted_as_a_change() {
    let (folder, device) = with_monitor();
    let first = ciphertext(&device);
    std::fs::remove_dir_all(folder.0.path().join(".state")).unwrap();
    folder.wanting([monitor("Second-pass-2")]);
    let plan = folder.run("plan . --exit-code --format json").exits(0).json();
    assert_eq!(plan["resources"][0]["sends_secrets"], json!(["/password"]));
    folder.run("apply . --yes").exits(0);
    assert_ne!(ciphertext(&device), first);
}

#[test]
fn secrets_can_be_for_the_create_alone() {
    let (folder, device) = with_monitor();
    let first = ciphertext(&device);
    let mut changed = monitor("Second-pass-2");
    changed["send_secrets"] = "on_create".into();
    changed["config"]["interval"] = 7.into();
    folder.wanting([changed]).run("apply . --yes").exits(0);
    assert_eq!((ciphertext(&device), &live(&device, MONITOR)["interval"]), (first, &json!(7)));
}

#[test]
fn an_empty_variable_or_a_near_miss_is_a_mistake() {
    let (folder, _device) = Folder::with_simulator("bigip");
    for slip in ["${PW}", "${ENV:PW}", "${evn:PW}", "{{ pw }}", "${env:EMPTY}"] {
        folder.wanting([monitor(slip)]);
        let ran = Ran::of(folder.command("apply . --yes").env("PW", "a").env("EMPTY", ""), "");
        ran.exits(2).says("site.json:1:");
    }
}

#[test]
fn a_drift_check_runs_without_the_variable_and_an_apply_does_not() {
    let (folder, _device) = with_monitor();
    folder.wanting([monitor("${env:TRUEUP_TEST_UNSET}")]);
    let plan = folder.run("plan . --exit-code --format json").exits(0).json();
    assert_eq!(plan["resources"][0]["not_compared"][0]["path"], "/password");
    folder.run("apply . --yes").exits(2).says("TRUEUP_TEST_UNSET");
}

#[test]
fn a_password_is_checked_against_its_hash() {
    // The example in the specification of SHA-crypt.
    let hash = "$6$saltstring$svn8UoSVapNtMuq1ukKS4tPQd8iKwSMHWjl/O817G3uBnIFNjnQJuesI68u4OTLiBFdcbYEdFCoEOfaS35inz1";
    let folder = Folder::new();
    folder.file("have.json", json!({"name": "ops", "encryptedPassword": hash}).to_string());
    for (password, status) in [("Hello world!", 0), ("Hello world?", 1)] {
        let user = json!({"uri": "/mgmt/tm/auth/user/ops", "config": {"password": password}});
        folder.file("want.json", user.to_string());
        let ran = folder.run("diff --plugin bigip want.json have.json").exits(status);
        assert!(!ran.out.contains("Hello") && !ran.out.contains("not compared"), "{}", ran.out);
    }
}
