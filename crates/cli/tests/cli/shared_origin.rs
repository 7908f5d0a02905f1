//! One resource has one identity, whichever target names it.

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::Folder;
use crate::world::*;

/// With the targets `lab` and `spoke` on one simulator, and the group `g`.
fn hub_and_spoke() -> (Folder, Simulator) {
    let (folder, simulator) = Folder::with_simulator("azure");
    folder.make([group("g")]);
    folder.file("spoke.json", json!({"targets": {"spoke": simulator.target()}}).to_string());
    (folder, simulator)
}

fn on(target: &str, mut resource: Value) -> Value {
    resource["target"] = target.into();
    resource
}

#[test]
fn what_one_target_protects_no_other_deletes_even_if_selected_alone() {
    let (folder, simulator) = hub_and_spoke();
    let mut ledger = on("spoke", widget("g", "ledger"));
    folder.make([ledger.clone()]);
    ledger["protect"] = true.into();
    folder.wanting([on("lab", absent(&group("g"))), ledger.clone()]);
    folder.run("apply . --yes").exits(2).says("is to be present");
    folder.run("apply . --yes --target lab").exits(2).says("which `spoke` wants present");
    assert!(has(&simulator, &ledger));
}

#[test]
fn a_prune_leaves_what_another_target_manages_even_if_selected_alone() {
    let (folder, simulator) = hub_and_spoke();
    let (theirs, stray) = (on("spoke", widget("g", "theirs")), widget("g", "stray"));
    let scopes = [json!({"target": "lab", "uri": group("g")["uri"]})];
    folder.site(json!({"resources": [theirs], "scopes": scopes}));
    for selection in ["", "--target lab"] {
        folder.make([theirs.clone(), stray.clone()]);
        folder.run(&format!("apply . --yes --prune {selection}")).exits(0);
        assert!(has(&simulator, &theirs) && !has(&simulator, &stray));
    }
}

#[test]
fn two_targets_may_want_the_same_but_not_different_values() {
    let (folder, _simulator) = hub_and_spoke();
    let sized = |size: u8| in_group("g", "Example.Tools/widgets/one", json!({"size": size}));
    folder.wanting([on("*", sized(1))]).run("apply . --yes").exits(0);
    folder.wanting([on("lab", sized(1)), on("spoke", sized(2))]);
    folder.run("validate .").exits(2).says("is also managed");
}

#[test]
fn a_holder_on_one_target_is_made_before_its_content_on_another() {
    let (folder, _simulator) = hub_and_spoke();
    folder.wanting([on("lab", widget("new", "one")), on("spoke", group("new"))]);
    folder.run("apply . --yes --batch 1").exits(0);
}
