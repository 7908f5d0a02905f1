//! `plan --validate`.

use serde_json::{Value, json};
use trueup_host::Options;
use trueup_testkit::Lab;

use crate::support::*;

fn notes(lab: &Lab, resources: Vec<Value>) -> String {
    let (before, manifest) = (lab.sim.store(), lab.manifest(&manifest(resources)));
    let mut plan = manifest.plan(Options::default());
    plan.validate();
    assert_eq!(lab.sim.store(), before);
    json!(plan.report())["notes"].to_string()
}

#[test]
fn what_a_provider_would_refuse_is_an_error() {
    let notes =
        notes(&lab(), vec![resource("Storage/storageAccounts/Not-Valid", account(json!({})))]);
    assert!(
        notes.contains("AccountNameInvalid") && notes.contains(r#""is_error":true"#),
        "{notes}"
    );
}

#[test]
fn children_extensions_and_text_in_brackets_pass() {
    let lab = lab();
    let subnet = json!({"properties": {"addressPrefix": "10.0.1.0/24"}});
    let lock = json!({"properties": {"level": "CanNotDelete", "notes": "[no expression]"}});
    let notes = notes(
        &lab,
        vec![
            resource(NETWORK, network()),
            resource(&format!("{NETWORK}/subnets/a"), subnet),
            resource(&format!("{NETWORK}/providers/Microsoft.Authorization/locks/l"), lock),
        ],
    );
    assert!(notes.contains("accepts") && !notes.contains("cannot check"), "{notes}");
    assert_eq!(statuses(&lab, "POST"), [200]);
}

#[test]
fn what_cannot_be_checked_is_counted() {
    let lab = lab();
    put(&lab, WIDGET, &located(json!({})));
    let elsewhere =
        |path| json!({"uri": uri(path).replace("/lab", "/new"), "config": located(json!({}))});
    let gone = json!({"uri": uri(WIDGET), "state": "absent"});
    let notes = notes(&lab, vec![elsewhere(""), elsewhere(WIDGET), gone]);
    assert!(
        notes.contains("does not exist yet: 1") && notes.contains("deletes and merges: 1"),
        "{notes}"
    );
    assert_eq!(statuses(&lab, "POST"), [200]);
}
