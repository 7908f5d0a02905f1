//! `plan` and `apply`, against the simulators.

use std::io::Write;
use std::process::Child;

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::{Folder, Ran, read_until, snapshot};

const POOL: &str = "/mgmt/tm/ltm/pool/~Common~web";

fn vlan(id: u32, more: &str) -> String {
    let config = format!(
        "{{'openconfig-vlan:vlan': [{{vlan-id: {id}, config: {{vlan-id: {id}, name: v{id}}}}}]}}"
    );
    format!(
        "  - {{id: v{id}, uri: '/data/openconfig-vlan:vlans/vlan={id}', config: {config}, {more}}}\n"
    )
}

/// The method and last path segment of each write to a VLAN.
fn vlan_writes(simulator: &Simulator) -> Vec<String> {
    let writes = simulator.take_exchanges().into_iter().filter(|it| it.method != "GET");
    writes.map(|it| format!("{} {}", it.method, it.path.rsplit('/').next().unwrap())).collect()
}

fn pool_with(members: &str) -> String {
    format!("resources: [{{uri: {POOL}, config: {{members: [{members}]}}}}]")
}

/// Starts an apply, and returns once it is waiting for its answer.
fn until_it_asks(folder: &Folder) -> Child {
    let mut child = folder.command("apply .").spawn().unwrap();
    read_until(&mut child, "[y/N] ");
    child
}

fn approve(mut child: Child) -> Ran {
    child.stdin.take().unwrap().write_all(b"y\n").unwrap();
    Ran::ended(child)
}

#[test]
fn the_demo_plans_applies_and_repairs_on_each_vendor() {
    let report = Folder::new().run("demo --format json").exits(0).json();
    assert_eq!(report["vendors"].as_array().unwrap().len(), 3);
    for vendor in report["vendors"].as_array().unwrap() {
        let counts = |step: &Value| {
            ["create", "update", "none"].map(|it| step["report"]["summary"][it].as_u64().unwrap())
        };
        let steps: Vec<_> = vendor["steps"].as_array().unwrap().iter().map(counts).collect();
        assert_eq!(
            steps,
            [[2, 0, 0], [2, 0, 0], [0, 0, 2], [0, 1, 1], [0, 1, 1]],
            "{}",
            vendor["plugin"]
        );
    }
    let shown = Folder::new().run("demo").exits(0).out;
    let (before, time_and_rest) = shown.split_once("admin@example.com at ").unwrap();
    let rest = time_and_rest.split_once('\n').unwrap().1;
    snapshot!("demo", format!("{before}admin@example.com at TIME\n{rest}"));
}

#[test]
fn a_plan_never_writes_and_fails_only_when_asked_to() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    folder.file("site.yaml", format!("resources:\n{}", vlan(10, "")));
    assert_eq!(folder.run("plan .").exits(0).last_line(), "Plan: 1 to create.");
    folder.run("plan . --exit-code").exits(1);
    assert_eq!(vlan_writes(&simulator), [""; 0]);
    folder.run("apply . --yes").exits(0);
    folder.run("plan . --exit-code").exits(0);
}

#[test]
fn apply_writes_only_after_a_yes() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    folder.file("site.yaml", format!("resources:\n{}", vlan(10, "")));
    for answer in ["", "\n", "no\n", "yes please\n"] {
        let ran = Ran::of(&mut folder.command("apply ."), answer).exits(2);
        assert!(ran.out.contains("+ create") && ran.err.contains("nothing was written"), "{ran:?}");
    }
    assert_eq!(vlan_writes(&simulator), [""; 0]);
    let applied = Ran::of(&mut folder.command("apply . --format json"), "Yes\n").exits(0);
    assert_eq!(applied.json()["resources"][0]["outcome"], "applied");
    assert_eq!(vlan_writes(&simulator), ["PUT vlan=10"]);
}

#[test]
fn depends_on_orders_writes_and_deletes_go_in_reverse() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    let manifest = |state: &str| {
        let each = [(10, "v30"), (20, ""), (30, "v20"), (40, "")];
        let resources =
            each.map(|(id, needs)| vlan(id, &format!("state: {state}, depends_on: [{needs}]")));
        format!("resources:\n{}", resources.concat())
    };
    folder.file("site.yaml", manifest("present")).run("apply . --yes").exits(0);
    assert_eq!(
        vlan_writes(&simulator),
        ["PUT vlan=20", "PUT vlan=40", "PUT vlan=30", "PUT vlan=10"]
    );
    folder.file("site.yaml", manifest("absent")).run("apply . --yes").exits(0);
    assert_eq!(
        vlan_writes(&simulator),
        ["DELETE vlan=40", "DELETE vlan=10", "DELETE vlan=30", "DELETE vlan=20"]
    );
}

#[test]
fn a_failure_skips_what_depends_on_it_and_lets_the_rest_go_on() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    let refused = vlan(5, "").replace("name:", "colour:");
    let resources = [refused, vlan(10, "depends_on: v5"), vlan(20, "")];
    folder.file("site.yaml", format!("resources:\n{}", resources.concat()));
    let ran = folder.run("apply . --yes").exits(2);
    assert_eq!(vlan_writes(&simulator), ["PUT vlan=5", "PUT vlan=20"]);
    snapshot!("apply_with_a_failure", ran.out);
}

#[test]
fn a_target_that_cannot_be_read_is_an_error_and_does_not_hide_the_others() {
    let (folder, simulator) = Folder::with_simulator("f5os");
    let mut wrong = simulator.target().clone();
    wrong["password"] = "not the password".into();
    folder.file("wrong.json", json!({"targets": {"wrong": wrong}}).to_string());
    folder.file(
        "site.yaml",
        format!("resources:\n{}", vlan(10, "target: [wrong, lab], state: absent")),
    );
    let ran = folder.run("plan . --format json").exits(2);
    assert_eq!([0, 1].map(|at| ran.json()["resources"][at]["action"].clone()), ["error", "none"]);
    assert!(ran.err.starts_with("error: wrong /data/"), "{}", ran.err);
    assert_eq!(folder.run("plan .").last_line(), "The plan is incomplete: 1 resource failed.");
}

#[test]
fn a_write_carries_what_changed_while_the_user_was_reading_the_plan() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let member = format!("{POOL}/members/~Common~192.0.2.1:80");
    folder.file("site.yaml", pool_with("{name: '192.0.2.1:80'}")).run("apply . --yes").exits(0);
    let asking = until_it_asks(
        folder.file("site.yaml", pool_with("{name: '192.0.2.1:80'}, {name: '192.0.2.2:80'}")),
    );
    simulator.console(
        "PATCH",
        &member,
        Some(&json!({"session": "user-disabled", "state": "user-down"})),
    );
    approve(asking).exits(0);
    assert_eq!(simulator.console("GET", &member, None).1["state"], "user-down");
}

#[test]
fn a_change_that_the_plan_did_not_show_is_not_made() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.file("site.yaml", pool_with("")).run("apply . --yes").exits(0);
    let asking = until_it_asks(folder.file("site.yaml", pool_with("{name: '192.0.2.1:80'}")));
    simulator.console(
        "POST",
        &format!("{POOL}/members"),
        Some(&json!({"name": "192.0.2.9:80", "partition": "Common"})),
    );
    let before = simulator.store();
    let ran = approve(asking).exits(2);
    assert!(
        ran.err.contains("/members[/Common/192.0.2.9:80] has changed on the target since the plan"),
        "{}",
        ran.err
    );
    assert_eq!(simulator.store(), before);
}

#[test]
#[cfg(unix)]
fn a_signal_at_the_prompt_writes_nothing_and_still_logs_out() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let mut asking = until_it_asks(folder.file("site.yaml", pool_with("")));
    let (_input, before) = (asking.stdin.take(), simulator.store());
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", asking.id())])
        .status()
        .unwrap();
    Ran::ended(asking).exits(2);
    let last = simulator.take_exchanges().pop().unwrap();
    assert!(last.method == "DELETE" && last.path.contains("/authz/tokens/"), "{last:?}");
    assert_eq!(simulator.store(), before);
}
