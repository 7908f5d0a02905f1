//! `compare`, and tmsh text as a source.

use serde_json::{Value, json};

use crate::Folder;
use crate::world::*;

const OLD: &str = r#"#TMSH-VERSION: 15.1.0
ltm pool /Common/web {
    members {
        /Common/192.0.2.1:80 { address 192.0.2.1 }
        /Common/192.0.2.2:80 {
            address 192.0.2.2
            ratio 3
        }
    }
    monitor /Common/http and /Common/tcp
}
ltm profile http /Common/web {
    defaults-from /Common/http
    insert-xforwarded-for enabled
}
ltm rule /Common/gate {
# a stray { in a comment
when HTTP_REQUEST { pool web }
}
"#;

/// The same in another order and spelling, as pasted from a terminal.
const SAME: &str = "admin@(lb)(cfg-sync Standalone)(Active)(/Common)(tmos)# list ltm one-line\r
ltm rule gate {\r\n# a stray { in a comment\r\nwhen HTTP_REQUEST { pool web }\r\n}\r
ltm profile http web { insert-xforwarded-for enabled proxy-type reverse }\r
ltm pool web { monitor tcp and http slow-ramp-time 10 members { 192.0.2.2:http { ratio 3 address 192.0.2.2 state up } 192.0.2.1:http { address 192.0.2.1 } } }\r
";

fn changes(report: &Value) -> Vec<String> {
    let all = report["resources"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["changes"].as_array().unwrap());
    all.map(|it| format!("{} {} {}", it["path"].as_str().unwrap(), it["have"], it["want"]))
        .collect()
}

#[test]
fn two_files_differ_by_meaning_and_both_ways() {
    let folder = Folder::new();
    folder.file("old.conf", OLD).file("same.conf", SAME).run("compare old.conf same.conf").exits(0);
    folder.file(
        "new.conf",
        OLD.replace("ratio 3", "").replace("    monitor /", "    slow-ramp-time 11\n    monitor /"),
    );
    let report = folder.run("compare old.conf new.conf --format json").exits(1).json();
    assert_eq!(
        changes(&report),
        ["/slowRampTime 10 11", "/members[/Common/192.0.2.2:80]/ratio 3 1"]
    );
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    let folder = Folder::new();
    for (text, place) in [
        (OLD.replace("/Common/tcp\n}", "/Common/tcp"), "bad.conf:2"),
        (format!("{OLD}ltm pool deep {}", "{ a ".repeat(99)), "bad.conf:20"),
        (format!("pool web {{ }}\n{OLD}"), "bad.conf:1"),
        (String::new(), "bad.conf:1"),
    ] {
        folder
            .file("bad.conf", text)
            .run("import --plugin bigip --from bad.conf")
            .exits(2)
            .says(place);
    }
}

#[test]
fn a_file_is_imported_applied_and_then_the_same_as_the_device() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let imported =
        folder.file("old.conf", OLD).run("import --plugin bigip --from old.conf").exits(0).out;
    folder.file("site.yaml", imported).run("apply . --yes").exits(0);
    folder.run("compare old.conf target:lab targets.json").exits(0);
    by_hand(&simulator, "PATCH", &pool("web"), json!({"description": "by hand"}));
    folder.run("compare old.conf target:lab targets.json").exits(1).says("by hand");
    folder
        .run("compare site.yaml target:lab targets.json --uri /mgmt/tm/ltm/pool")
        .exits(1)
        .says("by hand");
}

#[test]
fn one_partition_is_compared_with_another_and_an_application_is_imported_with_what_it_uses() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    for (name, host) in [("Test", 1), ("Live", 2)] {
        folder.make([
            json!({"uri": format!("/mgmt/tm/auth/partition/{name}")}),
            json!({"uri": format!("/mgmt/tm/ltm/monitor/tcp/~{name}~probe"), "config": {"interval": host}}),
            json!({"uri": format!("{POOLS}/~{name}~web"), "config": {"monitor": "probe"}}),
        ]);
    }
    let report = folder
        .run("compare target:lab target:lab targets.json --map Test=Live --format json")
        .exits(1);
    assert_eq!(changes(&report.json()), ["/interval 1 2"]);
    let imported = folder
        .run(&format!("import targets.json --target lab --uri {POOLS}/~Live~web --follow"))
        .exits(0)
        .out;
    assert!(imported.contains("~Live~probe") && !imported.contains("~Test~"), "{imported}");
}

#[test]
fn a_plan_as_tmsh_commands_keeps_text_quoted() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    let config = json!({"description": "a\" ; delete ltm pool all", "members": ["192.0.2.1:80"]});
    folder.wanting([json!({"uri": pool("web"), "config": config})]).run("plan . --format tmsh").exits(0).says(
        r#"create ltm pool /Common/web description "a\" ; delete ltm pool all" members replace-all-with { 192.0.2.1:80 { } }"#,
    );
}

#[test]
#[ignore = "needs recorded data"]
fn every_object_of_the_recorded_files_is_imported_or_named() {
    let recorded = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared/recorded/bigip-conf");
    let census: Value =
        serde_json::from_slice(&std::fs::read(recorded.join("census.json")).unwrap()).unwrap();
    let folder = Folder::new();
    for (file, objects) in census.as_object().unwrap() {
        folder.file(file, std::fs::read(recorded.join(file)).unwrap());
        let imported = folder.run(&format!("import --plugin bigip --from {file}")).exits(0).out;
        let plain = |line: &str| {
            line.replace("%20", " ").replace("%25", "%").replace("%22", "").replace('~', "/")
        };
        let lines: Vec<_> =
            imported.lines().filter(|line| line.contains("/mgmt/tm/")).map(plain).collect();
        for object in objects.as_array().unwrap() {
            let (path, name) = (
                object[0].as_str().unwrap().replace(' ', "/"),
                object[1].as_str().unwrap_or_default(),
            );
            let is_traffic = ["ltm/", "gtm/", "net/"].iter().any(|it| path.starts_with(it));
            let is_it = |line: &String| {
                line.contains(&path)
                    && line.contains(&name.replace('"', ""))
                    && (!is_traffic || line.contains("- uri:"))
            };
            assert!(lines.iter().any(is_it), "{file}: {object}");
        }
    }
}

#[test]
fn passwords_in_clear_are_compared_and_never_shown() {
    let folder = Folder::new();
    let monitor = |password: &str| format!("ltm monitor http probe {{ password {password} }}");
    folder.file("a.conf", monitor("first-secret")).file("b.conf", monitor("other-secret"));
    assert!(!folder.run("compare a.conf b.conf").exits(1).out.contains("-secret"));
    folder.file("a.conf", monitor("$M$aa$b25l")).file("b.conf", monitor("$M$bb$dHdv"));
    folder.run("compare a.conf b.conf").exits(0).says("could not be compared");
}

#[test]
#[ignore = "needs recorded data"]
fn a_real_devices_file_applies_and_then_differs_only_in_its_secrets() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    let file = trueup_testkit::recorded("bigip-conf/corkscrew-bigip.conf");
    folder.file("bigip.conf", std::fs::read(file).unwrap());
    // It refers to these, and leaves them to its `bigip_base.conf`.
    let vlans = ["vlan230", "vlan245", "vlan255_f5peer"]
        .map(|it| format!("/mgmt/tm/net/vlan/~Common~{it}"));
    folder.make(vlans.iter().map(|uri| json!({"uri": uri})));
    folder.file("imported.yaml", folder.run("import --from bigip.conf").exits(0).out);
    folder.run("apply targets.json imported.yaml --yes").exits(0);
    folder.run("plan targets.json imported.yaml --exit-code").exits(0);

    let report = folder.run("compare bigip.conf target:lab targets.json --format json").json();
    let mut differing = Vec::new();
    for resource in report["resources"].as_array().unwrap() {
        let changes = resource["changes"].as_array().unwrap();
        let is_secrets =
            resource["action"] == "update" && changes.iter().all(|it| it["have"] == "(secret)");
        if resource["action"] != "none" && !is_secrets {
            differing.push(resource["uri"].as_str().unwrap());
        }
    }
    differing.sort_unstable();
    assert_eq!(differing, vlans);
}
