//! A secret appears in no output, and still reaches the target.

use crate::{Folder, Ran};

const GROUP: &str = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/g";
const PASSWORD: &str = "Marked\"Pass&word-1";
const LISTED: &str = "marked-in-a-tag";

fn manifest() -> String {
    format!(
        "resources:
  - uri: {GROUP}?api-version=2021-04-01
    config: {{location: eastus, tags: {{note: 'see {LISTED}'}}}}
    secrets: [{LISTED}]
  - uri: {GROUP}/providers/Microsoft.Sql/servers/db?api-version=2021-11-01
    config:
      location: eastus
      properties: {{administratorLogin: boss, administratorLoginPassword: '${{env:PASSWORD}}'}}
"
    )
}

#[track_caller]
fn run_without_leaks(folder: &Folder, arguments: &str, token: &str) -> Ran {
    let ran = Ran::of(folder.command(arguments).env("PASSWORD", PASSWORD), "");
    let all = format!("{}{}", ran.out, ran.err);
    assert!(!all.to_lowercase().contains("marked") && !all.contains(token), "{all}");
    assert!(all.contains("(secret)"), "{all}");
    ran
}

#[test]
fn plans_requests_and_echoing_errors_hide_every_secret() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let token = simulator.target()["token"].as_str().unwrap();
    folder.file("site.yaml", manifest());
    for format in ["text", "json"] {
        run_without_leaks(
            &folder,
            &format!("plan . --explain --show-requests --format {format}"),
            token,
        )
        .exits(0);
    }
    simulator.set_fault("echo-request").unwrap();
    run_without_leaks(&folder, "apply . --yes", token).exits(2);
    simulator.set_fault("echo-request=0").unwrap();
    run_without_leaks(&folder, "apply . --yes --show-requests --format json", token).exits(0);
    let store = simulator.store().to_string();
    assert!(
        store.contains(&serde_json::Value::from(PASSWORD).to_string()) && store.contains(LISTED),
        "{store}"
    );
}

#[test]
fn a_mistake_never_quotes_a_password() {
    for manifest in [
        "targets: {lb: {plugin: bigip, url: 'https://a:marked-1@127.0.0.1', username: a, password: marked-1}}",
        "targets:\n  lb:\n    password: marked-1\n   url: [",
        "targets: {lb: {plugin: bigip, url: 'https://127.0.0.1', username: a, password: marked-1}}\nresources: [{uri: /a, state: marked-1}]",
    ] {
        let err = Folder::new().file("site.yaml", manifest).run("validate site.yaml").exits(2).err;
        assert!(err.starts_with("error: site.yaml:") && !err.contains("marked"), "{err}");
    }
}

#[test]
fn what_a_listed_secret_replaces_is_hidden_too() {
    let folder = Folder::new();
    folder.file("want.yaml", "{uri: /mgmt/tm/ltm/pool/~Common~a, config: {description: marked-new}, secrets: [marked-new]}");
    folder.file("have.json", r#"{"description": "marked-old"}"#);
    run_without_leaks(&folder, "diff --plugin bigip want.yaml have.json", "marked").exits(1);
}

#[test]
fn no_file_that_is_written_and_no_log_line_holds_a_secret() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let token = simulator.target()["token"].as_str().unwrap();
    folder.file("site.yaml", manifest());
    let planned = run_without_leaks(&folder, "plan . -v --out plan.json", token).exits(0);
    assert!(
        planned.err.contains(&format!("lab: GET {GROUP}?api-version=2021-04-01 -> 404")),
        "{}",
        planned.err
    );
    run_without_leaks(&folder, "apply plan.json --yes -v --undo first.txt", token).exits(0);
    folder.file("site.yaml", manifest().replace("boss,", "boss, minimalTlsVersion: '1.1',"));
    run_without_leaks(&folder, "apply . --yes --rotate-secrets --undo undo.txt", token).exits(0);
    let imported = Ran::of(
        folder.command(&format!("import . --target lab --uri {GROUP}")).env("PASSWORD", PASSWORD),
        "",
    )
    .exits(0);

    assert!(
        folder.read("undo.txt").contains("administratorLoginPassword is a secret"),
        "{}",
        folder.read("undo.txt")
    );
    let written = ["plan.json", "first.txt", "undo.txt"].map(|file| folder.read(file));
    for text in written.into_iter().chain([imported.out]) {
        assert!(!text.to_lowercase().contains("marked") && !text.contains(token), "{text}");
    }
}

#[test]
fn a_secret_that_azure_does_not_return_is_written_when_it_changes() {
    let (folder, simulator) = Folder::with_simulator("azure");
    folder.file("site.yaml", manifest());
    for password in ["First-Pass-1", "Second-Pass-2"] {
        Ran::of(folder.command("apply . --yes").env("PASSWORD", password), "").exits(0);
        assert!(simulator.store().to_string().contains(password));
    }
}

#[test]
fn text_that_held_the_previous_secret_is_kept_out_of_saved_plans_and_undo_files() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    let site = |token: &str| {
        let config =
            serde_json::json!({"send": format!("GET /?key={token}"), "interval": token.len()});
        let uri = "/mgmt/tm/ltm/monitor/http/~Common~m";
        serde_json::json!({"resources": [{"uri": uri, "config": config, "secrets": [token]}]})
            .to_string()
    };
    folder.file("site.yaml", site("old-token-1")).run("apply . --yes").exits(0);
    folder.file("site.yaml", site("newer-token-2")).run("plan . --out plan.txt").exits(0);
    let applied = folder.run("apply plan.txt --yes --undo undo.txt").exits(0);
    assert!(applied.out.contains("cannot tell if its live value has moved"), "{}", applied.out);
    let undo = folder.read("undo.txt");
    assert!(undo.contains("/send") && undo.contains("interval: 11"), "{undo}");
    assert!(!(undo + &folder.read("plan.txt")).contains("-token-"));
}
