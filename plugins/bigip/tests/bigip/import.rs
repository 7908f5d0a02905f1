//! Describing what is live as a manifest.

use serde_json::{Value, json};
use trueup_testkit::Lab;

use crate::example::{example, example_files};
use crate::stand_in::stand_in;
use crate::{by_hand, count, lab, lab_with, sent};

/// Objects in which the device rewrites, adds or hides something.
pub(crate) const AWKWARD: &str = r#"resources:
  - {uri: /mgmt/tm/auth/partition/T, config: {defaultRouteDomain: 2}}
  - {uri: /mgmt/tm/net/route-domain/~Common~two, config: {id: 2}}
  - {uri: /mgmt/tm/sys/folder/~T~app}
  - {uri: /mgmt/tm/sys/ntp, config: {servers: [192.0.2.123]}}
  - {uri: /mgmt/tm/net/route/~Common~198.51.100.0~24, config: {blackhole: true}}
  - {uri: /mgmt/tm/ltm/node/~T~192.0.2.1%252, config: {address: 192.0.2.1}}
  - {uri: /mgmt/tm/ltm/pool/~T~app~web, config: {monitor: http, members: ['192.0.2.1%2:80']}}
  - {uri: /mgmt/tm/ltm/node/dns, config: {fqdn: {tmName: a.example.com, autopopulate: true}}}
  - {uri: /mgmt/tm/ltm/node/off, config: {address: 192.0.2.7, monitor: none, state: user-down}}
  - uri: /mgmt/tm/ltm/pool/mixed
    config:
      monitor: min 1 of { quiet tcp }
      members: ['dns:80', {name: 'off:80', session: user-disabled, state: user-down, ratio: 3}]
  - {uri: /mgmt/tm/ltm/monitor/http/quiet, config: {send: "", recv: "a\r\n"}}
  - {uri: /mgmt/tm/ltm/profile/http/base, config: {headerInsert: 'a: b?\c', hsts: {mode: enabled}}}
  - uri: /mgmt/tm/ltm/profile/http/child
    config: {defaultsFrom: base, serverAgentName: none, hsts: {mode: disabled}, enforcement: {knownMethods: []}}
  - {uri: /mgmt/tm/ltm/data-group/internal/d, config: {type: string, records: [{name: 'a?', data: 'x\y'}, {name: none}]}}
  - {uri: /mgmt/tm/ltm/virtual/plain, config: {destination: '203.0.113.1:53', ipProtocol: udp, profiles: [udp], disabled: true}}
  - {uri: /mgmt/tm/ltm/virtual/any, config: {destination: '0.0.0.0:0', ipForward: true}}
  - {uri: /mgmt/tm/ltm/virtual/~T~www, config: {destination: '203.0.113.1:80', pool: app/web, profiles: [http], persist: [cookie]}}
  - uri: /mgmt/tm/ltm/policy/p
    config:
      strategy: first-match
      rules:
        - {name: z, conditions: [{httpHost: true, not: true, caseSensitive: true, values: [a]}]}
        - {name: a, actions: [{httpHeader: true, remove: true, response: true, tmName: X}]}
"#;

/// The URIs in a manifest, less /mgmt/tm.
fn uris(lab: &Lab, manifest: &str) -> Vec<String> {
    let plan = lab.plan(manifest);
    let uri = |resource: &Value| resource["uri"].as_str().unwrap().replace("/mgmt/tm/", "");
    plan["resources"].as_array().unwrap().iter().map(uri).collect()
}

#[track_caller]
fn assert_recreates(source: &Lab, imported: &str, copy: &Lab) {
    let summary = &source.plan(imported)["summary"];
    let counts = ["create", "update", "error", "warnings"].map(|count| &summary[count]);
    assert_eq!(counts, [0; 4], "{imported}");
    copy.converge(imported);
    crate::assert_store(copy, &source.sim.store());
}

#[test]
fn the_example_is_imported_tidily_and_recreated() {
    let (source, copy) = (lab(), lab());
    source.converge(&example(&source));
    let imported = source.import(&[]);
    let unwanted = "selfLink generation Reference vsIndex synCookieStatus monitor-enabled session \
                    slowRampTime cacheSize caseInsensitive _sys_ private_net ~Common~http";
    for word in unwanted.split(' ') {
        assert!(!imported.contains(word), "{word} is in\n{imported}");
    }
    copy.converge(&example_files(&copy));
    assert_recreates(&source, &imported, &copy);
}

#[test]
fn what_the_device_rewrites_is_recreated_too() {
    let source = lab();
    source.converge(AWKWARD);
    // An import says what is out of service, and does not freeze that.
    let imported = source.import(&[]);
    assert_eq!(imported.matches("is out of service").count(), 3);
    assert_eq!(source.plan(&imported)["summary"]["warnings"], 4);
    let in_service =
        AWKWARD.replace("user-down", "user-up").replace("user-disabled", "user-enabled");
    source.converge(&in_service.replace("disabled: true", "enabled: true"));
    assert_recreates(&source, &imported, &lab());
}

#[test]
fn a_secret_is_left_out() {
    let lab = lab();
    by_hand(
        &lab,
        "POST",
        "ltm/monitor/http",
        json!({"name": "m", "username": "probe", "password": "hunter2"}),
    );
    let imported = lab.import(&["/mgmt/tm/ltm/monitor"]);
    assert!(imported.contains("probe") && !imported.contains("$M$"), "{imported}");
}

#[test]
fn a_scope_is_an_object_a_collection_a_family_or_a_folder() {
    let lab = lab();
    lab.converge(AWKWARD);
    for (scope, expected) in [
        ("ltm/profile/tcp/tcp", "ltm/profile/tcp/~Common~tcp"),
        ("ltm/pool/", "ltm/pool/~Common~mixed ltm/pool/~T~app~web"),
        (
            "ltm/pool/mixed/members",
            "ltm/pool/~Common~mixed/members/~Common~dns:80 ltm/pool/~Common~mixed/members/~Common~off:80",
        ),
        ("ltm/monitor", "ltm/monitor/http/~Common~quiet"),
        ("sys/folder/~T~app", "sys/folder/~T~app ltm/pool/~T~app~web"),
    ] {
        assert_eq!(uris(&lab, &lab.import(&[&format!("/mgmt/tm/{scope}")])).join(" "), expected);
    }
}

#[test]
fn a_long_collection_is_read_in_pages() {
    let lab = lab();
    for number in 0..501 {
        by_hand(&lab, "POST", "ltm/rule", json!({"name": format!("r{number}")}));
    }
    assert_eq!(lab.import(&["/mgmt/tm/ltm/rule"]).matches("~Common~r").count(), 501);
    let requests = sent(&lab);
    assert_eq!(count(&requests, "GET /mgmt/tm/ltm/rule?$top"), 2);
    assert_eq!(count(&requests, "GET /mgmt/tm/ltm/rule?expand"), 6);
}

#[test]
fn a_next_link_is_followed_on_the_target_itself() {
    let link = "https://localhost/mgmt/tm/ltm/pool?page=2";
    let routes = vec![
        ("/mgmt/tm/ltm/pool?page=2", 200, json!({"items": [{"fullPath": "/Common/b"}]})),
        (
            "/mgmt/tm/ltm/pool?",
            200,
            json!({"items": [{"fullPath": "/Common/a"}], "nextLink": link}),
        ),
        ("/mgmt/tm/ltm/pool/", 200, json!({"ratio": 1})),
    ];
    let lab = stand_in(routes, "not registered");
    let imported = lab.import(&["/mgmt/tm/ltm/pool"]);
    assert_eq!(uris(&lab, &imported), ["ltm/pool/~Common~a", "ltm/pool/~Common~b"]);
}

#[test]
fn an_empty_collection_is_doubted_while_the_configuration_loads() {
    let report = lab_with("not-found").plan("scopes: [{uri: /mgmt/tm/ltm/pool}]");
    assert!(report.to_string().contains("is mcpd restarting?"), "{report:#}");
}

#[test]
fn a_restart_is_not_taken_for_a_missing_type() {
    let lab = lab_with("not-registered=3");
    by_hand(&lab, "POST", "ltm/pool", json!({"name": "web"}));
    assert!(lab.import(&["/mgmt/tm/ltm/pool"]).contains("~Common~web"));
}
