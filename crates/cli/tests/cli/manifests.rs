//! Reading manifests, and the mistakes in them.

use crate::{Folder, Ran, snapshot};

pub(crate) const TARGET: &str = "targets:\n  lb: {plugin: bigip, url: 'https://127.0.0.1:1', username: a, password: unused-word}\n";

pub(crate) fn mistakes(manifest: &str) -> String {
    Folder::new().file("site.yaml", manifest).run("validate site.yaml").exits(2).err
}

#[test]
fn every_mistake_is_reported_at_once_with_its_line_and_a_suggestion() {
    let err = mistakes(
        "\
targets:
  lb1:
    plugin: bigip
    url: http://lb1.example.com
    usernme: admin
    password: ${env:TRUEUP_TEST_UNSET}
  lb2: {plugin: big-ip}
  cloud: {plugin: azure, url: 'https://127.0.0.1:1', token: unused-word}
resource: []
resources:
  - target: lb1
    uri: /mgmt/tm/ltm/pool/~Common~web
    state: presnt
    config: {ratio: 1, ratio: 2}
    rules:
      - {path: '/a[', comparison: insensitve}
  - target: lb3
    uri: /mgmt/tm/ltm/../node/a
    keys_ingore: [a]
    config_query: 'a.[['
  - target: cloud
    uri: /subscriptions/0/resourceGroups/ops
  - target: lb1
    kind: pol
  - target: lb1
    uri: /mgmt/tm/ltm/node/~Common~a
    depends_on: [/mgmt/tm/ltm/pool/~Common~wbe]
",
    );
    for line in [4, 5, 6, 7, 9, 13, 14, 16, 17, 18, 19, 20, 22, 24, 27] {
        assert!(err.contains(&format!("error: site.yaml:{line}:")), "line {line} in\n{err}");
    }
    snapshot!("manifest_mistakes", err);
}

#[test]
fn mistakes_are_json_too() {
    let folder = Folder::new();
    let report = folder
        .file("site.yaml", "resourcs: []")
        .run("validate site.yaml --format json")
        .exits(2)
        .json();
    let expected = serde_json::json!([{
        "file": "site.yaml", "line": 1, "column": 1,
        "message": "unknown key `resourcs` in a manifest", "help": "did you mean `resources`?",
    }]);
    assert_eq!(report["errors"], expected);
}

#[test]
fn an_empty_file_does_not_pass_for_a_manifest_that_wants_nothing() {
    assert!(mistakes("\n").contains("this file is empty"));
    Folder::new().file("site.yaml", "# Nothing yet.\n").run("validate site.yaml").exits(0);
}

#[test]
fn a_cycle_is_named_whole() {
    let err = mistakes(&format!(
        "{TARGET}resources:
  - {{id: a, uri: /mgmt/tm/ltm/node/~Common~a, depends_on: b}}
  - {{id: b, uri: /mgmt/tm/ltm/node/~Common~b, depends_on: [/mgmt/tm/ltm/node/~Common~c]}}
  - {{uri: /mgmt/tm/ltm/node/~Common~c, depends_on: a}}"
    ));
    assert!(err.contains("a -> b -> /mgmt/tm/ltm/node/~Common~c -> a"), "{err}");
}

#[test]
fn two_resources_may_not_manage_one_value() {
    let pool = "/mgmt/tm/ltm/pool/~Common~web";
    let member = format!("{{uri: '{pool}/members/~Common~192.0.2.1:80', config: {{ratio: 2}}}}");
    let with = |resource: &str| {
        format!("{TARGET}resources:\n  - {member}\n  - {{uri: {pool}, {resource}}}")
    };
    Folder::new()
        .file("site.yaml", with("config: {monitor: http}"))
        .run("validate site.yaml")
        .exits(0);
    assert!(mistakes(&with("state: absent")).contains("is to be present, but is deleted with"));
    snapshot!("manifest_overlap", mistakes(&with("config: {members: []}")));
}

#[test]
fn files_folders_and_documents_are_merged() {
    let folder = Folder::new();
    let node = |name: &str| {
        format!("resources: [{{uri: /mgmt/tm/ltm/node/~Common~{name}, state: PRESENT}}]\n")
    };
    folder.file("site/targets.yml", format!("\u{FEFF}{}", TARGET.replace('\n', "\r\n")));
    folder.file("site/nodes/a.yaml", format!("{}---\n{}", node("a"), node("b")));
    folder
        .file("site/notes.txt", "not a manifest")
        .file("site/.hidden.yaml", "not: read")
        .file("more.yaml", node("c"));
    assert_eq!(
        folder.run("validate site more.yaml site/targets.yml").exits(0).out,
        "Valid: 3 resources on 1 target.\n"
    );
    folder.file("more.yaml", TARGET);
    assert!(
        folder
            .run("validate site more.yaml")
            .exits(2)
            .err
            .contains("`lb` is already defined at site/targets.yml:2:3")
    );
}

#[test]
fn a_target_that_is_not_selected_needs_no_credentials() {
    let folder = Folder::new();
    let other = "  other: {plugin: f5os, url: 'https://127.0.0.1:1', username: a, password: '${env:TRUEUP_TEST_UNSET}'}";
    let resources = "resources:\n  - {target: other, uri: '/data/${env:TRUEUP_TEST_UNSET}', id: v}\n  - {target: lb, uri: /mgmt/tm/sys/ntp, depends_on: v}";
    folder.file("site.yaml", format!("{TARGET}{other}\n{resources}"));
    folder.run("validate site.yaml").exits(2);
    assert_eq!(
        folder.run("validate site.yaml --target l*").exits(0).out,
        "Valid: 1 resource on 1 target.\n"
    );
    assert!(
        folder
            .run("validate site.yaml --target x*")
            .exits(2)
            .err
            .contains("no target matches `x*`")
    );
}

#[test]
fn placeholders_are_substituted_in_the_manifest_and_never_in_a_reply() {
    let folder = Folder::new();
    folder.file("want.yaml", "uri: /mgmt/tm/ltm/pool/~Common~web\nconfig: {description: '${env:WORD} $${env:WORD} ${x}'}");
    let diff = |have: &str| {
        folder.file("have.json", format!(r#"{{"description": "{have}"}}"#));
        Ran::of(folder.command("diff --plugin bigip want.yaml have.json").env("WORD", "w"), "")
    };
    diff("w ${env:WORD} ${x}").exits(0);
    diff("${env:WORD} ${env:WORD} ${x}").exits(1);
}

#[test]
fn keeping_a_value_absent_is_managing_it() {
    let group = "uri: '/subscriptions/0/resourceGroups/g?api-version=2021-04-01'";
    let manifest = |removed: &str| {
        format!(
            "targets: {{c: {{plugin: azure, url: 'https://127.0.0.1:1', token: unused-word}}}}\nresources: [{{{group}, config: {{tags: {{a: x}}}}}}, {{{group}, remove: [/tags/{removed}]}}]"
        )
    };
    assert!(mistakes(&manifest("a")).contains("is also managed, as /tags/a"));
    Folder::new().file("site.yaml", manifest("b")).run("validate site.yaml").exits(0);
}

#[test]
fn a_uri_on_one_target_lends_nothing_to_its_namesake_on_another() {
    let manifest = |resources: &str| {
        format!(
            "\
x-login: &login {{username: a, password: unused-word}}
x-cloud: &cloud {{plugin: azure, url: 'https://127.0.0.1:5', token: unused-word}}
targets:
  lb1: {{<<: *login, plugin: bigip, url: 'https://127.0.0.1:1'}}
  lb2: {{<<: *login, plugin: bigip, url: 'https://127.0.0.1:2'}}
  os1: {{<<: *login, plugin: f5os, url: 'https://127.0.0.1:3'}}
  os2: {{<<: *login, plugin: f5os, url: 'https://127.0.0.1:4'}}
  az1: {{<<: *cloud, subscription: 00000000-0000-0000-0000-000000000001}}
  az2: {{<<: *cloud, subscription: 00000000-0000-0000-0000-000000000002}}
resources: [{resources}]"
        )
    };
    let ntp = "uri: /mgmt/tm/sys/ntp";
    for (second, mistake) in [
        ("target: lb2, state: absent", "these settings always exist"),
        ("target: lb2, options: {file: site.yaml}", "only for /mgmt/tm/sys/file"),
        ("target: os1", "site.yaml:10"),
    ] {
        let err = mistakes(&manifest(&format!("{{{ntp}, target: lb1}}, {{{ntp}, {second}}}")));
        assert!(err.contains(mistake), "{err}");
    }

    // These would overlap if they were located as the first of their URI is.
    let vlans = "uri: '/data/openconfig-vlan:vlans'";
    let vlan = |id: u32| {
        let config = format!("{{vlans: {{vlan: [{{vlan-id: {id}, config: {{vlan-id: {id}}}}}]}}}}");
        format!("{{{vlans}, target: os2, method: PATCH, config: {config}}}")
    };
    let group = |target: &str| {
        let uri = "/resourceGroups/g?api-version=2021-04-01";
        format!("{{uri: '{uri}', target: {target}, config: {{tags: {{a: {target}}}}}}}")
    };
    let resources =
        [format!("{{{vlans}, target: os1}}"), vlan(1), vlan(2), group("az1"), group("az2")];
    Folder::new()
        .file("site.yaml", manifest(&resources.join(",")))
        .run("validate site.yaml")
        .exits(0);
}
