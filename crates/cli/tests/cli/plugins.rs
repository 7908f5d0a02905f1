//! Loading plugins, and surviving the ones that are broken.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{Folder, Ran, snapshot};

/// The fixtures and one real plugin, as shared libraries, by name.
static LIBRARIES: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    let build = |arguments: &str| {
        let output = Command::new(env!("CARGO"))
            .args(["build", "--message-format=json"])
            .args(arguments.split(' '))
            .arg("--target-dir")
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let messages = build("--package trueup-fixtures --examples")
        + &build("--package trueup-plugin-f5os")
        + &build("--locked --manifest-path ../testkit/frozen/Cargo.toml");
    let messages = messages.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let libraries = messages.filter(|message| message["target"]["crate_types"][0] == "cdylib");
    libraries
        .map(|it| {
            (
                it["target"]["name"].as_str().unwrap().into(),
                it["filenames"][0].as_str().unwrap().into(),
            )
        })
        .collect()
});

fn library(name: &str) -> Vec<u8> {
    std::fs::read(&LIBRARIES[name]).unwrap()
}

/// Applies one change through the faulty plugin.
fn with_fault(fault: &str) -> Ran {
    through_faulty("apply --yes", "resources: [{uri: /thing, config: {a: new, b: new}}]", fault)
}

fn through_faulty(command: &str, manifest: &str, fault: &str) -> Ran {
    let folder = Folder::new();
    let targets = "targets: {t: {plugin: faulty, url: 'https://127.0.0.1:1'}}";
    folder.file("site.yaml", format!("{targets}\n{manifest}")).file("faulty.so", library("faulty"));
    let mut command = folder.command(&format!("{command} site.yaml --plugin-path faulty.so"));
    Ran::of(command.env("FAULT", fault), "")
}

#[test]
fn a_loaded_plugin_replaces_the_built_in_one_and_says_where_it_came_from() {
    let folder = Folder::new();
    folder.file("one.so", library("trueup_plugin_f5os")).file("other.so", library("faulty"));
    let listed = folder
        .run("plugins --format json --plugin-path one.so --plugin-path other.so")
        .exits(0)
        .json();
    let sources: Vec<_> = listed["plugins"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["name"], it["source"]))
        .collect();
    assert_eq!(
        sources,
        [
            r#""azure" "built in""#,
            r#""bigip" "built in""#,
            r#""f5os" "one.so""#,
            r#""faulty" "other.so""#
        ]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_loads_the_libraries_that_are_named_as_plugins() {
    let folder = Folder::new();
    folder.file("libother.so", library("faulty"));
    let err = folder.run("plugins --plugin-path .").exits(2).err;
    assert!(err.contains("holds no file named like libtrueup_plugin_NAME.so"), "{err}");
    folder.file("libtrueup_plugin_f5os.so", library("trueup_plugin_f5os"));
    let listed = folder.run("plugins --plugin-path .").exits(0).out;
    assert!(listed.contains("libtrueup_plugin_f5os.so") && !listed.contains("faulty"), "{listed}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_no_usable_plugin_is_one_line() {
    let (folder, whole) = (Folder::new(), library("faulty"));
    let files = [
        ("empty.so", Vec::new(), "not a shared library"),
        ("text.so", b"hello\n".repeat(100), "not a shared library"),
        ("cut-10.so", whole[..10].to_vec(), "cut short"),
        ("cut-4096.so", whole[..4096].to_vec(), "cut short"),
        ("cut-half.so", whole[..whole.len() / 2].to_vec(), "cut short"),
        ("no-plugin.so", library("no_plugin"), "not a trueup plugin"),
        ("other-version.so", library("other_version"), "interface 2.0.0, not 1.0.0"),
    ];
    let mut errors = String::new();
    for (name, bytes, cause) in files {
        let err =
            folder.file(name, bytes).run(&format!("plugins --plugin-path {name}")).exits(2).err;
        assert!(err.lines().count() == 1 && err.contains(name) && err.contains(cause), "{err}");
        errors += &err;
    }
    errors += &folder.run("plugins --plugin-path missing.so").exits(2).err;
    errors += &with_fault("protocol").exits(2).err;
    snapshot!("plugin_errors", errors);
}

#[test]
fn a_panic_anywhere_in_a_plugin_is_one_line() {
    for place in ["describe", "locate", "connect", "read", "normalise", "compare", "steps", "write"]
    {
        let err = with_fault(place).exits(2).err;
        assert!(
            err.lines().count() == 1
                && err.contains(&format!("the plugin panicked (a bug in {place})")),
            "{err}"
        );
    }
}

#[test]
fn a_write_that_does_not_stick_is_reported_even_if_the_plugin_panics_on_its_way_out() {
    let ended =
        ["close", "drop"].map(|place| std::thread::spawn(move || with_fault(place).exits(1).out));
    let [closing, dropping] = ended.map(|thread| thread.join().unwrap());
    assert_eq!(closing, dropping);
    snapshot!("apply_not_stuck", closing);
}

#[test]
fn what_a_bulk_read_leaves_out_or_calls_absent_gets_a_read_of_its_own() {
    let resources = ["/a", "/b", "/c"].map(|uri| json!({"uri": uri, "config": {"a": "new"}}));
    let manifest = format!("resources: {}", json!(resources));
    for (fault, first) in [("", "none"), ("read-many", "update")] {
        let plan = through_faulty("plan --format json", &manifest, fault).exits(0).json();
        assert_eq!(
            [0, 1, 2].map(|at| &plan["resources"][at]["action"]),
            [first, "update", "update"]
        );
    }
}

#[test]
fn a_prune_follows_references_through_a_plugin_that_cannot_list_by_id() {
    let manifest = "resources: [{uri: /thing}]\nscopes: [{uri: /scope}]";
    let plan = through_faulty("plan --prune --format json", manifest, "").exits(0).json();
    assert_eq!(plan["summary"]["delete"], 1);
    assert_eq!(
        [&plan["resources"][1]["uri"], &plan["unmanaged"][0]["uri"]],
        ["/scope/stray", "/scope/used"]
    );
}

#[test]
fn a_plugin_built_for_interface_1_0_0_and_protocol_1_still_works() {
    const GROUPS: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups";
    let (folder, simulator) = Folder::with_simulator("azure");
    let [url, token, ca_file] = ["url", "token", "ca_file"].map(|key| &simulator.target()[key]);
    let target = json!({"plugin": "frozen", "url": url, "token": token, "ca_file": ca_file});
    folder.file("targets.json", json!({"targets": {"lab": target}}).to_string());
    folder.file("frozen.so", library("frozen_plugin"));
    let run = |arguments: &str| folder.run(&format!("{arguments} --plugin-path frozen.so"));
    let apply = |tags: Value| {
        let config = json!({"location": "East US", "tags": tags});
        let manifest = json!({"resources": [{"uri": format!("{GROUPS}/g"), "config": config}]});
        folder.file("site.yaml", manifest.to_string());
        run("apply . --yes --format json").exits(0).json()
    };

    let created = apply(json!({"since": "2020", "team": "a"}));
    let notes = created["notes"].as_array().unwrap().iter().map(|note| &note["message"]);
    assert_eq!(notes.collect::<Vec<_>>(), ["wrote with (secret)", "all done"]);
    assert_eq!(apply(json!({"since": "2030", "team": "a"}))["summary"]["none"], 1);
    assert_eq!(apply(json!({"team": "b"}))["summary"]["update"], 1);
    let live = simulator.console("GET", &format!("{GROUPS}/g?api-version=2021-04-01"), None).1;
    assert_eq!(live["tags"], json!({"since": "2020", "team": "b"}));
    let imported = run(&format!("import . --target lab --uri {GROUPS}")).exits(0).out;
    assert!(imported.contains("team: b"), "{imported}");

    // It is asked about overlaps a pair at a time.
    let group = json!({"uri": format!("{GROUPS}/g")});
    folder.file("site.yaml", json!({"resources": [group, group]}).to_string());
    assert_eq!(run("plan . --format json").exits(0).json()["summary"]["none"], 2);
}
