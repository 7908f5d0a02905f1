//! `--learn`.

use serde_json::{Value, json};

use crate::{Folder, Ran, snapshot};

const GROUP: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g";

fn diff(folder: &Folder, resource: &Value, have: &Value, flags: &str) -> Ran {
    folder.file("want.json", resource.to_string()).file("have.json", have.to_string());
    folder.run(&format!("diff --plugin azure want.json have.json {flags}"))
}

fn widget(properties: Value) -> Value {
    json!({"uri": format!("{GROUP}/providers/Example.Things/widgets/w?api-version=2024-01-01"), "config": {"properties": properties}})
}

#[test]
fn a_learned_rule_accepts_just_its_two_values() {
    // What is sent, what reads back, another wanted value, and another live one.
    for [sent, stored, other_wanted, other_live] in [
        [json!({"v": "2.0"}), json!({"v": "12.0"}), json!({"v": "3.0"}), json!({"v": "13.0"})],
        [json!({"v": "$${env:X}"}), json!({}), json!({"v": "y"}), json!({"v": "z"})],
        [
            json!({"l": [{"name": "a"}]}),
            json!({"l": [{"name": "A_"}]}),
            json!({"l": [{"name": "b"}]}),
            json!({"l": []}),
        ],
        [
            json!({"l": ["a"]}),
            json!({"l": ["a", "auto"]}),
            json!({"l": ["a", "b"]}),
            json!({"l": ["a", "auto", "c"]}),
        ],
    ] {
        let folder = Folder::new();
        let (want, have) = (widget(sent), json!({"properties": stored}));
        diff(&folder, &want, &have, "--learn learned.yaml").exits(1);
        let report =
            diff(&folder, &want, &have, "--rules learned.yaml --format json").exits(0).json();
        assert_eq!(report["resources"][0]["learned"][0]["rule"], "learned");
        diff(&folder, &widget(other_wanted), &have, "--rules learned.yaml").exits(1);
        diff(&folder, &want, &json!({"properties": other_live}), "--rules learned.yaml").exits(1);
        let elsewhere = serde_json::from_str(&want.to_string().replace("/w?", "/w2?")).unwrap();
        diff(&folder, &elsewhere, &have, "--rules learned.yaml").exits(1);
    }
}

#[test]
fn learning_adds_to_a_file_once_and_leaves_out_secrets() {
    let folder = Folder::new();
    folder
        .file("learned.yaml", "# Ours.\nrules: [{path: /properties/n, comparison: insensitive}]\n");
    let mut want = widget(json!({"n": "A", "v": 1, "gone": true, "k": "marked-1"}));
    want["secrets"] = json!(["marked-1"]);
    for _ in 0..2 {
        let ran = diff(
            &folder,
            &want,
            &json!({"properties": {"n": "a", "v": 2}}),
            "--learn learned.yaml",
        )
        .exits(1);
        assert!(ran.err.contains("/properties/k holds a secret"), "{}", ran.err);
    }
    let learned = folder.read("learned.yaml");
    assert!(learned.matches("learned:").count() == 2 && !learned.contains("marked"), "{learned}");
    snapshot!("learned", learned);
}

#[test]
fn apply_learns_what_the_service_stored_but_not_a_write_that_did_not_happen() {
    // The simulator keeps no field of a pool that it does not know, as a device drops some.
    let apply = |flags: &'static str| {
        std::thread::spawn(move || {
            let (folder, _simulator) = Folder::with_simulator("bigip");
            let pool = |config| {
                format!("resources: [{{uri: /mgmt/tm/ltm/pool/~Common~web, config: {{{config}}}}}]")
            };
            folder.file("site.yaml", pool("colour: blue"));
            let created = folder.run(&format!("apply . --yes {flags}")).exits(1);
            let plan = folder.run("plan . --exit-code --rules learned.txt").status;
            folder.file("site.yaml", pool("colour: blue, description: more"));
            let again =
                (plan != 0).then(|| folder.run("apply . --yes --learn learned.txt").exits(1).err);
            (created.err, plan, again)
        })
    };
    let [learning, plain] =
        [apply("--learn learned.txt"), apply("")].map(|thread| thread.join().unwrap());
    assert!(learning.0.contains("Learned 1 rule.") && learning.1 == 0, "{learning:?}");
    assert!(plain.0.contains("--learn FILE") && plain.0.contains("sent: blue"), "{plain:?}");
    assert!(plain.2.unwrap().contains("Learned 0 rules."));
}

#[test]
#[ignore = "needs recorded data"]
fn each_false_change_on_the_recorded_pairs_can_be_learned_and_altering_a_value_brings_it_back() {
    let pairs = trueup_testkit::recorded("azure-pairs.jsonl");
    let host = trueup_testkit::host::<trueup_azure::Azure>();
    let is_quiet = |found: &Value| {
        let mut warnings = found["warnings"].as_array().unwrap().iter();
        found["action"] == "none" && warnings.all(|it| it["code"] == "unknown-field")
    };
    let differs = |folder: &Folder, resource: &Value, have: &Value| {
        diff(folder, resource, have, "--strict --rules learned.yaml").status == 1
    };
    for line in std::fs::read_to_string(pairs).unwrap().lines() {
        let Value::Object(case) = serde_json::from_str(line).unwrap() else { panic!("{line}") };
        let (resource, have) = (&case["resource"], &case["have"]);
        let found = trueup_testkit::diff(&host, resource, have, false);
        if case["expect"] != json!({"action": "none"}) || is_quiet(&found) {
            continue;
        }
        let folder = Folder::new();
        diff(&folder, resource, have, "--learn learned.yaml");
        assert!(!differs(&folder, resource, have), "{}", case["id"]);
        for difference in
            ["changes", "warnings"].iter().flat_map(|list| found[list].as_array().unwrap())
        {
            let altered = |mut value: Value, path: &str| {
                *path.split('/').skip(1).fold(&mut value, |value, name| &mut value[name]) =
                    "altered".into();
                value
            };
            let path = difference["path"].as_str().unwrap();
            assert!(
                differs(&folder, &altered(resource.clone(), &format!("/config{path}")), have),
                "{}",
                case["id"]
            );
            assert!(differs(&folder, resource, &altered(have.clone(), path)), "{}", case["id"]);
        }
    }
}
