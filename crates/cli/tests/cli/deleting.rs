//! What a delete takes along, and what prune, undo and saved plans do about it.

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::Folder;

const GROUPS: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups";

fn group(name: &str) -> String {
    format!("{GROUPS}/{name}?api-version=2021-04-01")
}

fn firewall(group: &str, name: &str) -> String {
    let collection = "providers/Microsoft.Network/networkSecurityGroups";
    format!("{GROUPS}/{group}/{collection}/{name}?api-version=2024-03-01")
}

fn in_east(uri: String) -> Value {
    json!({"uri": uri, "config": {"location": "eastus"}})
}

fn create(folder: &Folder, uris: impl IntoIterator<Item = String>) {
    let resources: Vec<_> = uris.into_iter().map(in_east).collect();
    folder.file("seed.txt", json!({"resources": resources}).to_string());
    folder.run("apply targets.json seed.txt --yes").exits(0);
}

fn exists(simulator: &Simulator, uri: &str) -> bool {
    simulator.console("GET", uri, None).0 == 200
}

fn without_group(name: &str) -> String {
    json!({"resources": [{"uri": group(name), "state": "absent"}]}).to_string()
}

#[test]
fn a_saved_delete_is_stale_once_something_new_is_inside() {
    let (folder, simulator) = Folder::with_simulator("azure");
    create(&folder, [group("g"), firewall("g", "reviewed")]);
    folder.file("site.yaml", without_group("g")).run("plan . --out plan.txt").exits(0);
    create(&folder, [firewall("g", "later")]);
    let refused = folder.run("apply plan.txt --yes").exits(2);
    assert!(refused.err.contains("/later has been put in it"), "{}", refused.err);
    assert!(exists(&simulator, &firewall("g", "later")));

    folder.run("plan . --out plan.txt").exits(0);
    folder.run("apply plan.txt --yes").exits(0);
    assert!(!exists(&simulator, &group("g")));
}

#[test]
fn undo_names_the_contents_that_it_does_not_bring_back() {
    let (folder, _simulator) = Folder::with_simulator("azure");
    create(&folder, [group("g"), firewall("g", "lost"), firewall("g", "named")]);
    let absent =
        [group("g"), firewall("g", "named")].map(|uri| json!({"uri": uri, "state": "absent"}));
    folder.file("site.yaml", json!({"resources": absent}).to_string());
    let said = folder.run("apply . --yes --undo undo.txt").exits(0).err;
    assert!(said.contains("/lost is deleted with it") && !said.contains("/named is"), "{said}");
}

#[test]
fn undo_leaves_what_holds_a_protected_resource() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let mut protected = in_east(firewall("g", "guarded"));
    protected["protect"] = true.into();
    let resources = [in_east(group("g")), protected, in_east(firewall("g", "plain"))];
    folder.file("site.yaml", json!({"resources": resources}).to_string());
    let said = folder.run("apply . --yes --undo undo.txt").exits(0).err;
    assert!(said.contains("a protected resource needs it"), "{said}");
    folder.run("apply targets.json undo.txt --yes").exits(0);
    let is_there = |name| exists(&simulator, &firewall("g", name));
    assert_eq!(["guarded", "plain"].map(is_there), [true, false]);
}

#[test]
fn prune_counts_a_groups_contents_and_spares_one_that_holds_what_is_kept() {
    let (folder, simulator) = Folder::with_simulator("azure");
    create(&folder, [group("a"), firewall("a", "kept"), group("b"), firewall("b", "stray")]);
    folder.file("site.yaml", json!({"scopes": [{"uri": GROUPS, "keep": ["*/kept"]}]}).to_string());
    let said = folder.run("apply . --yes --prune --max-prune 2").exits(0);
    assert!((said.out + &said.err).contains("which `keep` matches"));
    assert_eq!(["a", "b"].map(|name| exists(&simulator, &group(name))), [true, false]);

    folder.file("site.yaml", json!({"scopes": [{"uri": GROUPS}]}).to_string());
    let refused = folder.run("apply . --yes --prune --max-prune 1").exits(2);
    assert!(refused.err.contains("2 resources would be deleted"), "{}", refused.err);
}

#[test]
fn prune_follows_references_out_of_its_scope_and_back() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    for (collection, body) in [
        ("node", json!({"name": "stray", "address": "192.0.2.2"})),
        ("pool", json!({"name": "web", "members": [{"name": "192.0.2.1:80"}]})),
        ("virtual", json!({"name": "v", "destination": "192.0.2.9:80", "pool": "web"})),
    ] {
        assert_eq!(
            simulator.console("POST", &format!("/mgmt/tm/ltm/{collection}"), Some(&body)).0,
            200
        );
    }
    let manifest =
        "scopes: [{uri: /mgmt/tm/ltm/node}]\nresources: [{uri: /mgmt/tm/ltm/virtual/~Common~v}]";
    folder.file("site.yaml", manifest).run("apply . --yes --prune").exits(0);
    let is_there = |name| exists(&simulator, &format!("/mgmt/tm/ltm/node/~Common~{name}"));
    assert_eq!(["192.0.2.1", "stray"].map(is_there), [true, false]);
}

#[test]
fn prune_follows_references_through_other_groups() {
    let (folder, _simulator) = Folder::with_simulator("azure");
    create(&folder, ["a", "b", "c"].map(group));
    let firewalls = ["used", "stray"].map(|name| firewall("c", name));
    create(&folder, firewalls.clone());
    let network = format!("{GROUPS}/b/providers/Microsoft.Network/virtualNetworks/n");
    let (used, _) = firewalls[0].split_once('?').unwrap();
    let subnet = json!({"addressPrefix": "10.0.0.0/24", "networkSecurityGroup": {"id": used}});
    let properties = json!({
        "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]},
        "subnets": [{"name": "s", "properties": subnet}],
    });
    let mut seed = in_east(format!("{network}?api-version=2024-03-01"));
    seed["config"]["properties"] = properties;
    folder.file("seed.txt", json!({"resources": [seed]}).to_string());
    folder.run("apply targets.json seed.txt --yes").exits(0);

    let mut user =
        in_east(format!("{GROUPS}/a/providers/Microsoft.Test/things/t?api-version=2024-01-01"));
    user["config"]["properties"] = json!({"subnet": {"id": format!("{network}/subnets/s")}});
    let manifest = json!({"resources": [user], "scopes": [{"uri": format!("{GROUPS}/c")}]});
    folder.file("site.yaml", manifest.to_string());
    let plan = folder.run("plan . --prune --format json").exits(0).json();
    assert_eq!(plan["summary"]["delete"], 1, "{plan:#}");
    assert!(plan["resources"][1]["uri"].as_str().unwrap().contains("/stray?"));
}

#[test]
fn out_and_undo_replace_no_file_of_the_users() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let manifest = json!({"resources": [in_east(group("g"))]}).to_string();
    folder.file("site.yaml", &manifest);
    assert!(folder.run("plan . --out site.yaml").exits(2).err.contains("is not a saved plan"));
    assert!(folder.run("apply . --yes --undo site.yaml").exits(2).err.contains("exists already"));
    assert_eq!(folder.read("site.yaml"), manifest);
    assert!(!exists(&simulator, &group("g")));
}
