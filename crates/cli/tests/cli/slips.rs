//! Secrets inside text, behind variables, and in what an undo cannot bring back.

use serde_json::{Value, json};

use crate::world::*;
use crate::{Folder, Ran};

const OLD: &str = "Old-made-up-7";
const NEW: &str = "New-made-up-8";
const MONITOR: &str = "/mgmt/tm/ltm/monitor/http/~Common~login";

fn with_token(folder: &Folder, token: &str, arguments: &str) -> Ran {
    Ran::of(folder.command(arguments).env("API_TOKEN", token), "")
}

fn monitor(config: Value) -> Value {
    json!({"uri": MONITOR, "config": config})
}

#[track_caller]
fn assert_hidden(ran: &Ran) {
    assert!(!format!("{}{}", ran.out, ran.err).contains("made-up"), "{}{}", ran.out, ran.err);
}

#[test]
fn an_empty_variable_inside_text_is_a_mistake() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    folder.wanting([monitor(json!({"send": "GET /login/${env:API_TOKEN}"}))]);
    with_token(&folder, "", "apply . --yes").exits(2).says("without its credential");
    folder.site(json!({
        "format": 2,
        "vars": {"api_token": "${env:API_TOKEN}"},
        "resources": [monitor(json!({"send": "GET /login/${{ api_token }}"}))],
    }));
    with_token(&folder, "", "apply . --yes").exits(2).says("without its credential");
    for slip in ["Server=a;Password=${PW};", "{env:PW}", "(secret)"] {
        folder
            .wanting([monitor(json!({"password": slip}))])
            .run("apply . --yes")
            .exits(2)
            .says("${env:NAME}");
    }
}

#[test]
fn a_drift_check_does_without_a_secret_wherever_its_variable_comes_from() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    folder.set(json!({"vars": {"of_target": "${env:API_TOKEN}"}}));
    folder.file("vars.txt", "of_file: ${env:API_TOKEN}");
    let send = "GET /${{ own | upper }}/${var:of_target}/${{ of_file }} x";
    let site = |send: &str| {
        let resources = [monitor(json!({"send": send, "password": "${{ of_file }}"}))];
        folder
            .site(json!({"format": 2, "vars": {"own": "${env:API_TOKEN}"}, "resources": resources}))
    };
    with_token(site(send), OLD, "apply . --yes --var-file vars.txt").exits(0);
    folder.run("plan . --exit-code --var-file vars.txt").exits(0).says("not compared");
    folder.run("apply . --yes --var-file vars.txt").exits(2).says("`API_TOKEN` is not set");

    let changed = site(&send.replace(" x", " y")).run("plan . --exit-code --var-file vars.txt");
    assert_hidden(&changed.exits(1));

    let named = json!({"uri": "/mgmt/tm/ltm/pool/${var:of_target}"});
    folder.wanting([named]).run("plan .").exits(2).says("`API_TOKEN` is not set");
}

#[test]
fn an_element_that_a_missing_secret_names_is_not_taken_for_new() {
    let (folder, _simulator) = Folder::with_simulator("f5os");
    let community = json!({"name": "${env:API_TOKEN}", "config": {"name": "${env:API_TOKEN}"}});
    folder.wanting([json!({
        "uri": "/data/openconfig-system:system/f5-system-snmp:snmp/communities",
        "method": "PATCH",
        "config": {"f5-system-snmp:communities": {"community": [community]}},
    })]);
    with_token(&folder, OLD, "apply . --yes").exits(0);
    folder.run("plan . --exit-code").exits(0).says("not compared");
}

#[test]
fn an_old_secret_that_has_moved_in_its_list_stays_hidden() {
    let (folder, _simulator) = Folder::with_simulator("azure");
    let job = |command: Value| {
        [group("shop"), in_group("shop", "Example.Tools/jobs/one", json!({"command": command}))]
    };
    with_token(folder.wanting(job(json!(["run", "${env:API_TOKEN}"]))), OLD, "apply . --yes")
        .exits(0);
    folder.wanting(job(json!(["run", "--fast", "${env:API_TOKEN}"])));
    assert_hidden(&with_token(&folder, NEW, "apply . --yes --undo undo.txt").exits(0));
    assert!(!folder.read("undo.txt").contains("made-up"));
}

#[test]
fn kept_credentials_do_not_change_owners() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let block = |host: &str, token: &str| {
        format!(
            "if {{[HTTP::host] eq \"{host}\"}} {{\nHTTP::header insert Authorization \"Bearer {token}\"\n}}"
        )
    };
    let uri = "/mgmt/tm/ltm/rule/~Common~tokens";
    let rule = |one: String, other: String| json!({"uri": uri, "config": {"apiAnonymous": format!("when HTTP_REQUEST {{\n{one}\n{other}\n}}")}});
    folder.make([rule(block("a", OLD), block("b", NEW))]);
    let kept = |host: &str| block(host, "${keep:secret}");
    folder
        .wanting([rule(kept("b"), kept("a"))])
        .run("apply . --yes")
        .exits(2)
        .says("changed places");
    folder.wanting([rule(kept("c"), kept("b"))]).run("apply . --yes").exits(0);
    let now = live(&simulator, uri)["apiAnonymous"].clone();
    assert_eq!(now, rule(block("c", OLD), block("b", NEW))["config"]["apiAnonymous"]);
}

#[test]
fn a_monitors_variable_that_an_import_hides_is_kept() {
    let (folder, simulator) = Folder::with_simulator("bigip");
    let uri = "/mgmt/tm/ltm/monitor/external/~Common~script";
    let with = |user: &str, password: &str| json!({"uri": uri, "config": {"userDefined": {"USER": user, "PASSWORD": password}}});
    folder.make([with("a", OLD)]);
    folder.wanting([with("a", "${keep:secret}")]).run("plan . --exit-code").exits(0);
    assert_hidden(
        &folder
            .wanting([with("b", "${keep:secret}")])
            .run("apply . --yes --show-requests")
            .exits(0),
    );
    assert!(live(&simulator, uri).to_string().contains(OLD));
}

#[test]
fn an_undo_that_leaves_something_as_it_is_does_not_pass() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    folder.wanting([monitor(json!({"password": "${env:API_TOKEN}"}))]);
    with_token(&folder, OLD, "apply . --yes").exits(0);
    with_token(&folder, NEW, "apply . --yes --undo password.txt").exits(0);
    folder.run("apply targets.json password.txt --yes").exits(1).says("cannot bring it back");

    let script = format!("when RULE_INIT {{ set password \"{OLD}\" }}");
    let rule =
        json!({"uri": "/mgmt/tm/ltm/rule/~Common~login", "config": {"apiAnonymous": script}});
    folder.make([rule.clone()]);
    folder.wanting([absent(&rule)]).run("apply . --yes --undo rule.txt").exits(0);
    folder.run("apply targets.json rule.txt --yes").exits(1).says("not brought back");
}

#[test]
fn a_note_does_not_outlive_its_resource() {
    let (folder, _simulator) = Folder::with_simulator("f5os");
    let user = |more: Value| {
        let mut user = json!({"kind": "user", "params": {"name": "ops", "role": "operator"}});
        user["params"].as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        user
    };
    let apply = |user: Value| folder.wanting([user]).run("apply . --yes").exits(0);
    apply(user(json!({"password": OLD})));
    apply(json!({"kind": "user", "state": "absent", "params": {"name": "ops"}}));
    apply(user(json!({})));
    apply(user(json!({"password": OLD}))).says("will be sent");
}

#[test]
fn an_undo_names_the_group_that_its_target_stood_for() {
    let (folder, simulator) = Folder::with_simulator("azure");
    folder.make([group("dev"), group("prod"), widget("prod", "one")]);
    let subscription = SUBSCRIPTION.rsplit('/').next().unwrap();
    folder.set(json!({"subscription": subscription, "resource_group": "dev"}));
    let mut short = widget("dev", "one");
    short["uri"] = "/providers/Example.Tools/widgets/one?api-version=2023-05-01".into();
    folder
        .wanting([short])
        .run("apply . --yes --undo undo.txt")
        .exits(0)
        .says("resourceGroups/dev/");
    folder.set(json!({"resource_group": "prod"})).run("apply targets.json undo.txt --yes").exits(0);
    assert_eq!(["dev", "prod"].map(|it| has(&simulator, &widget(it, "one"))), [false, true]);
}

#[test]
fn a_slip_is_no_password_by_way_of_a_variable_but_the_environment_may_give_any() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    let with_value = |value: &str| {
        let resources = [monitor(json!({"password": "${{ word }}"}))];
        folder.site(json!({"format": 2, "vars": {"word": value}, "resources": resources}))
    };
    with_value("${PW}").run("validate .").exits(2).says("looks like a variable");
    with_value("$PW").run("validate .").exits(2).says("looks like a variable");
    with_token(with_value("${env:API_TOKEN}"), "${PW}", "validate .").exits(0);

    let (folder, _simulator) = Folder::with_simulator("f5os");
    for slip in ["${PW}", "${env:API_TOKEN}"] {
        let options = json!({"import_url": "https://a.example/b", "import_password": slip});
        folder
            .wanting([json!({"uri": "/data/f5-tenant-images:images/image=b", "options": options})]);
        with_token(&folder, "", "validate .").exits(2);
    }
}

#[test]
fn the_old_secret_is_hidden_where_a_live_value_has_copied_it() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    let first = json!({"id": "first", "uri": MONITOR, "config": {"send": "GET /${env:API_TOKEN}"}});
    let copy =
        json!({"uri": MONITOR.to_owned() + "2", "config": {"send": "${{ live.first.send }}"}});
    folder.site(json!({"format": 2, "resources": [first, copy]}));
    with_token(&folder, OLD, "apply . --yes").exits(0);
    assert_hidden(&with_token(&folder, NEW, "plan . --out saved.txt").exits(0));
    assert_hidden(&with_token(&folder, NEW, "apply . --yes --undo undo.txt").exits(0));
    assert!(!(folder.read("saved.txt") + &folder.read("undo.txt")).contains("made-up"));
}

#[test]
fn no_mistake_quotes_an_item_or_an_argument_that_may_be_a_secret() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    let mut looped = monitor(json!({"password": "${{ item }}", "send": "${{ nothing }}"}));
    looped["for_each"] = json!([OLD]);
    assert_hidden(&folder.site(json!({"format": 2, "resources": [looped]})).run("plan .").exits(2));
    assert_hidden(&folder.run(&format!("plan . --var password:{OLD}")).exits(2));
    let resources = [monitor(json!({"send": "${{ passwords[0] }}"}))];
    folder.site(json!({"format": 2, "vars": {"passwords": [OLD]}, "resources": resources}));
    assert_hidden(&folder.run("render .").exits(0));
}

#[test]
fn what_stands_for_a_secret_inside_text_is_never_written() {
    let (folder, _simulator) = Folder::with_simulator("bigip");
    for send in ["GET /?k=(secret)", "Authorization: Bearer (secret)"] {
        folder
            .wanting([monitor(json!({"send": send}))])
            .run("apply . --yes")
            .exits(2)
            .says("${env:NAME}");
    }
    folder
        .wanting([monitor(json!({"description": "a (secret) plan"}))])
        .run("apply . --yes")
        .exits(0);
}

#[test]
fn a_commands_credential_is_kept_just_behind_its_own_option() {
    let (folder, simulator) = Folder::with_simulator("azure");
    let running =
        |command: Value| in_group("shop", "Example.Tools/jobs/job", json!({"command": command}));
    let job = running(json!(["app", "--password", OLD, "--port", "80"]));
    folder.make([group("shop"), job.clone()]);
    let uri = job["uri"].as_str().unwrap();
    let import = folder.run(&format!("import targets.json --uri {uri}")).exits(0);
    assert_hidden(&import);
    assert!(
        import.out.contains("--port") && import.out.contains("${keep:secret}"),
        "{}",
        import.out
    );

    let command = || live(&simulator, uri)["properties"]["command"].take();
    folder.wanting([running(json!(["app", "--port", "80", "--password", "${keep:secret}"]))]);
    assert_hidden(&folder.run("apply . --yes").exits(0));
    assert_eq!(command(), json!(["app", "--port", "80", "--password", OLD]));
    folder.wanting([running(json!(["app", "--port", "80", "--token", "${keep:secret}"]))]);
    assert_hidden(&folder.run("apply . --yes").exits(2));
}
