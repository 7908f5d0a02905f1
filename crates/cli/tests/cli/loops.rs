//! Format 2: variables, loops, modules, live values and replacement.

use serde_json::{Value, json};

use crate::Folder;
use crate::world::*;

const TARGET: &str = "targets: {lb: {plugin: bigip, url: 'https://lb.example.com', username: a, password: b-secret}}\n";

fn rendered(folder: &Folder, resources: &str, flags: &str) -> Value {
    folder.file("site.yaml", format!("format: 2\n{TARGET}{resources}"));
    folder.run(&format!("render site.yaml --format json {flags}")).exits(0).json()["resources"]
        .take()
}

#[test]
fn a_loop_over_a_module_keeps_types_and_data_adds_no_structure() {
    let folder = Folder::new();
    folder.file(
        "pool.yaml",
        r#"format: 2
params: {name: {type: string}, ramp: {type: integer, default: 5}}
resources:
  - uri: /mgmt/tm/ltm/pool/~Common~${{ name }}
    config: {slowRampTime: "${{ ramp }}", description: "${{ note }} $${{ kept }}"}
"#,
    );
    let site = r#"vars: {note: "a, b: [c]", apps: [{name: one, on: true}, {name: two, on: false}]}
resources:
  - {for_each: "${{ apps }}", when: "${{ item.on }}", module: pool.yaml, params: {name: "${{ item.name }}"}}
"#;
    let resources = rendered(&folder, site, "");
    assert_eq!(resources.as_array().unwrap().len(), 1);
    assert_eq!(
        resources[0]["config"],
        json!({"slowRampTime": 5, "description": "a, b: [c] ${{ kept }}"})
    );
    assert_eq!(
        rendered(&folder, site, "--var note=x")[0]["config"]["description"],
        "x ${{ kept }}"
    );
    folder.run("render site.yaml --var note=").exits(2).says("empty");
    folder
        .file("vars.txt", "ntoe: x")
        .run("render site.yaml --var-file vars.txt")
        .exits(2)
        .says("`note`");
}

#[test]
fn a_module_cannot_lift_a_guard_that_its_caller_has_set() {
    let folder = Folder::new();
    for (key, callers, own, expected) in [
        ("protect", "true", "false", json!(true)),
        ("protect", "yes", "false", json!("yes")),
        ("protect", "false", "true", json!(true)),
        ("replace", "false", "true", json!(false)),
        ("replace", "true", "false", json!(false)),
        ("state", "Absent", "present", json!("absent")),
        ("manage", "all", "mentioned", json!("mentioned")),
    ] {
        let pool = format!("{{uri: /mgmt/tm/ltm/pool/a, {key}: {own}}}");
        folder.file("pool.yaml", format!("{{format: 2, params: {{}}, resources: [{pool}]}}"));
        let site = format!("resources: [{{module: pool.yaml, {key}: {callers}}}]");
        assert_eq!(rendered(&folder, &site, "")[0][key], expected, "{key}: {callers}, then {own}");
    }
}

#[test]
fn a_slip_in_a_guard_is_a_mistake_even_where_another_value_would_win() {
    let folder = Folder::new();
    for (key, callers, own, place) in [
        ("protect", "ture", "false", "site.yaml:3"),
        ("protect", "''", "false", "site.yaml:3"),
        ("protect", "true", "flase", "pool.yaml:1"),
        ("replace", "0", "true", "site.yaml:3"),
    ] {
        let pool = format!("{{uri: /mgmt/tm/ltm/pool/a, {key}: {own}}}");
        folder.file("pool.yaml", format!("{{format: 2, params: {{}}, resources: [{pool}]}}"));
        let call = format!("{{module: pool.yaml, {key}: {callers}}}");
        folder.file("site.yaml", format!("format: 2\n{TARGET}resources: [{call}]"));
        let err = folder.run("validate site.yaml").exits(2).says("must be true or false").err;
        assert!(err.starts_with(&format!("error: {place}")), "{err}");
    }
}

#[test]
fn an_undefined_name_a_new_key_in_format_1_and_a_huge_loop_are_mistakes() {
    let folder = Folder::new();
    for (start, resource, words) in [
        ("format: 2\n", "{uri: '/mgmt/tm/ltm/pool/${{ nmae }}'}", "nmae"),
        ("", "{uri: /mgmt/tm/ltm/pool/a, for_each: [1]}", "format: 2"),
        (
            "format: 2\n",
            "{uri: /mgmt/tm/ltm/pool/a, for_each: '${{ range(100000000) }}'}",
            "site.yaml:3",
        ),
    ] {
        folder.file("site.yaml", format!("{start}{TARGET}resources: [{resource}]"));
        folder.run("validate site.yaml").exits(2).says(words);
    }
}

#[test]
fn a_value_that_the_device_chooses_reaches_another_resource_in_one_run() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    folder.file(
        "site.yaml",
        r#"format: 2
resources:
  - {uri: /mgmt/tm/ltm/pool/web, config: {description: "tag ${{ live.inside.tag }}"}}
  - {id: inside, uri: /mgmt/tm/net/vlan/inside}
"#,
    );
    folder.run("plan . --out plan.txt").exits(0).says("(known after apply)");
    folder.run("apply plan.txt --yes").exits(0);
    assert_eq!(live(&simulator, &pool("web"))["description"], "tag 4094");
    folder.run("plan . --exit-code").exits(0);
}

#[test]
fn a_fixed_field_is_replaced_only_when_asked_and_allowed() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let node = |address: &str, more: &str| {
        let resource =
            format!("{{uri: /mgmt/tm/ltm/node/app, config: {{address: {address}}}, {more}}}");
        folder.file("site.yaml", format!("format: 2\nresources: [{resource}]"))
    };
    let address = || live(&simulator, "/mgmt/tm/ltm/node/~Common~app")["address"].clone();
    node("192.0.2.1, ratio: 7", "").run("apply . --yes").exits(0);
    node("192.0.2.2", "").run("apply . --yes").says("cannot be updated");
    node("192.0.2.2", "replace: true, protect: true").run("apply . --yes").exits(2);
    node("192.0.2.2", "replace: true").run("apply . --yes --no-delete").exits(2);
    assert_eq!(address(), "192.0.2.1");
    let refused = node("192.0.2.2, monitor: nope", "replace: true").run("apply . --yes").exits(2);
    refused.says("the old one is put back");
    assert_eq!(address(), "192.0.2.1");
    node("192.0.2.2", "replace: true").run("apply . --yes").exits(0);
    assert_eq!(address(), "192.0.2.2");
    assert_eq!(live(&simulator, "/mgmt/tm/ltm/node/~Common~app")["ratio"], 7);
}

fn description(vars: &str, expression: &str) -> String {
    let config = json!({"description": format!("${{{{ {expression} }}}}")});
    format!("vars: {vars}\nresources: [{{uri: /mgmt/tm/ltm/pool/a, config: {config}}}]")
}

#[test]
fn a_file_or_a_target_gives_a_variable_the_sort_that_the_manifest_does() {
    let folder = Folder::new();
    let site = description(
        "{retire: true, ramp: 1}",
        "[ramp * 2, 'gone' if retire else 'kept'] | join(' ')",
    );
    folder.file("vars.txt", "retire: no\nramp: '15'");
    assert_eq!(
        rendered(&folder, &site, "--var-file vars.txt")[0]["config"]["description"],
        "30 kept"
    );
    for (vars, words) in [("ramp: n/a", "must be a number"), ("vars: {ramp: 2}", "no `vars`")] {
        folder
            .file("vars.txt", vars)
            .run("render site.yaml --var-file vars.txt")
            .exits(2)
            .says(words);
    }
    let target = TARGET.replace("plugin:", "vars: {retire: 'off', ramp: '4'}, plugin:");
    folder
        .file("site.yaml", format!("format: 2\n{target}{site}"))
        .run("render site.yaml")
        .says("8 kept");
}

#[test]
fn no_filter_passes_over_a_typo_and_no_word_for_false_counts_as_true() {
    let (folder, vars) =
        (Folder::new(), "{all: [{name: a, on: true}, {name: b, on: no, old: true}]}");
    for (expression, words) in [
        ("all | selectattr('onn') | length", "has no `onn`"),
        ("all | rejectattr('nmae', 'eq', 'a') | length", "has no `nmae`"),
        ("all | selectattr('on') | length", "the text `no`"),
        ("all | map(attribute='nmae') | join", "undefined"),
        ("all | join(attribute='nmae')", "has no `nmae`"),
        ("['a', nothing] | join", "`nothing` is not defined"),
        ("all | unique(attribute='nmae') | length", "has no `nmae`"),
        ("'maybe' | bool", "true or false"),
    ] {
        folder.file("site.yaml", format!("format: 2\n{TARGET}{}", description(vars, expression)));
        folder.run("render site.yaml").exits(2).says(words);
    }
    for expression in ["'a' if word else 'b'", "not word", "word and true", "word != false"] {
        folder.file(
            "site.yaml",
            format!("format: 2\n{TARGET}{}", description("{word: no}", expression)),
        );
        folder.run("render site.yaml").exits(2).says("would count as true");
    }
    for (vars, expression, expected) in [
        (vars, "all | selectattr('old', 'defined') | join(',', attribute='name')", "b"),
        (vars, "all | rejectattr('name', 'eq', 'b') | map(attribute='name') | join(',')", "a"),
        ("{word: no}", "'a' if word | bool else 'b'", "b"),
        ("{word: no}", "'a' if word == 'no' else 'b'", "a"),
        ("{word: no}", "word or 'a'", "no"),
    ] {
        let resources = rendered(&folder, &description(vars, expression), "");
        assert_eq!(resources[0]["config"]["description"], expected);
    }
}

#[test]
fn a_files_format_holds_for_each_of_its_documents() {
    let site = description("{word: hello}", "word").replace("resources:", "---\nresources:");
    assert_eq!(rendered(&Folder::new(), &site, "")[0]["config"]["description"], "hello");
}

#[test]
fn what_render_shows_for_a_live_value_is_never_written() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let resource = json!({"uri": pool("a"), "config": {"description": "(known after apply)"}});
    folder.wanting([resource.clone()]).run("apply . --yes").exits(2).says("rendered from");
    assert!(!has(&simulator, &resource));
}
