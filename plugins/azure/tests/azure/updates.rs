//! What an update keeps, and when it is refused.

use serde_json::{Value, json};
use trueup_azure::Azure;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

const APP: &str = "App/containerApps/app";
const CACHE: &str = "Cache/redis/cache";

fn retag(path: &str) -> Value {
    resource(path, json!({"tags": {"new": "2"}}))
}

/// A change that takes a write of the resource itself.
fn resize(path: &str) -> Value {
    resource(path, json!({"tags": {"new": "2"}, "properties": {"flowTimeoutInMinutes": 5}}))
}

fn with(mut resource: Value, key: &str, value: Value) -> String {
    resource[key] = value;
    manifest([resource])
}

#[test]
fn a_put_keeps_the_subnets_tags_and_settings_that_are_not_mentioned() {
    let (lab, guard) = (lab(), "Network/networkSecurityGroups/guard");
    put(&lab, guard, &located(json!({})));
    let mut body = network();
    body["tags"] = json!({"old": "1"});
    body["properties"]["dhcpOptions"] = json!({"dnsServers": ["10.0.0.4"]});
    body["properties"]["subnets"] = json!([{"name": "web", "properties": {
        "addressPrefix": "10.0.1.0/24", "networkSecurityGroup": {"id": id(guard)},
    }}]);
    put(&lab, NETWORK, &body);
    let mut expected = lab.sim.store();
    expected[id(NETWORK).to_lowercase()]["tags"]["new"] = "2".into();
    expected[id(NETWORK).to_lowercase()]["properties"]["flowTimeoutInMinutes"] = 5.into();

    let applied = lab.converge(&manifest([resize(NETWORK)]));
    assert_eq!(lab.sim.store(), expected);
    let sent = &first(&applied)["requests"][0]["body"];
    assert_eq!((sent.get("etag"), sent["properties"].get("provisioningState")), (None, None));
}

#[test]
fn a_fixed_field_keeps_its_live_value_while_the_rest_changes() {
    let lab = lab();
    put(&lab, NETWORK, &network());
    lab.converge(&want(NETWORK, json!({"location": "eastus", "tags": {"new": "2"}})));
    let held = stored(&lab, NETWORK);
    assert_eq!((&held["location"], &held["tags"]["new"]), (&json!("westeurope"), &json!("2")));
}

#[test]
fn a_subnet_moves_between_one_prefix_and_several() {
    let (lab, subnet) = (lab(), format!("{NETWORK}/subnets/web"));
    put(&lab, NETWORK, &network());
    let one = ("addressPrefix", json!("10.0.1.0/24"));
    let several = ("addressPrefixes", json!(["10.0.1.0/24", "10.0.2.0/24"]));
    for (name, value) in [&one, &several, &one] {
        lab.converge(&want(&subnet, json!({"properties": {*name: value}})));
        assert_eq!(stored(&lab, &subnet)["properties"][name], *value);
    }
}

#[test]
fn a_put_keeps_the_rules_of_a_security_group_and_their_other_settings() {
    let (lab, guard) = (lab(), "Network/networkSecurityGroups/guard");
    let rules = |properties| json!({"securityRules": [{"name": "web", "properties": properties}]});
    let rule = json!({
        "priority": 100, "protocol": "Tcp", "access": "Allow", "direction": "Inbound",
        "sourcePortRange": "*", "destinationPortRange": "443",
        "sourceAddressPrefix": "*", "destinationAddressPrefix": "*",
    });
    put(&lab, guard, &located(rules(rule)));
    let held = || stored(&lab, &format!("{guard}/securityRules/web"))["properties"].take();
    let mut expected = held();
    lab.converge(&manifest([resize(guard)]));
    assert_eq!(held(), expected);

    lab.converge(&want(guard, located(rules(json!({"destinationPortRanges": ["443", "80"]})))));
    expected.as_object_mut().unwrap().remove("destinationPortRange");
    expected["destinationPortRanges"] = json!(["443", "80"]);
    assert_eq!(held(), expected);
}

#[test]
fn a_patch_sends_only_the_change_with_the_tags_merged() {
    let lab = lab();
    let mut resource = resource(WIDGET, located(json!({"size": 1})));
    resource["config"]["tags"] = json!({"old": "1"});
    let created = lab.converge(&with(resource, "method", json!("PATCH")));
    assert_eq!(first(&created)["requests"][0]["method"], "PUT");

    let applied = lab.converge(&with(resize(WIDGET), "method", json!("PATCH")));
    let tags = json!({"old": "1", "new": "2"});
    let body = json!({"tags": tags, "properties": {"flowTimeoutInMinutes": 5}});
    let request = json!({"method": "PATCH", "uri": uri(WIDGET), "body": body});
    assert_eq!(first(&applied)["requests"], json!([request]));
    assert_eq!(stored(&lab, WIDGET)["tags"], tags);
}

#[test]
fn a_patch_that_azure_would_ignore_is_warned_of() {
    let lab = lab();
    put(&lab, NETWORK, &network());
    let change = resource(NETWORK, json!({"properties": {"flowTimeoutInMinutes": 5}}));
    let plan = lab.plan(&with(change, "method", json!("PATCH")));
    assert!(warning(&plan, "patch-ignored").contains("PUT"));
    assert_eq!(lab.plan(&with(retag(NETWORK), "method", json!("PATCH")))["summary"]["warnings"], 0);
}

#[test]
fn after_a_412_the_other_writers_change_is_kept() {
    let lab = lab_with("concurrent-edit=1");
    put(&lab, NETWORK, &network());
    lab.converge(&manifest([resize(NETWORK)]));
    assert_eq!(statuses(&lab, "PUT"), [412, 200]);
    assert_eq!(stored(&lab, NETWORK)["tags"], json!({"edited-by": "someone-else", "new": "2"}));
}

#[test]
fn after_a_412_a_change_that_was_not_approved_is_not_made() {
    let lab = lab_with("concurrent-edit=1");
    put(&lab, NETWORK, &network());
    let mut change = resize(NETWORK);
    change["config"]["tags"] = json!({"edited-by": "me"});
    let applied = lab.apply(&manifest([change]));
    assert_error(&applied, "since the plan");
    assert_eq!(stored(&lab, NETWORK)["tags"]["edited-by"], "someone-else");
}

#[test]
fn every_write_has_a_precondition_even_when_the_etag_is_only_a_header() {
    let live = json!({"status": 200, "headers": {"etag": "\"7\""}, "body": {"properties": {}}});
    let absent = manifest([json!({"uri": uri(WIDGET), "state": "absent"})]);
    for (read, text, method, header, value) in [
        (not_found(), widget(1), "PUT", "if-none-match", "*"),
        (live.clone(), widget(1), "PUT", "if-match", "\"7\""),
        (live, absent, "DELETE", "if-match", "\"7\""),
    ] {
        let mock = Mock::replying(vec![read.clone(), read, reply(400, Value::Null)]);
        mock.lab::<Azure>().apply(&text);
        let write = mock.take_seen().pop().unwrap();
        assert_eq!((&*write.method, &*write.headers[header]), (method, value));
    }
}

#[test]
fn a_secret_entry_without_its_value_is_kept_by_a_merge() {
    let lab = lab();
    let secrets = |list: Value| located(json!({"configuration": {"secrets": list}}));
    let (kept, dropped) =
        (json!({"name": "kept", "value": "hush"}), json!({"name": "dropped", "value": "shush"}));
    put(&lab, APP, &secrets(json!([kept, dropped])));
    lab.converge(&manifest([resize(APP)]));
    assert!(statuses(&lab, "PUT").is_empty());
    let stored_secrets = &stored(&lab, APP)["properties"]["configuration"]["secrets"];
    assert_eq!(*stored_secrets, json!([kept, dropped]));

    lab.converge(&want(APP, secrets(json!([kept]))));
    assert_eq!(stored(&lab, APP)["properties"]["configuration"]["secrets"], json!([kept]));
}

#[test]
fn empty_fields_do_not_disguise_a_secret_entry() {
    let secrets = json!([{"name": "a", "keyVaultUrl": "", "identity": ""}]);
    let live = located(json!({"configuration": {"secrets": secrets}}));
    let lab = Mock::replying(vec![reply(200, live)]).lab::<Azure>();
    assert_error(&lab.plan(&manifest([resize(WIDGET)])), "secrets[a]");
}

#[test]
fn a_repeated_name_does_not_disguise_a_secret_entry() {
    let live = reply(200, r#"{"properties": {"secrets": [{"name": "a", "name": "a"}]}}"#.into());
    let lab = Mock::replying(vec![live]).lab::<Azure>();
    assert_error(&lab.plan(&manifest([resize(WIDGET)])), "secrets[a]");
}

#[test]
fn a_live_name_that_looks_like_a_kept_credential_is_written_back() {
    let live = located(json!({"${keep:secret}": "a"}));
    let lab = Mock::replying(vec![reply(200, live)]).lab::<Azure>();
    assert_eq!(first(&lab.plan(&manifest([resize(WIDGET)])))["action"], "update");
}

#[test]
fn a_password_that_the_reply_leaves_out_stops_a_put() {
    const GROUP: &str = "ContainerInstance/containerGroups/jobs";
    let login = json!({"server": "registry.example.com", "username": "pull"});
    let live = located(json!({"imageRegistryCredentials": [login], "restartPolicy": "Never"}));
    let lab = Mock::replying(vec![reply(200, live)]).lab::<Azure>();
    let plan = lab.plan(&want(GROUP, located(json!({"restartPolicy": "Always"}))));
    assert_error(&plan, "/properties/imageRegistryCredentials[registry.example.com]/password");
}

#[test]
fn a_mask_is_never_sent_back_even_when_the_risk_is_allowed() {
    let lab = lab();
    let backup = json!({"rdb-storage-connection-string": "AccountName=a;AccountKey=hush"});
    put(&lab, CACHE, &located(json!({"redisConfiguration": backup})));
    let path = "/properties/redisConfiguration/rdb-storage-connection-string";
    assert_error(&lab.plan(&manifest([resize(CACHE)])), path);

    let mut supplied = resize(CACHE);
    supplied["config"]["properties"]["redisConfiguration"] = backup;
    assert_eq!(first(&lab.plan(&manifest([supplied])))["action"], "update");

    let applied = lab.converge(&with(resize(CACHE), "options", json!({"allow_secret_loss": true})));
    assert!(warning(&applied, "secret-at-risk").contains(path));
    assert!(!stored(&lab, CACHE).to_string().contains("[key hidden]"));
}

#[test]
fn a_wildcard_is_not_taken_for_a_mask() {
    let lab = lab();
    let with_value = |value| located(json!({"links": [{"name": "a", "key": value}]}));
    put(&lab, WIDGET, &with_value("********"));
    assert_error(&lab.plan(&manifest([resize(WIDGET)])), "/properties/links[a]/key");
    put(&lab, WIDGET, &with_value("*"));
    lab.converge(&manifest([resize(WIDGET)]));
    assert_eq!(stored(&lab, WIDGET)["properties"]["links"][0]["key"], "*");
}

#[test]
fn tags_alone_are_merged_so_that_another_writers_tag_stays() {
    let lab = lab_with("concurrent-edit=1");
    let mut live = located(json!({}));
    live["tags"] = json!({"old": "1", "kept": "1"});
    put(&lab, WIDGET, &live);
    let applied = lab.converge(&with(retag(WIDGET), "remove", json!(["/tags/old"])));
    let operations = first(&applied)["requests"].as_array().unwrap().iter();
    let operations: Vec<_> = operations.map(|it| &it["body"]["operation"]).collect();
    assert_eq!(operations, ["Delete", "Merge"]);
    let tags = json!({"kept": "1", "edited-by": "someone-else", "new": "2"});
    assert_eq!(stored(&lab, WIDGET)["tags"], tags);
}
