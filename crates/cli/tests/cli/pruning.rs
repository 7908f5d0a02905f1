//! A prune deletes only what it can show to be unused and not kept.

use serde_json::{Value, json};

use crate::Folder;
use crate::world::*;

fn claiming(uri: &str, keep: &[&str]) -> Value {
    json!({"scopes": [{"uri": uri, "keep": keep}]})
}

#[test]
fn keep_takes_every_spelling_of_a_uri() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let [legacy, stray] = ["legacy", "stray"].map(|name| json!({"uri": pool(name)}));
    let whole_url = format!("https://localhost{}?ver=17.1.0", pool("legacy"));
    for keep in
        ["/mgmt/tm/ltm/pool/legacy", "/Common/legacy", "mgmt/tm/ltm/pool/legacy/", &whole_url]
    {
        folder.make([legacy.clone(), stray.clone()]);
        folder.site(claiming(POOLS, &[keep])).run("apply . --yes --prune").exits(0);
        assert!(has(&simulator, &legacy) && !has(&simulator, &stray), "{keep}");
    }
}

#[test]
fn keep_covers_what_lies_inside() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let (kept, stray) = (widget("legacy", "a"), widget("legacy-2", "b"));
    folder.make([group("legacy"), group("legacy-2"), kept.clone(), stray.clone()]);
    folder.site(claiming(SUBSCRIPTION, &[&format!("{SUBSCRIPTION}/resourceGroups/legacy")]));
    folder.run("apply . --yes --prune").exits(0);
    assert!(has(&simulator, &kept) && !has(&simulator, &stray));
}

#[test]
fn a_keep_that_cannot_match_is_a_mistake_and_a_misspelt_one_spares() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    for keep in ["/ltm/pool/legacy", "/mgmt/tm/ltm/pools/legacy", "/mgmt/tm/ltm/node/legacy"] {
        folder.site(claiming(POOLS, &[keep])).run("validate .").exits(2).says("cannot match");
    }
    let [legacy, sibling] = ["legacy1", "legacy2"].map(|name| json!({"uri": pool(name)}));
    folder.make([legacy.clone(), sibling.clone()]);
    folder.site(claiming(POOLS, &[&pool("legcy1")])).run("apply . --yes --prune").exits(0);
    assert!(has(&simulator, &legacy) && !has(&simulator, &sibling));
}

#[test]
fn a_scope_must_exist_or_be_created() {
    let partition = "/mgmt/tm/auth/partition/Shop";
    let missing_group = group("g")["uri"].as_str().unwrap().to_owned();
    for (plugin, scope) in
        [("bigip", partition), ("f5os", "/data/openconfig-vlan:vlanz"), ("azure", &missing_group)]
    {
        let (folder, _simulator) = Folder::with_simulator(plugin);
        folder.site(claiming(scope, &[])).run("plan .").exits(2).says("cannot list");
    }
    let (folder, _simulator) = Folder::with_simulator("bigip");
    folder.site(json!({"scopes": [{"uri": partition}], "resources": [{"uri": partition}]}));
    folder.run("apply . --yes --prune").exits(0);
}

#[test]
fn whatever_is_named_in_what_stays_is_spared() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let [routed, stray] = ["routed", "routed-2"].map(|name| json!({"uri": pool(name)}));
    let node = json!({"uri": "/mgmt/tm/ltm/node/db", "config": {"address": "192.0.2.7"}});
    let records = json!({"type": "string", "records": [{"name": "/a", "data": "routed"}]});
    let table = json!({"uri": "/mgmt/tm/ltm/data-group/internal/routes", "config": records});
    let script = json!({"apiAnonymous": "when HTTP_REQUEST { node 192.0.2.7 80 }"});
    let rule = json!({"uri": "/mgmt/tm/ltm/rule/r", "config": script});
    folder.make([routed.clone(), stray.clone(), node.clone(), table, rule]);
    folder.site(json!({"scopes": [{"uri": POOLS}, {"uri": "/mgmt/tm/ltm/node"}]}));
    folder.run("apply . --yes --prune").exits(0).says("routes names it");
    assert_eq!([routed, node, stray].map(|it| has(&simulator, &it)), [true, true, false]);
}

#[test]
fn a_url_or_an_apps_settings_in_another_group_spare_what_they_name() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let strays = ["shop-keys", "orders", "unused"].map(|name| widget("g", name));
    let user =
        in_group("h", "Example.Tools/jobs/j", json!({"key": "https://shop-keys.vault.azure.net/"}));
    let settings = json!({"appSettings": [{"name": "STORE", "value": "AccountName=orders;"}]});
    let app = in_group("h", "Microsoft.Web/sites/app", json!({"siteConfig": settings}));
    folder.make([group("g"), group("h"), user, app].into_iter().chain(strays.clone()));
    folder.site(json!({"scopes": [{"uri": group("g")["uri"]}]}));
    folder.run("apply . --yes --prune").exits(0);
    assert_eq!(strays.map(|it| has(&simulator, &it)), [true, true, false]);
}

#[test]
fn import_claim_and_prune_delete_no_key_and_no_tools_store() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder
        .file("key.txt", "-----BEGIN PRIVATE KEY-----\nbm90IGEga2V5\n-----END PRIVATE KEY-----\n");
    let store = "/mgmt/tm/ltm/data-group/internal/~Common~f5-appsvcs-templates~config";
    folder.make([
        json!({"uri": "/mgmt/tm/sys/file/ssl-key/next.key", "options": {"file": "key.txt"}}),
        json!({"uri": "/mgmt/tm/sys/folder/~Common~f5-appsvcs-templates"}),
        json!({"uri": store, "config": {"type": "string"}}),
    ]);
    let before = simulator.store();
    let import = folder.run("import targets.json --target lab").exits(0).out;
    assert!(!import.contains("f5-appsvcs"), "{import}");
    folder.file("import.yaml", import).site(claiming("/mgmt/tm", &[]));
    folder.run("apply . --yes --prune --strict").exits(0);
    assert_eq!(simulator.store(), before);
}
