//! Subscriptions, the target's defaults, and the hub example that spans groups.

use serde_json::json;
use trueup_azure::Azure;
use trueup_testkit::Lab;

use crate::support::*;

const SHORT: &str = "/providers/Microsoft.Example/widgets/one?api-version=2023-05-01";

fn lab_in(subscription: &str) -> Lab {
    let lab = Lab::start::<Azure>();
    lab.set("subscription", subscription);
    lab.set("resource_group", "lab");
    lab
}

fn short_names() -> String {
    manifest([
        json!({"uri": SHORT, "config": located(json!({}))}),
        json!({"uri": "/resourceGroups/lab?api-version=2024-03-01", "config": {"location": "westeurope"}}),
        json!({"kind": "network_security_group", "params": {"name": "guard", "location": "westeurope"}}),
    ])
}

#[test]
fn short_uris_and_kinds_take_the_targets_subscription_and_group() {
    let other = SUBSCRIPTION.replace('0', "1");
    let lab = lab_in(&other);
    let undo = lab.apply_with_undo(&short_names());
    for path in ["", WIDGET, "Network/networkSecurityGroups/guard"] {
        assert!(lab.sim.store()[id(path).replace(SUBSCRIPTION, &other).to_lowercase()].is_object());
    }
    lab.converge(&undo);
    assert_eq!(lab.sim.store(), json!({}));
}

#[test]
fn a_short_uri_in_keep_keeps() {
    let lab = lab();
    put(&lab, WIDGET, &located(json!({})));
    let expected = lab.sim.store();
    put(&lab, "Example/widgets/stray", &located(json!({})));
    lab.prune(&json!({"scopes": [{"uri": GROUP, "keep": [SHORT]}]}).to_string());
    assert_eq!(lab.sim.store(), expected);
}

#[test]
fn a_default_cannot_lead_elsewhere() {
    for group in ["a/providers/b", "a?b", ".."] {
        let lab = lab_in(SUBSCRIPTION);
        lab.set("resource_group", group);
        let mistakes = lab.mistakes(&manifest([json!({"uri": SHORT, "config": {}})]));
        assert!(mistakes.contains("`resource_group` is no name"), "{group}: {mistakes}");
    }
}

#[test]
fn a_provider_is_registered_only_if_the_target_allows_it() {
    let lab = lab_in(&SUBSCRIPTION.replace('0', "2"));
    assert_error(&lab.apply(&short_names()), "register_providers: true");
    assert_eq!(statuses(&lab, "POST"), [0; 0]);
    lab.set("register_providers", true);
    lab.converge(&short_names());
    assert_eq!(statuses(&lab, "POST"), [200; 2]);
}

#[test]
fn the_hub_example_gives_each_new_identity_its_role_in_one_run() {
    let lab = Lab::start::<Azure>();
    lab.file("environment.yaml", include_str!("../../../../examples/azure-hub/environment.yaml"));
    let applied = lab.converge(include_str!("../../../../examples/azure-hub/main.yaml"));
    assert_eq!(applied["summary"]["create"], 23);
    assert_eq!(applied["summary"]["warnings"], 0, "{applied:#}");
    let store = lab.sim.store();
    for name in ["dev", "test", "prod"] {
        let principal_of = |sort: &str| {
            let mut held = store.as_object().unwrap().iter();
            let found =
                held.find(|(id, _)| id.contains(&format!("/shop-{name}/")) && id.contains(sort));
            found.unwrap().1["properties"]["principalId"].as_str().unwrap()
        };
        assert_eq!(principal_of("/roleassignments/"), principal_of("/userassignedidentities/"));
    }
}
