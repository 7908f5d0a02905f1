//! `trueup sim`.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::Folder;

#[test]
fn the_first_line_works_as_a_target_and_each_request_is_logged() {
    for (plugin, uri) in [
        ("bigip", "/mgmt/tm/ltm/pool/~Common~web"),
        ("f5os", "/data/openconfig-vlan:vlans/vlan=20"),
        (
            "azure",
            "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g?api-version=2021-04-01",
        ),
    ] {
        let folder = Folder::new();
        let mut serve = folder.command(&format!("sim {plugin} --log requests.log --latency-ms 1"));
        let mut simulator = serve.env("TMPDIR", folder.0.path()).spawn().unwrap();
        let target =
            BufReader::new(simulator.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        folder.file(
            "site.yaml",
            format!("targets: {{lab: {target}}}\nresources: [{{uri: '{uri}', state: absent}}]"),
        );
        let ran = folder.run("plan site.yaml --exit-code");
        simulator.kill().and_then(|()| simulator.wait()).unwrap();
        ran.exits(0);

        let log = std::fs::read_to_string(folder.0.path().join("requests.log")).unwrap();
        let mut lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        assert!(
            lines.any(|it| it["method"] == "GET"
                && it["status"] == 404
                && it["path"].as_str().unwrap().contains(uri)),
            "{log}"
        );
    }
}

#[test]
fn an_unknown_simulator_or_fault_lists_the_choices() {
    assert!(Folder::new().run("sim f5").exits(2).err.contains("bigip, f5os or azure"));
    assert!(Folder::new().run("sim bigip --fault nope").exits(2).err.contains("restarting"));
    assert!(Folder::new().run("sim bigip --list-faults").exits(0).out.contains("restarting"));
}

#[test]
fn a_seed_that_cannot_be_made_names_its_line() {
    let folder = Folder::new();
    let pool = r#"{"method": "POST", "path": "/mgmt/tm/ltm/pool", "body": {"name": "web"}}"#;
    for (second, cause) in [(pool, "already exists"), ("[]", "one JSON object a line")] {
        folder.file("seed.jsonl", format!("{pool}\n\n{second}\n"));
        let error = folder.run("sim bigip --seed seed.jsonl").exits(2).err.clone();
        assert!(error.contains("seed.jsonl:3") && error.contains(cause), "{error}");
    }
}
