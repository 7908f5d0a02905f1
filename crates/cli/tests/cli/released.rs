//! The files that a release wrote still work.

use serde_json::json;
use trueup_sim::Simulator;

use crate::Folder;
use crate::world::*;

/// A simulator, and the files that 743a67c wrote with its URL in them.
fn with_files(plugin: &str) -> (Folder, Simulator) {
    let (folder, simulator) = Folder::with_simulator(plugin);
    let url = simulator.target()["url"].as_str().unwrap();
    for file in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/743a67c")).unwrap()
    {
        let file = file.unwrap();
        let text = std::fs::read_to_string(file.path()).unwrap();
        folder.file(file.file_name().to_str().unwrap(), text.replace("https://lab.example", url));
    }
    (folder, simulator)
}

#[test]
fn an_import_a_saved_plan_and_its_undo_file_apply() {
    let (folder, simulator) = with_files("bigip");
    folder.run("apply targets.json import.yaml --yes").exits(0);
    folder.run("apply pools-plan.json --yes").exits(0).says("1 created, 1 updated, 1 deleted");
    folder.run("apply targets.json undo.yaml --yes").exits(0);
    folder.run("plan targets.json import.yaml --exit-code").exits(0);
    assert!(live(&simulator, &pool("made")).is_null());
}

#[test]
fn a_saved_change_of_tags_applies_although_it_is_now_sent_another_way() {
    let (folder, simulator) = with_files("azure");
    let uri = group("g")["uri"].as_str().unwrap().to_owned();
    by_hand(
        &simulator,
        "PUT",
        &uri,
        json!({"location": "eastus", "tags": {"a": "1", "b": "moved"}}),
    );
    folder.run("apply tags-plan.json --yes").exits(2).says("stale");
    by_hand(&simulator, "PUT", &uri, json!({"location": "eastus", "tags": {"a": "1"}}));
    folder.run("apply tags-plan.json --yes").exits(0);
    assert_eq!(live(&simulator, &uri)["tags"], json!({"a": "1", "b": "x"}));
}

#[test]
fn a_learned_rule_holds() {
    let (folder, _simulator) = with_files("bigip");
    folder.file(
        "want.txt",
        json!({"uri": pool("web"), "config": {"description": "sent"}}).to_string(),
    );
    for (stored, status) in [("stored", 0), ("other", 1)] {
        folder.file("have.txt", json!({"description": stored}).to_string());
        folder.run("diff --plugin bigip want.txt have.txt --rules learned.yaml").exits(status);
    }
}
