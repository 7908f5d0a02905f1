//! What the tests have in common.

use serde_json::{Value, json};
use trueup_azure::Azure;
use trueup_testkit::Lab;

pub(crate) const SUBSCRIPTION: &str = "00000000-0000-0000-0000-000000000000";
pub(crate) const GROUP: &str =
    "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/lab";
/// A type with etags and no quirks.
pub(crate) const WIDGET: &str = "Example/widgets/one";
pub(crate) const NETWORK: &str = "Network/virtualNetworks/net";

/// A simulator that holds one empty group.
pub(crate) fn lab() -> Lab {
    let lab = Lab::start::<Azure>();
    lab.set("retry_for", 20);
    put(&lab, "", &located(json!({})));
    lab
}

pub(crate) fn lab_with(fault: &str) -> Lab {
    let lab = lab();
    lab.sim.set_fault(fault).unwrap();
    lab
}

/// The id of a resource in the group, or of the group if `path` is empty.
pub(crate) fn id(path: &str) -> String {
    if path.is_empty() { GROUP.into() } else { format!("{GROUP}/providers/Microsoft.{path}") }
}

/// In a version where a PUT of a network deletes the subnets that it omits.
pub(crate) fn uri(path: &str) -> String {
    format!("{}?api-version=2023-05-01", id(path))
}

pub(crate) fn located(properties: Value) -> Value {
    json!({"location": "West Europe", "properties": properties})
}

pub(crate) fn network() -> Value {
    located(json!({"addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}}))
}

pub(crate) fn manifest(resources: impl IntoIterator<Item = Value>) -> String {
    json!({"resources": Value::from_iter(resources)}).to_string()
}

pub(crate) fn resource(path: &str, config: Value) -> Value {
    json!({"uri": uri(path), "config": config})
}

/// A manifest of one resource.
pub(crate) fn want(path: &str, config: Value) -> String {
    manifest([resource(path, config)])
}

pub(crate) fn widget(size: u32) -> String {
    want(WIDGET, located(json!({"size": size})))
}

/// Writes as another administrator.
#[track_caller]
pub(crate) fn put(lab: &Lab, path: &str, body: &Value) {
    let (status, reply) = lab.sim.console("PUT", &uri(path), Some(body));
    assert!(status < 300, "{status} {reply}");
}

/// What the simulator holds, secrets included; null if nothing.
pub(crate) fn stored(lab: &Lab, path: &str) -> Value {
    lab.sim.store()[id(path).to_lowercase()].take()
}

/// The statuses of the requests with this method, since the last look at the exchanges.
pub(crate) fn statuses(lab: &Lab, method: &str) -> Vec<u16> {
    let exchanges = lab.sim.take_exchanges();
    exchanges.iter().filter(|it| it.method == method).map(|it| it.status).collect()
}

pub(crate) fn first(report: &Value) -> &Value {
    &report["resources"][0]
}

#[track_caller]
pub(crate) fn assert_error(report: &Value, part: &str) {
    let error = first(report)["error"].as_str().unwrap_or_default();
    assert!(error.contains(part), "no error with `{part}` in {report:#}");
}

/// The message of the first resource's warning with this code.
#[track_caller]
pub(crate) fn warning<'r>(report: &'r Value, code: &str) -> &'r str {
    let found = first(report)["warnings"].as_array().unwrap().iter().find(|it| it["code"] == code);
    found.and_then(|it| it["message"].as_str()).unwrap_or_else(|| panic!("no {code}: {report:#}"))
}

pub(crate) const ACCOUNT: &str = "Storage/storageAccounts/orders";

pub(crate) fn account(properties: Value) -> Value {
    let mut body = located(properties);
    body["kind"] = "StorageV2".into();
    body["sku"] = json!({"name": "Standard_LRS"});
    body
}
