//! Types that only the catalogue knows, and writes in the form that the device takes.

use serde_json::json;

use crate::{assert_fails, by_hand, lab, live};

const GLOBAL: &str = r#"resources:
  - {uri: /mgmt/tm/gtm/wideip/a/www.example.com, config: {pools: [www]}}
  - {uri: /mgmt/tm/gtm/pool/a/www, config: {members: ["one:www"]}}
  - {uri: /mgmt/tm/gtm/server/one, config: {datacenter: east, virtualServers: [{name: www, destination: "192.0.2.1:80"}]}}
  - {uri: /mgmt/tm/gtm/datacenter/east}
  - {uri: /mgmt/tm/gtm/region/near, config: {regionMembers: [subnet 192.0.2.0/24]}}
  - {uri: "/mgmt/tm/gtm/topology/ldns: region ~Common~near server: datacenter ~Common~east", config: {score: 5}}
  - {uri: /mgmt/tm/security/firewall/port-list/web, config: {ports: [80, 443]}}
  - {uri: /mgmt/tm/security/firewall/policy/edge}
  - {uri: /mgmt/tm/security/firewall/policy/edge/rules/web, config: {action: accept, log: true}}
  - {uri: /mgmt/tm/ltm/profile/request-log/audit, config: {request-logging: true}}
  - {uri: /mgmt/tm/sys/sshd, config: {allow: [192.0.2.0/24]}}
"#;

#[test]
fn global_traffic_firewall_and_system_settings_are_applied_and_imported() {
    let (source, copy) = (lab(), lab());
    source.converge(GLOBAL);
    assert_eq!(live(&source, "security/firewall/policy/~Common~edge/rules/web")["log"], "yes");
    copy.converge(&source.import(&[]));
    assert_eq!(copy.plan(GLOBAL)["summary"]["none"], 11);
}

#[test]
fn a_type_whose_module_is_off_fails_at_once() {
    let lab = lab();
    by_hand(&lab, "PATCH", "sys/provision/gtm", json!({"level": "none"}));
    assert_fails(&lab.plan("resources: [{uri: /mgmt/tm/gtm/datacenter/east}]"), "not provisioned");
    assert!(lab.import(&[]).contains("not provisioned: "));
}

#[test]
fn a_wrong_field_is_named_with_the_right_one_and_can_be_vouched_for() {
    let lab = lab();
    for (config, help) in
        [("{slowRampTme: 0}", "slowRampTime"), ("{lb_method: x}", "loadBalancingMode")]
    {
        assert_fails(
            &lab.plan(&format!("resources: [{{uri: /mgmt/tm/ltm/pool/a, config: {config}}}]")),
            help,
        );
    }
    let vouched = "resources: [{uri: /mgmt/tm/ltm/pool/a, config: {slowRampTme: 0}, vouch_for: /slowRampTme}]";
    assert_eq!(lab.plan(vouched)["summary"]["create"], 1);
}

#[test]
fn a_cipher_group_displaces_ciphers_and_remove_restores_a_default() {
    let lab = lab();
    lab.converge("resources: [{uri: /mgmt/tm/ltm/profile/client-ssl/tls, config: {ciphers: ECDHE}}, {uri: /mgmt/tm/ltm/pool/a, config: {slowRampTime: 30}}]");
    lab.converge("resources: [{uri: /mgmt/tm/ltm/profile/client-ssl/tls, config: {cipherGroup: f5-secure}}, {uri: /mgmt/tm/ltm/pool/a, remove: [/slowRampTime]}]");
    assert_eq!(live(&lab, "ltm/pool/~Common~a")["slowRampTime"], 10);
}

#[test]
fn a_drain_stands_beside_the_pools_list_and_never_creates_a_member() {
    let lab = lab();
    let pool =
        "resources:\n  - {uri: /mgmt/tm/ltm/pool/web, config: {members: ['192.0.2.1:80']}}\n";
    lab.converge(pool);
    let drain = "  - {uri: '/mgmt/tm/ltm/pool/web/members/192.0.2.1:80', state: existing, config: {session: user-disabled}}";
    lab.converge(&format!("{pool}{drain}"));
    assert_fails(
        &lab.apply(&format!("resources:\n{}", drain.replace(":80", ":81"))),
        "never creates",
    );
}
