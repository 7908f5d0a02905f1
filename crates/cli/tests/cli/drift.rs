//! After an import, whatever someone alters is seen, and an apply puts it back.

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::Folder;

/// Values that the simulators may take in place of this one.
fn others(value: &Value) -> Vec<Value> {
    const WORDS: [[&str; 2]; 3] = [["enabled", "disabled"], ["yes", "no"], ["true", "false"]];
    match value {
        Value::Bool(flag) => vec![(!flag).into()],
        Value::Number(number) => vec![(number.as_u64().unwrap_or(0) + 1).into()],
        Value::String(text) => match WORDS.iter().find(|pair| pair.contains(&&**text)) {
            Some(pair) => {
                pair.iter().filter(|word| *word != text).map(|word| json!(word)).collect()
            }
            None => text.parse::<u32>().map_or_else(
                |_| vec![format!("{text}x").into()],
                |it| vec![json!(u64::from(it) + 1)],
            ),
        },
        Value::Array(elements) if elements.iter().all(Value::is_string) => {
            vec![[&elements[..], &["192.0.2.77".into()]].concat().into()]
        }
        _ => Vec::new(),
    }
}

/// Each request that alters one value of the store.
fn alterations(plugin: &str, store: &Value) -> Vec<(String, Value)> {
    fn inside(value: &Value) -> Vec<Value> {
        let mut found = others(value);
        for (name, member) in value.as_object().into_iter().flatten() {
            found.extend(inside(member).into_iter().map(|altered| json!({name: altered})));
        }
        // An F5OS entry is named by its first members.
        for entry in value.as_array().into_iter().flatten().filter_map(Value::as_object) {
            let keys = || {
                entry
                    .iter()
                    .filter(|(_, it)| !it.is_object())
                    .map(|(name, it)| (name.clone(), it.clone()))
            };
            for (name, member) in entry.iter().filter(|(_, it)| it.is_object()) {
                let with_keys =
                    |altered| json!([Value::from_iter(keys().chain([(name.clone(), altered)]))]);
                found.extend(inside(member).into_iter().map(with_keys));
            }
        }
        found
    }
    if plugin == "f5os" {
        return inside(store).into_iter().map(|body| ("/api/data".into(), body)).collect();
    }
    let objects = store.as_object().unwrap().iter();
    objects
        .flat_map(|(uri, object)| inside(object).into_iter().map(|body| (uri.clone(), body)))
        .collect()
}

fn alter_and_repair(
    plugin: &str,
    folder: &Folder,
    simulator: &Simulator,
    is_watched: impl Fn(&str, &Value) -> bool,
) {
    let imported = folder.run("import targets.json --target lab").exits(0).out;
    folder
        .file("import.txt", &imported)
        .run("plan targets.json import.txt --exit-code --strict")
        .exits(0);
    let mut all = alterations(plugin, &simulator.store());
    all.retain(|(uri, body)| {
        is_watched(uri, body)
            && (plugin == "f5os" || imported.contains(uri.split("/members").next().unwrap()))
    });
    fastrand::Rng::with_seed(17).shuffle(&mut all);
    let (mut tried, most) =
        (0, std::env::var("TRUEUP_ALTERATIONS").map_or(12, |it| it.parse().unwrap()));
    for (uri, body) in all {
        let before = simulator.store();
        if tried == most
            || simulator.console("PATCH", &uri, Some(&body)).0 >= 300
            || simulator.store() == before
        {
            continue;
        }
        tried += 1;
        let plan = folder.run("plan targets.json import.txt --exit-code --strict");
        assert_eq!(plan.status, 1, "{uri} {body}\n{}{}", plan.out, plan.err);
        let repair = folder.run("apply targets.json import.txt --yes");
        assert_eq!(repair.status, 0, "{uri} {body}\n{}{}", repair.out, repair.err);
        if repair.out.contains("out of service") {
            simulator.console("PATCH", &uri, Some(&json!({"enabled": true})));
        }
    }
    assert!(tried >= 10, "the simulator took only {tried} of the alterations");
}

fn with_example(plugin: &str) -> (Folder, Simulator) {
    let (folder, simulator) = Folder::with_simulator(plugin);
    let example = format!("{}/../../examples/{plugin}.yaml", env!("CARGO_MANIFEST_DIR"));
    let mut apply = folder.command("apply targets.json --yes");
    crate::Ran::of(apply.arg(example), "").exits(0);
    (folder, simulator)
}

#[test]
fn on_big_ip() {
    let (folder, simulator) = with_example("bigip");
    // The simulator lets a client write some of what only a device sets.
    let is_the_devices = |uri: &str, body: &Value| {
        uri.contains("/sys/file/")
            || [
                "synCookieStatus",
                "floating",
                "addressSource",
                "inheritCertkeychain",
                "checkStatus",
                "errors",
            ]
            .iter()
            .any(|it| body.get(it).is_some())
    };
    alter_and_repair("bigip", &folder, &simulator, |uri, body| !is_the_devices(uri, body));
}

#[test]
fn on_f5os() {
    let (folder, simulator) = with_example("f5os");
    let is_secret_or_elsewhere = |body: &str| {
        ["$8$", "communit", "f5-system-aaa", "f5-system-slot", "tenants"]
            .iter()
            .any(|it| body.contains(it))
    };
    alter_and_repair("f5os", &folder, &simulator, |_, body| {
        !is_secret_or_elsewhere(&body.to_string())
    });
}

#[test]
fn what_is_taken_out_of_service_after_the_import_is_drift_and_is_left_so() {
    use crate::world::{POOLS, by_hand, live, pool};
    let (folder, simulator) = Folder::with_simulator("bigip");
    let members = json!([{"name": "192.0.2.1:80", "session": "user-disabled"}, "192.0.2.2:80"]);
    by_hand(&simulator, "POST", POOLS, json!({"name": "web", "members": members}));
    let imported = folder.run(&format!("import targets.json --uri {POOLS}")).exits(0).out;
    folder
        .file("site.yaml", imported)
        .run("plan . --exit-code")
        .exits(0)
        .says("still out of service");
    folder.run(&format!("compare site.yaml target:lab targets.json --uri {POOLS}")).exits(0);

    let second = format!("{}/members/~Common~192.0.2.2:80", pool("web"));
    by_hand(&simulator, "PATCH", &second, json!({"session": "user-disabled"}));
    folder.run("plan . --exit-code").exits(1);
    folder.run(&format!("compare site.yaml target:lab targets.json --uri {POOLS}")).exits(1);
    folder.run("apply . --yes").exits(0);
    assert_eq!(live(&simulator, &second)["session"], "user-disabled");
}

#[test]
fn settings_that_were_all_at_their_defaults_are_watched() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder
        .wanting([json!({"uri": "/mgmt/tm/sys/sshd", "manage": "all"})])
        .run("plan . --exit-code")
        .exits(0);
    crate::world::by_hand(
        &simulator,
        "PATCH",
        "/mgmt/tm/sys/sshd",
        json!({"inactivityTimeout": 9}),
    );
    folder.run("plan . --exit-code").exits(1);
    folder.run("apply . --yes").exits(0);
    folder.run("plan . --exit-code").exits(0);
}
