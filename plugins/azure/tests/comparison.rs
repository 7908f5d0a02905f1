//! Offline comparison: the cases, the recorded pairs and imported rules.

use std::path::Path;

use serde_json::{Value, json};
use trueup_azure::{Azure, rules_from_openapi};
use trueup_host::{Host, Table};
use trueup_sdk::{
    Address, Change, Description, Location, Plugin, Result, Session, Side, Steps, Target,
};
use trueup_testkit::{diff, host, recorded, run_cases};

#[test]
fn cases() {
    run_cases::<Azure>("cases");
}

/// The general rules and the generated facts alone.
#[derive(Default)]
struct Uncurated(Azure);

impl Plugin for Uncurated {
    fn describe(&self) -> Description {
        let mut description = self.0.describe();
        description.rules.retain(|(name, _)| name == "general.yaml");
        description
    }

    fn locate(&self, address: &Address) -> Result<Location> {
        self.0.locate(address)
    }

    fn steps(&self, change: &Change) -> Result<Steps> {
        self.0.steps(change)
    }

    fn connect(&self, target: &Target, host: trueup_sdk::Host) -> Result<Box<dyn Session>> {
        self.0.connect(target, host)
    }

    fn normalise(&self, name: &str, text: &str, side: Side, context: &str) -> Option<String> {
        self.0.normalise(name, text, side, context)
    }

    fn compare(&self, name: &str, field: &trueup_sdk::Field) -> Result<trueup_sdk::Answer> {
        self.0.compare(name, field)
    }

    fn generated_rules(&self, name: &str) -> Result<String> {
        self.0.generated_rules(name)
    }
}

fn warns_of(got: &Value, code: &str) -> bool {
    got["warnings"].as_array().unwrap().iter().any(|it| it["code"] == code)
}

/// Asserts that no recorded change is missed, and that at most so many false ones are reported.
fn check_recorded_pairs(host: &Host, file: &str, most_false: usize) {
    let file = recorded(file);
    let (mut false_changes, mut with_unknown_fields) = (Vec::new(), 0);
    for line in std::fs::read_to_string(file).unwrap().lines() {
        let pair: Value = serde_json::from_str(line).unwrap();
        let got = diff(host, &pair["resource"], &pair["have"], false);
        if pair["expect"]["action"] == "update" {
            assert_eq!(got["action"], "update", "{}", pair["id"]);
        } else if got["action"] != "none" || warns_of(&got, "not-updatable") {
            false_changes.push(pair["id"].to_string());
        } else if warns_of(&got, "unknown-field") {
            with_unknown_fields += 1;
        }
    }
    println!("{with_unknown_fields} unchanged with a warning of an unknown field");
    println!("{} false changes: {false_changes:#?}", false_changes.len());
    assert!(false_changes.len() <= most_false);
}

#[test]
#[ignore = "needs recorded data"]
fn recorded_pairs() {
    check_recorded_pairs(&host::<Azure>(), "azure-pairs.jsonl", 4);
}

#[test]
#[ignore = "needs recorded data"]
fn recent_recorded_pairs() {
    check_recorded_pairs(&host::<Azure>(), "azure-modern/pairs.jsonl", 49);
}

#[test]
#[ignore = "needs recorded data"]
fn recorded_pairs_without_the_curated_rules() {
    let mut host = Host::default();
    host.add_plugin(Table::of::<Uncurated>()).unwrap();
    check_recorded_pairs(&host, "azure-pairs.jsonl", 32);
}

#[test]
fn the_newest_facts_of_every_type_load() {
    let host = host::<Azure>();
    for block in include_str!("../facts/types.txt").split("\n\n") {
        let header = block.lines().next().unwrap();
        let (resource_type, _) = header.split_once(' ').unwrap();
        let (namespace, types) = resource_type.split_once('/').unwrap();
        let (path, version) = (types.replace('/', "/x/"), header.rsplit(' ').next().unwrap());
        let uri = format!("/subscriptions/s/providers/{namespace}/{path}/x?api-version={version}");
        let resource = json!({"uri": uri, "config": {"tags": {"a": "b"}}});
        let got = diff(&host, &resource, &json!({"tags": {"a": "b"}}), false);
        assert_eq!(got["action"], "none", "{resource_type}: {got}");
    }
}

fn host_with_imported_rules(specification: &Path) -> Host {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rules.yaml");
    std::fs::write(&file, rules_from_openapi(specification).unwrap()).unwrap();
    let mut host = host::<Azure>();
    host.add_rules(file).unwrap();
    host
}

fn verdict(host: &Host, resource: &str, want: &Value, have: &Value) -> &'static str {
    let uri = format!("/subscriptions/s/resourceGroups/g/providers/{resource}?api-version=1");
    let resource = json!({"uri": uri, "config": {"properties": want}});
    let got = diff(host, &resource, &json!({"properties": have}), false);
    match got["action"].as_str() {
        Some("update") => "changed",
        Some("none") if !got["warnings"][0].is_null() => "fixed",
        Some("none") if !got["not_compared"][0].is_null() => "not compared",
        Some("none") => "same",
        _ => panic!("{got}"),
    }
}

#[test]
fn imported_rules_follow_the_specification() {
    let host = host_with_imported_rules(Path::new("tests/openapi/widgets.json"));
    let (a, b) = (json!({"face": "a", "edge": 1}), json!({"face": "b", "edge": 1}));
    for (field, want, have, expected) in [
        ("serial", json!("a"), json!("b"), "not compared"),
        ("unlockCode", json!("hunter22"), json!(null), "not compared"),
        ("seed", json!("a"), json!(null), "not compared"),
        ("seed", json!("a"), json!("b"), "changed"),
        ("baseColour", json!("red"), json!("Blue"), "fixed"),
        ("colour", json!("blue"), json!("Blue"), "same"),
        ("colour", json!("red"), json!("Blue"), "changed"),
        ("count", json!(3), json!(null), "same"),
        ("count", json!(4), json!(null), "changed"),
        ("marks", json!([a, b]), json!([b, a]), "same"),
        ("extra", json!({"mode": "a"}), json!({"mode": "A"}), "changed"),
        ("shape", json!({"area": 1}), json!({"area": 2}), "not compared"),
        ("shape", json!({"size": 1}), json!({"size": 2}), "changed"),
    ] {
        let (want, have) = (json!({field: want}), json!({field: have}));
        assert_eq!(verdict(&host, "Example.Widgets/widgets/x", &want, &have), expected, "{want}");
    }
    let (want, have) = (json!({"serial": "a"}), json!({"serial": "b"}));
    assert_eq!(verdict(&host, "Example.Widgets/gadgets/x", &want, &have), "changed");
}

#[test]
#[ignore = "needs recorded data"]
fn a_published_specification_is_imported() {
    let file = recorded(
        "azure-schemas/openapi/redhatopenshift/resource-manager/Microsoft.RedHatOpenShift/\
         hcpopenshiftclusters/preview/2024-06-10-preview/openapi.json",
    );
    let host = host_with_imported_rules(&file);
    let cluster = "Microsoft.RedHatOpenShift/hcpOpenShiftClusters/x";
    let [want, have] = ["10.0.0.0/16", "10.1.0.0/16"].map(|it| json!({"network": {"podCidr": it}}));
    assert_eq!(verdict(&host, cluster, &want, &have), "fixed");
}

#[test]
fn a_bad_specification_is_refused_with_its_cause() {
    let with_body = |reference: &str| {
        let body = json!({"in": "body", "schema": {"$ref": reference}});
        json!({"swagger": "2.0", "paths": {"/a": {"put": {"parameters": [body]}}}}).to_string()
    };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("api.json");
    for (text, cause) in [
        ("{".into(), "is not JSON"),
        (r#"{"openapi": "3.0.0"}"#.into(), "no OpenAPI 2.0"),
        (r#"{"swagger": "2.0"}"#.into(), "no `put`"),
        (with_body("#/definitions/Missing"), "nothing is defined there"),
        (with_body("missing.json#/definitions/A"), "cannot read"),
        (with_body("https://a.example/b.json#/definitions/A"), "save that file"),
    ] {
        std::fs::write(&file, text).unwrap();
        let message = rules_from_openapi(&file).unwrap_err().message;
        assert!(message.contains(cause) && message.contains("api.json"), "{message}");
    }
}
