//! Import, saved plans, undo and prune, as the command line offers them.

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::{Folder, snapshot};

const POOLS: &str = "/mgmt/tm/ltm/pool";
const WEB: &str = "/mgmt/tm/ltm/pool/~Common~web";
const GROUP: &str =
    "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g?api-version=2021-04-01";

fn writes(simulator: &Simulator) -> usize {
    let exchanges = simulator.take_exchanges().into_iter();
    exchanges.filter(|it| it.method != "GET" && !it.path.contains("/shared/auth")).count()
}

fn console(simulator: &Simulator, method: &str, uri: &str, body: Value) {
    let (status, reply) = simulator.console(method, uri, Some(&body));
    assert!(status < 300, "{reply}");
}

fn add_pool(simulator: &Simulator, name: &str) {
    console(simulator, "POST", POOLS, json!({"name": name, "partition": "Common"}));
}

/// A pool that is live, and a saved plan that changes its description and creates another.
fn with_saved_plan() -> (Folder, Simulator) {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let members = json!([{"name": "192.0.2.1:80"}]);
    console(
        &simulator,
        "POST",
        POOLS,
        json!({"name": "web", "partition": "Common", "description": "old", "members": members}),
    );
    folder.file("site.yaml", site("new")).run("plan . --out plan.json").exits(0);
    (folder, simulator)
}

fn site(description: &str) -> String {
    format!(
        "resources:\n- {{uri: {WEB}, config: {{description: {description}, slowRampTime: 10}}}}\n- {{uri: {POOLS}/~Common~other}}"
    )
}

#[test]
fn an_import_is_tidy_plans_clean_and_keeps_placeholders_literal() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let script = "when HTTP_REQUEST {\n  log local0. \"${env:HOME} ${x}\"\n}";
    console(
        &simulator,
        "POST",
        "/mgmt/tm/ltm/rule",
        json!({"name": "r", "partition": "Common", "apiAnonymous": script}),
    );
    let members = json!([{"name": "192.0.2.1:80", "ratio": 3}]);
    console(
        &simulator,
        "POST",
        POOLS,
        json!({"name": "web", "partition": "Common", "monitor": "http", "members": members}),
    );

    let import = folder
        .run(&format!(
            "import targets.json --target lab --uri {POOLS} --uri /mgmt/tm/ltm/rule/~Common~r"
        ))
        .exits(0);
    assert_eq!(
        folder.file("site.yaml", &import.out).run("plan . --exit-code --strict").exits(0).out,
        "No changes: 2 resources in sync.\n"
    );
    assert_eq!(writes(&simulator), 0);
    snapshot!("import", import.out);
}

#[test]
fn a_saved_plan_is_applied_once_whatever_else_has_moved() {
    let (folder, simulator) = with_saved_plan();
    console(&simulator, "PATCH", WEB, json!({"minActiveMembers": 1, "monitor": "tcp"}));
    folder.run("apply plan.json --yes").exits(0);
    let pool = simulator.console("GET", WEB, None).1;
    assert_eq!((&pool["description"], &pool["minActiveMembers"]), (&json!("new"), &json!(1)));
    assert!(folder.run("apply plan.json --yes").exits(2).err.contains("the saved plan is stale"));
}

#[test]
fn a_stale_plan_writes_nothing_and_says_what_moved() {
    for (drift, manifest, moved) in [
        (json!({"description": "theirs"}), "new", r#"/description was "old", and is now "theirs""#),
        (json!({"slowRampTime": 5}), "new", "/slowRampTime did not differ, and is now 5"),
        (
            json!({"description": "old"}),
            "edited",
            r#"the wanted /description was "new", and is now "edited""#,
        ),
    ] {
        let (folder, simulator) = with_saved_plan();
        console(&simulator, "PATCH", WEB, drift);
        let ran = folder.file("site.yaml", site(manifest)).run("apply plan.json --yes").exits(2);
        assert!(ran.err.contains(moved), "{}", ran.err);
        assert_eq!(writes(&simulator), 0);
    }
}

#[test]
fn a_saved_plan_relies_on_what_its_requests_carry_and_on_what_it_deletes() {
    let (folder, simulator) = Folder::with_simulator("azure");
    console(&simulator, "PUT", GROUP, json!({"location": "eastus", "tags": {"a": "1"}}));
    for (wanted, value) in [("config: {managedBy: x}", "2"), ("state: absent", "3")] {
        folder
            .file("site.yaml", format!("resources: [{{uri: '{GROUP}', {wanted}}}]"))
            .run("plan . --out plan.json")
            .exits(0);
        console(&simulator, "PATCH", GROUP, json!({"tags": {"a": value}}));
        let ran = folder.run("apply plan.json --yes").exits(2);
        assert!(ran.err.contains("/tags/a has changed") && writes(&simulator) == 0, "{}", ran.err);
    }
}

#[test]
fn a_saved_plan_writes_nothing_that_was_not_reviewed() {
    let (folder, simulator) = with_saved_plan();
    folder.file("more.yaml", format!("resources: [{{uri: {POOLS}/~Common~later}}]"));
    assert!(
        folder
            .run("apply plan.json --yes")
            .exits(0)
            .out
            .contains("the saved plan does not write it")
    );
    assert_eq!(simulator.console("GET", &format!("{POOLS}/~Common~later"), None).0, 404);
}

#[test]
fn a_plan_saved_in_format_1_opens_and_a_newer_one_is_refused() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let saved = |format: u32| {
        let changes = json!([{"path": "/location", "have": null, "want": "eastus"}]);
        let requests = json!([{"method": "PUT", "uri": GROUP, "body": {"location": "eastus"}}]);
        let inputs = json!({"folder": "/moved", "manifests": ["."], "rules": [], "targets": [], "prune": null, "rotate_secrets": false});
        let write = json!({"target": "lab", "url": simulator.target()["url"], "uri": GROUP, "action": "create", "changes": changes, "requests": requests});
        json!({"format": format, "saved_plan": inputs, "resources": [write]}).to_string()
    };
    folder.file(
        "site.yaml",
        format!("resources: [{{uri: '{GROUP}', config: {{location: eastus}}}}]"),
    );
    assert!(
        folder
            .file("plan.json", saved(3))
            .run("apply plan.json --yes")
            .exits(2)
            .err
            .contains("format 3 is not known")
    );
    assert_eq!(
        folder.file("plan.json", saved(1)).run("apply plan.json --yes").exits(0).last_line(),
        "Applied: 1 created."
    );
}

#[test]
fn undo_restores_an_update_a_create_and_a_delete() {
    let (folder, simulator) = with_saved_plan();
    console(
        &simulator,
        "POST",
        POOLS,
        json!({"name": "gone", "partition": "Common", "monitor": "tcp", "slowRampTime": 7}),
    );
    let before = simulator.store();
    let more = format!("\n- {{uri: {POOLS}/~Common~gone, state: absent}}");
    folder
        .file("site.yaml", site("new, monitor: http") + &more)
        .run("apply . --yes --undo undo.txt")
        .exits(0);
    assert_ne!(simulator.store(), before);
    folder.run("apply targets.json undo.txt --yes").exits(0);
    assert_eq!(simulator.store(), before);
    let devices = simulator.console("GET", "/mgmt/tm/cm/device", None).1;
    let [url, device] = [&simulator.target()["url"], &devices["items"][0]["baseMac"]]
        .map(|it| it.as_str().unwrap());
    snapshot!("undo", folder.read("undo.txt").replace(url, "URL").replace(device, "MAC"));

    #[cfg(unix)]
    for file in ["undo.txt", "plan.json"] {
        let mode =
            std::os::unix::fs::MetadataExt::mode(&folder.0.path().join(file).metadata().unwrap());
        assert_eq!(mode & 0o777, 0o600, "{file}");
    }
}

#[test]
fn nothing_is_written_if_the_undo_file_cannot_be() {
    let (folder, simulator) = with_saved_plan();
    assert!(
        folder
            .run("apply . --yes --undo missing/undo.yaml")
            .exits(2)
            .err
            .contains("missing/undo.yaml: cannot write")
    );
    assert_eq!(writes(&simulator), 0);
}

#[test]
fn unmanaged_resources_are_shown_and_pruned_only_on_request_and_under_the_limit() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    for name in ["web", "kept-1", "stray1", "stray2"] {
        add_pool(&simulator, name);
    }
    let manifest = format!(
        "scopes: [{{uri: {POOLS}, keep: ['*~kept-*']}}]\nresources: [{{uri: {WEB}, protect: true}}]"
    );
    folder.file("site.yaml", &manifest).run("plan . --exit-code --strict").exits(1);
    let unmanaged = folder.run("apply . --yes --format json").exits(0).json()["unmanaged"].clone();
    assert_eq!(
        unmanaged,
        json!([1, 2].map(|n| json!({"target": "lab", "uri": format!("{POOLS}/~Common~stray{n}")})))
    );
    assert!(
        folder.run("apply . --yes --prune --max-prune 1").exits(2).err.contains("the limit is 1")
    );
    assert_eq!(writes(&simulator), 0);

    assert_eq!(
        folder.run("apply . --yes --prune").exits(0).last_line(),
        "Applied: 2 deleted, 1 unchanged."
    );
    let left = simulator.console("GET", POOLS, None).1;
    assert_eq!(
        left["items"].as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>(),
        ["kept-1", "web"]
    );
    let absent = manifest.replace("protect", "state: absent, protect");
    assert!(folder.file("site.yaml", absent).run("validate .").exits(2).err.contains("protected"));
}

#[test]
fn what_a_managed_resource_uses_is_never_pruned_however_indirectly() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    console(
        &simulator,
        "POST",
        POOLS,
        json!({"name": "web", "partition": "Common", "members": [{"name": "192.0.2.1:80"}]}),
    );
    console(
        &simulator,
        "POST",
        "/mgmt/tm/ltm/virtual",
        json!({"name": "v", "partition": "Common", "destination": "192.0.2.9:80", "pool": "web"}),
    );
    add_pool(&simulator, "stray");
    let manifest = format!(
        "scopes: [{{uri: {POOLS}}}, {{uri: /mgmt/tm/ltm/node}}]\nresources: [{{uri: /mgmt/tm/ltm/virtual/~Common~v}}]"
    );
    let report = folder.file("site.yaml", manifest).run("plan . --format json").exits(0).json();
    assert_eq!(
        report["unmanaged"],
        json!([{"target": "lab", "uri": format!("{POOLS}/~Common~stray")}])
    );
}

#[test]
fn rules_shows_what_holds_at_a_path_strongest_first() {
    let folder = Folder::new();
    folder.file(
        "mine.yaml",
        "rules: [{resource: ltm/pool, path: /monitor, comparison: exact, why: We spell them out.}]",
    );
    let out = folder
        .run(&format!("rules --plugin bigip {WEB} --path /monitor --rules mine.yaml"))
        .exits(0)
        .out;
    assert!(
        out.starts_with("/monitor\n  comparison: exact\n  We spell them out. (mine.yaml:1:9)\n"),
        "{out}"
    );
    assert!(out.contains("comparison: monitor-rule") && !out.contains("apiAnonymous"), "{out}");
}
