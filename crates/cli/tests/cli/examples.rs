//! The shipped examples of format 2 apply in one run, and then plan clean.

use serde_json::json;
use trueup_sim::Simulator;

use crate::world::{live, pool};
use crate::{Folder, Ran};

fn converge(folder: &Folder, example: &str) -> serde_json::Value {
    let example = format!("{}/../../examples/{example}", env!("CARGO_MANIFEST_DIR"));
    let run = |arguments: &str| Ran::of(folder.command(arguments).arg(&example), "").exits(0);
    let applied = run("apply --yes --format json targets.json").json();
    run("plan --exit-code --strict targets.json");
    applied
}

#[test]
fn two_hundred_applications_come_from_one_list_and_one_module() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    assert_eq!(converge(&folder, "applications")["summary"]["create"], 600);
}

#[test]
fn values_cross_from_one_vendor_to_another() {
    let [cloud, lb1, r1] =
        ["azure", "bigip", "f5os"].map(|it| Simulator::start(it, &Default::default()).unwrap());
    let folder = Folder::new();
    let targets = json!({"cloud": cloud.target(), "lb1": lb1.target(), "r1": r1.target()});
    converge(
        folder.file("targets.json", json!({"targets": targets}).to_string()),
        "cross-vendor.yaml",
    );

    let group = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/storefront";
    let front = format!(
        "{group}/providers/Microsoft.Network/publicIPAddresses/front?api-version=2024-05-01"
    );
    let members = live(&lb1, &format!("{}/members", pool("storefront")));
    assert_eq!(members["items"][0]["address"], live(&cloud, &front)["properties"]["ipAddress"]);
    assert!(members["items"][0]["address"].is_string());
    let tenant = live(&r1, "/api/data/f5-tenants:tenants/tenant=storefront/config");
    assert_eq!(tenant["f5-tenants:config"]["vlans"], json!([130]));
}
