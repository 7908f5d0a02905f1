//! Import, prune and undo.

use serde_json::{Value, json};
use trueup_azure::Azure;
use trueup_testkit::Lab;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

const EXAMPLE: &str = include_str!("../../../../examples/azure.yaml");
const STRAY: &str = "Example/widgets/stray";

fn with_example() -> Lab {
    let lab = Lab::start::<Azure>();
    lab.converge(EXAMPLE);
    lab
}

fn in_shop(path: &str) -> String {
    uri(path).replace("/lab", "/shop")
}

/// A manifest that claims a scope.
fn claiming(scope: &str, resources: &[Value]) -> String {
    json!({"scopes": [{"uri": scope}], "resources": resources}).to_string()
}

#[test]
fn an_import_plans_clean_and_rebuilds_the_example() {
    let lab = with_example();
    let imported = lab.import(&[]);
    let plan = lab.plan(&imported);
    assert_eq!(plan["summary"]["none"], 5, "{plan:#}");
    assert_eq!(plan["summary"]["warnings"], 0, "{plan:#}");
    for noise in [
        "etag",
        "provisioningState",
        "resourceGuid",
        "defaultSecurityRules",
        "primaryEndpoints",
        "vaultUri",
        "securityRules/https",
        "type:",
        "enableDdosProtection",
        "privateLinkServiceNetworkPolicies",
        "encryption",
    ] {
        assert!(!imported.contains(noise), "{noise} in {imported}");
    }
    let empty = Lab::start::<Azure>();
    empty.converge(&imported);
    assert_eq!(empty.sim.store(), lab.sim.store());
}

#[test]
fn a_scope_may_be_a_subscription_a_group_a_collection_or_a_resource() {
    let lab = with_example();
    lab.sim.set_fault("small-pages").unwrap();
    let shop = GROUP.replace("/lab", "/shop");
    let networks = format!("{shop}/providers/Microsoft.Network/virtualNetworks");
    for (scope, count, part) in [
        (format!("/subscriptions/{SUBSCRIPTION}"), 5, "shop-keys?api-version=2023-07-01"),
        (shop.to_uppercase(), 5, "shop-net?api-version=2024-03-01"),
        (format!("{networks}/"), 1, "shop-net?api-version=2024-03-01"),
        (
            format!("{networks}/shop-net/subnets?api-version=2023-09-01"),
            2,
            "web?api-version=2023-09-01",
        ),
        (format!("{networks}/shop-net/subnets/data"), 1, "data?api-version=2024-03-01"),
    ] {
        let imported = lab.import(&[&scope]);
        assert!(imported.contains(part), "{scope}: {imported}");
        assert_eq!(lab.plan(&imported)["summary"]["none"], count, "{scope}: {imported}");
    }
}

#[test]
fn an_import_holds_a_sites_configuration_and_no_secret() {
    let lab = lab();
    let settings = json!([{"name": "KEY", "value": "hush-hush"}]);
    let site_config = json!({"minTlsVersion": "1.3", "appSettings": settings});
    put(&lab, "Web/sites/shop", &located(json!({"siteConfig": site_config})));
    let backup = json!({"rdb-storage-connection-string": "AccountName=a;AccountKey=hush"});
    put(&lab, "Cache/Redis/cache", &located(json!({"redisConfiguration": backup})));
    let secrets = json!({"secrets": [{"name": "a", "value": "hush"}]});
    put(&lab, "App/containerApps/app", &located(json!({"configuration": secrets})));

    let imported = lab.import(&[GROUP]);
    assert!(imported.contains("minTlsVersion"), "{imported}");
    assert!(!imported.contains("hush") && !imported.contains("key hidden"), "{imported}");
    assert_eq!(lab.plan(&imported)["summary"]["none"], 4, "{imported}");
}

#[test]
fn undo_removes_what_was_created() {
    let lab = Lab::start::<Azure>();
    lab.converge(&lab.apply_with_undo(EXAMPLE));
    assert_eq!(lab.sim.store(), json!({}));
}

#[test]
fn undo_reverses_updates() {
    let lab = with_example();
    let mut before = lab.sim.store();
    let update = |path: &str, config: Value| json!({"uri": in_shop(path), "config": config});
    let properties = |path: &str, it: Value| update(path, json!({"properties": it}));
    let mut patch = update(
        "Storage/storageAccounts/shoporders",
        json!({"tags": {"new": "1"}, "properties": {"accessTier": "Hot", "allowSharedKeyAccess": false}}),
    );
    patch["method"] = "PATCH".into();
    let guard = in_shop("Network/networkSecurityGroups/shop-web");
    let guard = json!({"id": guard.split('?').next()});
    let undo = lab.apply_with_undo(&manifest([
        update("", json!({"tags": {"env": "live", "owner": "me"}})),
        patch,
        properties("Network/networkSecurityGroups/shop-web", json!({"securityRules": []})),
        properties(
            "Network/virtualNetworks/shop-net/subnets/data",
            json!({"addressPrefixes": ["10.20.3.0/24"], "networkSecurityGroup": guard}),
        ),
        properties(
            "KeyVault/vaults/shop-keys",
            json!({"networkAcls": {"ipRules": [{"value": "192.0.2.0/24"}]}}),
        ),
    ]));
    assert_ne!(lab.sim.store(), before);
    // Once it has been set, it can only be given its default.
    let account = id("Storage/storageAccounts/shoporders").replace("/lab", "/shop").to_lowercase();
    before[account]["properties"]["allowSharedKeyAccess"] = true.into();
    lab.converge(&undo);
    assert_eq!(lab.sim.store(), before, "{undo}");
}

#[test]
fn undoing_the_first_tag_spares_those_that_came_later() {
    let lab = lab();
    put(&lab, "Sql/servers/db", &located(json!({"administratorLoginPassword": "hush"})));
    let tagged = |tags| manifest([json!({"uri": uri("Sql/servers/db"), "config": {"tags": tags}})]);
    let undo = lab.apply_with_undo(&tagged(json!({"mine": "1", "*": "2"})));
    lab.converge(&tagged(json!({"later": "3"})));
    lab.converge(&undo);
    let store = lab.sim.store().to_string();
    assert!(store.contains(r#""tags":{"later":"3"}"#), "{undo}{store}");
}

#[test]
fn undo_names_a_password_that_goes_along_with_another_change() {
    let lab = lab();
    put(&lab, "Sql/servers/db", &located(json!({"administratorLoginPassword": "hush"})));
    let undo_of = |tag: &str, properties: Value| {
        let config = json!({"tags": {tag: "1"}, "properties": properties});
        lab.apply_with_undo(&manifest([json!({"uri": uri("Sql/servers/db"), "config": config})]))
    };
    assert!(!undo_of("a", json!({})).contains("cannot fully restore"));
    let undo = undo_of("b", json!({"administratorLoginPassword": "shush"}));
    assert!(undo.contains("administratorLoginPassword is a secret that the write"), "{undo}");
    assert!(!undo.contains("hush"), "{undo}");
}

#[test]
fn undo_recreates_what_was_deleted() {
    let lab = with_example();
    let before = lab.sim.store();
    let undo = lab.apply_with_undo(&EXAMPLE.replace("\n  - ", "\n  - state: absent\n    "));
    assert_eq!(lab.sim.store(), json!({}));
    lab.converge(&undo);
    assert_eq!(lab.sim.store(), before, "{undo}");
}

#[test]
fn undo_says_that_it_cannot_restore_a_password() {
    let lab = lab();
    let login = json!({"administratorLogin": "admin", "administratorLoginPassword": "hush"});
    put(&lab, "Sql/servers/db", &located(login));
    let undo =
        lab.apply_with_undo(&manifest([json!({"uri": uri("Sql/servers/db"), "state": "absent"})]));
    assert!(undo.contains("administrator's password") && !undo.contains("hush"), "{undo}");
}

#[test]
fn prune_deletes_a_stray_resource_and_nothing_else() {
    let lab = lab();
    put(&lab, WIDGET, &located(json!({"uses": id("Example/widgets/used")})));
    put(&lab, "Example/widgets/used", &located(json!({})));
    put(&lab, "Compute/disks/attached", &json!({"managedBy": id(WIDGET)}));
    let expected = lab.sim.store();
    put(&lab, STRAY, &located(json!({})));
    lab.prune(&claiming(GROUP, &[resource(WIDGET, located(json!({})))]));
    assert_eq!(lab.sim.store(), expected);
}

#[test]
fn a_group_is_not_pruned_with_its_contents() {
    for scope in [GROUP.into(), uri(""), format!("/subscriptions/{SUBSCRIPTION}")] {
        let lab = lab();
        let expected = lab.sim.store();
        put(&lab, STRAY, &located(json!({})));
        lab.prune(&claiming(&scope, &[]));
        assert_eq!(lab.sim.store(), expected, "{scope}");
    }
}

#[test]
fn nothing_in_another_owners_group_is_pruned() {
    let lab = lab();
    put(&lab, "", &json!({"location": "westeurope", "managedBy": "/subscriptions/other"}));
    put(&lab, STRAY, &located(json!({})));
    let expected = lab.sim.store();
    for scope in [
        GROUP.into(),
        id("Example/widgets"),
        format!("/subscriptions/{SUBSCRIPTION}/resourceGroups"),
    ] {
        lab.prune(&claiming(&scope, &[]));
        assert_eq!(lab.sim.store(), expected, "{scope}");
    }
    assert!(!lab.import(&[]).contains("stray"));
}

#[test]
fn a_scope_that_does_not_exist_yet_is_empty() {
    let lab = Lab::start::<Azure>();
    lab.converge(&claiming(GROUP, &[resource("", located(json!({})))]));
}

#[test]
fn neither_an_inherited_member_nor_part_of_a_list_is_pruned() {
    let locks = "/providers/Microsoft.Authorization/locks";
    let inherited = json!({"value": [{"id": format!("/subscriptions/{SUBSCRIPTION}{locks}/a")}]});
    let cut_short = json!({"value": [{"id": format!("{GROUP}{locks}/a")}], "nextLink": "/next"});
    for (page, is_error) in [(inherited, false), (cut_short, true)] {
        let mock = Mock::start(move |seen| match seen.url.split('?').next() {
            Some("/next") => not_found(),
            Some(path) if path.ends_with(locks) => reply(200, page.clone()),
            _ => reply(200, json!({})),
        });
        let pruned = mock.lab::<Azure>().prune(&claiming(&format!("{GROUP}{locks}"), &[]));
        assert_eq!(pruned["notes"][0]["is_error"] == true, is_error, "{pruned:#}");
        assert!(mock.take_seen().iter().all(|seen| seen.method == "GET"));
    }
}

#[test]
fn an_import_can_follow_what_a_resource_refers_to() {
    let lab = with_example();
    let mut options = trueup_host::Options::default();
    options.follow_references = true;
    let account = in_shop("Storage/storageAccounts/shoporders");
    let imported = lab.manifest("resources: []").import("lab", &[&account], options).unwrap();
    let imported = imported.to_yaml();
    assert!(!imported.contains("shop-keys"), "{imported}");
    assert_eq!(Lab::start::<Azure>().converge(&imported)["summary"]["create"], 4, "{imported}");
}
