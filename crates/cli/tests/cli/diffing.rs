//! `trueup diff`, and the text of a plan.

use serde_json::json;

use crate::{Folder, Ran, snapshot};

const POOL: &str = "
uri: /mgmt/tm/ltm/pool/~Common~web
config:
  monitor: tcp and http
  slowRampTime: '10'
  description: ''
  members:
    - {name: '192.0.2.1:80', ratio: 5}
    - {name: '192.0.2.3:80'}
";

fn pool() -> Folder {
    let member = |address: &str| {
        json!({"name": format!("{address}:80"), "partition": "Common", "address": address, "ratio": 1,
               "session": "user-disabled", "state": "user-down"})
    };
    let have = json!({
        "name": "web", "partition": "Common", "monitor": "/Common/http and /Common/tcp ", "slowRampTime": 10,
        "description": "old", "membersReference": {"items": [member("192.0.2.2"), member("192.0.2.1")]},
    });
    let folder = Folder::new();
    folder.file("want.yaml", POOL).file("have.json", have.to_string());
    folder
}

fn diff(folder: &Folder, flags: &str) -> Ran {
    folder.run(&format!("diff --plugin bigip want.yaml have.json {flags}"))
}

#[test]
fn a_change_is_shown_field_by_field() {
    let folder = pool();
    snapshot!("diff_text", diff(&folder, "").exits(1).out);
    snapshot!(
        "diff_explained_with_requests",
        diff(&folder, "--explain --show-requests").exits(1).out
    );
}

#[test]
fn json_has_the_documented_shape_and_the_same_bytes_each_time() {
    let folder = pool();
    let ran = diff(&folder, "--format json").exits(1);
    let report = ran.json();
    assert_eq!(
        report["summary"],
        json!({"none": 0, "create": 0, "update": 1, "delete": 0, "error": 0, "warnings": 0})
    );
    assert_eq!(
        report["resources"][0]["changes"][1],
        json!({"path": "/members[/Common/192.0.2.1:80]/ratio", "have": 1, "want": 5})
    );
    assert_eq!(report["resources"][0].get("requests"), None);
    assert_eq!(diff(&folder, "--format json").out, ran.out);
    snapshot!("diff_json", ran.out);
}

#[test]
fn text_of_several_lines_is_a_line_diff() {
    let lines = |pool: &str| {
        format!("when HTTP_REQUEST {{\n{}  pool {pool}\n}}", "  log local0. step\n".repeat(6))
    };
    let folder = Folder::new();
    folder.file(
        "want.yaml",
        json!({"uri": "/mgmt/tm/ltm/rule/~Common~r", "config": {"apiAnonymous": lines("new")}})
            .to_string(),
    );
    folder.file("have.json", json!({"apiAnonymous": lines("old")}).to_string());
    let out = diff(&folder, "").exits(1).out;
    assert!(out.contains("-   pool old\n") && out.contains("+   pool new\n"), "{out}");
    snapshot!("diff_lines", out);
}

#[test]
fn the_last_line_owns_up_to_what_could_not_be_updated_or_compared() {
    let folder = Folder::new();
    folder.file("have.json", r#"{"address": "192.0.2.1", "ratio": 1}"#);
    let node = |config: &str| format!("{{uri: /mgmt/tm/ltm/node/~Common~a, config: {config}}}");

    folder.file("want.yaml", node("{ratio: 1}"));
    assert_eq!(diff(&folder, "--strict").exits(0).out, "No changes: 1 resource in sync.\n");
    folder.file("want.yaml", node("{ratio: null}"));
    assert_eq!(
        diff(&folder, "--strict").exits(0).last_line(),
        "Nothing to write, but 1 value could not be compared."
    );
    folder.file("want.yaml", node("{address: 192.0.2.9, ratio: null}"));
    diff(&folder, "--strict").exits(1);
    snapshot!("diff_warning", diff(&folder, "").exits(0).out);
}

#[test]
fn colour_is_for_terminals_and_a_devices_escapes_stay_text() {
    let folder = pool();
    folder.file(
        "have.json",
        json!({"description": "a\u{1b}[2J\u{9b}\u{202e}\nb\u{1b}[1A"}).to_string(),
    );
    let plain = diff(&folder, "").exits(1).out;
    assert!(
        !plain.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && plain.contains(r"a\u{1b}[2J"),
        "{plain}"
    );

    let mut command = folder.command("diff --plugin bigip want.yaml have.json");
    let coloured = Ran::of(command.env("CLICOLOR_FORCE", "1"), "").out;
    assert!(coloured.contains("\u{1b}[32m+ ") && !coloured.contains("\u{1b}[2J"), "{coloured}");
}

#[test]
fn a_resources_rules_beat_a_rule_file_which_beats_the_plugin() {
    let folder = Folder::new();
    let want = "uri: /mgmt/tm/ltm/pool/~Common~web\nconfig: {description: Web}\n";
    folder.file("want.yaml", want).file("have.json", r#"{"description": "WEB"}"#);
    folder.file("rules.yaml", "rules: [{path: /description, comparison: insensitive}]");
    diff(&folder, "").exits(1);
    diff(&folder, "--rules rules.yaml").exits(0);
    folder.file("want.yaml", format!("{want}rules: [{{path: '**', comparison: exact}}]"));
    diff(&folder, "--rules rules.yaml").exits(1);
}

#[test]
fn a_kind_can_be_given_in_place() {
    let folder = Folder::new();
    let want = "
kind:
  uri: /subscriptions/0/resourceGroups/ops/providers/Microsoft.Storage/storageAccounts/{name}?api-version=2023-05-01
  fields:
    name: {type: string, required: true}
    location: {comparison: location, updatable: false}
    tier: {disposition: /properties/accessTier, comparison: insensitive}
params: {name: logs, location: West US, tier: cool}
";
    folder
        .file("want.yaml", want)
        .file("have.json", r#"{"location": "eastus", "properties": {"accessTier": "Hot"}}"#);
    let report = folder
        .run("diff --plugin azure want.yaml have.json --format json --show-requests")
        .exits(1)
        .json();
    let resource = &report["resources"][0];
    assert_eq!(resource["warnings"][0]["code"], "not-updatable");
    assert_eq!(
        resource["requests"][0]["body"],
        json!({"location": "eastus", "properties": {"accessTier": "cool"}})
    );
}

#[test]
fn an_empty_or_cut_reply_is_an_error_and_only_null_is_absent() {
    let folder = pool();
    for have in ["", "{\"name\": \"web\"", "<html></html>", "[]", "false"] {
        folder.file("have.json", have);
        assert!(diff(&folder, "").exits(2).err.starts_with("error: have.json:1:"), "{have}");
    }
    folder.file("have.json", "null\n");
    assert_eq!(diff(&folder, "--format json").exits(1).json()["resources"][0]["action"], "create");
}

#[test]
fn a_vendors_error_is_not_taken_for_a_resource() {
    let group = "/subscriptions/0/resourceGroups/a?api-version=2021-04-01";
    let gone = json!({"code": "NotFound", "message": "gone"});
    let denied = json!({"error": [{"error-type": "protocol", "error-tag": "access-denied"}]});
    // Each with a resource that looks much like it.
    for (plugin, uri, error, resource) in [
        (
            "bigip",
            "/mgmt/tm/ltm/pool/~Common~web",
            json!({"code": 401, "message": "Authorization failed"}),
            json!({"name": "web", "code": 401, "message": "Go away"}),
        ),
        ("azure", group, json!({"error": gone}), json!({"name": "a", "error": gone})),
        ("azure", group, json!({"error": {"code": "Denied"}}), json!({"error": null})),
        ("azure", group, json!({"Code": "NotFound", "Message": ""}), json!({"code": "NotFound"})),
        (
            "f5os",
            "/data/openconfig-vlan:vlans",
            json!({"ietf-restconf:errors": denied}),
            json!({"errors": {"error": [{"name": "crc"}]}}),
        ),
    ] {
        let folder = Folder::new();
        folder.file("want.json", json!({"uri": uri, "remove": ["/description"]}).to_string());
        let diff = format!("diff --plugin {plugin} want.json have.json");
        let ran = folder.file("have.json", error.to_string()).run(&diff).exits(2);
        assert!(ran.err.contains("have.json:1:1: this is the reply to a GET that"), "{}", ran.err);
        folder.file("have.json", resource.to_string()).run(&diff).exits(0);
    }
}

#[test]
fn a_closed_pipe_is_a_normal_ending() {
    let folder = pool();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(folder.command("diff --plugin bigip want.yaml have.json").stdout(writer), "");
    assert_eq!((ran.status, &*ran.err), (1, ""));
}
