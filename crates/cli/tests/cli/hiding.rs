//! Secrets that no rule names: known by their shape, and kept out of every output and file.

use serde_json::{Value, json};

use crate::world::{SUBSCRIPTION, by_hand, live};
use crate::{Folder, Ran};

const SECRET: &str = "Zq9-made-up-value";
const RULE: &str = "/mgmt/tm/ltm/rule/~Common~login";

fn irule(path: &str, token: &str) -> String {
    format!(
        "when HTTP_REQUEST {{\n  HTTP::header insert Authorization \"Bearer {token}\"\n  HTTP::path /{path}\n}}"
    )
}

fn diff(plugin: &str, resource: Value, have: Value) -> Ran {
    let folder = Folder::new();
    folder.file("want.json", resource.to_string()).file("have.json", have.to_string());
    folder.run(&format!("diff --plugin {plugin} want.json have.json --show-requests --explain"))
}

fn azure(path: &str, properties: Value) -> Value {
    let uri = format!(
        "{SUBSCRIPTION}/resourceGroups/g/providers/Microsoft.{path}?api-version=2023-11-01"
    );
    json!({"uri": uri, "config": {"properties": properties}})
}

#[test]
fn each_shape_is_hidden_in_a_field_that_no_rule_names() {
    let key = format!("-----BEGIN PRIVATE KEY-----\n{SECRET}\n-----END PRIVATE KEY-----");
    for value in [
        json!(key),
        json!(format!("Authorization: Basic {SECRET}")),
        json!(format!("amqp://me:{SECRET}@queue.example.com")),
        json!(format!("https://a.example.com/in?a=1&sig={SECRET}")),
        json!(format!("Endpoint=sb://a/;SharedAccessKey={SECRET}")),
        json!({"type": "SecureString", "value": SECRET}),
        json!([{"name": "DB_PASSWORD", "value": SECRET}]),
        json!({"isSecret": true, "value": SECRET}),
    ] {
        let ran = diff("azure", azure("Example/widgets/w", json!({"a": value})), Value::Null);
        assert!(!ran.out.contains(SECRET) && ran.out.contains("(secret)"), "{}", ran.out);
    }
}

#[test]
fn a_field_that_azure_marks_as_sensitive_is_hidden() {
    let certificate = "Automation/automationAccounts/a/certificates/c";
    let ran = diff("azure", azure(certificate, json!({"base64Value": SECRET})), Value::Null);
    assert!(!ran.exits(1).out.contains(SECRET));
}

#[test]
fn a_hidden_value_is_still_compared_and_the_text_around_it_is_shown() {
    let want = json!({"uri": RULE, "config": {"apiAnonymous": irule("web", SECRET)}});
    let have = |token| json!({"name": "login", "apiAnonymous": irule("web", token)});
    diff("bigip", want.clone(), have(SECRET)).exits(0);
    let ran = diff("bigip", want, have("Older-made-up-7")).exits(1).says("HTTP::path /web");
    assert!(!ran.out.contains("made-up"), "{}", ran.out);
}

#[test]
fn an_object_of_settings_is_no_secret_because_of_its_name() {
    let key_only = json!({"authOptions": {"apiKeyOnly": {}}});
    let either = json!({"authOptions": {"aadOrApiKey": {"aadAuthFailureMode": "http403"}}});
    for (want, have) in [(&key_only, &either), (&either, &key_only)] {
        let want = azure("Search/searchServices/s", want.clone());
        diff("azure", want, json!({"properties": have})).exits(1);
    }
}

#[test]
fn an_import_watches_the_text_around_a_credential_and_a_repair_keeps_the_live_one() {
    let (folder, device) = Folder::with_simulator("bigip");
    let rule = json!({"name": "login", "apiAnonymous": irule("web", SECRET)});
    by_hand(&device, "POST", "/mgmt/tm/ltm/rule", rule);
    let import = folder.run("import targets.json --target lab --uri /mgmt/tm/ltm/rule").exits(0);
    assert!(!import.out.contains(SECRET), "{}", import.out);
    folder.file("site.yaml", &import.out).run("plan . --exit-code").exits(0);

    by_hand(&device, "PATCH", RULE, json!({"apiAnonymous": irule("other", "Newer-made-up-8")}));
    folder.run("plan . --exit-code").exits(1);
    folder.run("apply . --yes").exits(0);
    assert_eq!(live(&device, RULE)["apiAnonymous"], irule("web", "Newer-made-up-8"));
}

#[test]
fn a_saved_plan_holds_no_live_value_that_it_does_not_show_and_still_goes_stale() {
    let (folder, cloud) = Folder::with_simulator("azure");
    let widget = |properties| crate::world::in_group("g", "Example.Tools/widgets/w", properties);
    let uri = widget(json!({}))["uri"].as_str().unwrap().to_owned();
    folder.make([crate::world::group("g"), widget(json!({"size": 1, "note": "unremarkable"}))]);
    folder.wanting([widget(json!({"size": 2}))]).run("plan . --out change.plan").exits(0);
    assert!(!folder.read("change.plan").contains("unremarkable"));

    by_hand(&cloud, "PUT", &uri, widget(json!({"size": 1, "note": "moved"}))["config"].clone());
    folder.run("apply change.plan --yes").exits(2).says("stale");
}

#[test]
fn a_variable_that_is_named_like_a_secret_is_one_wherever_it_stands() {
    let (folder, _device) = Folder::with_simulator("bigip");
    folder.wanting([json!({"uri": RULE, "config": {"apiAnonymous": "# ${env:SHOP_TOKEN}"}})]);
    let ran = Ran::of(folder.command("plan . --show-requests").env("SHOP_TOKEN", SECRET), "");
    assert!(!ran.exits(0).says("# (secret)").out.contains(SECRET));
}
