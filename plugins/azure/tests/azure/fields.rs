//! A `config` against the schema of its type.

use serde_json::json;

use crate::support::*;

#[test]
fn a_slip_is_refused_with_the_right_word() {
    let lab = lab();
    let mut misplaced = account(json!({}));
    misplaced["minimumTlsVersion"] = "TLS1_2".into();
    for (config, help) in [
        (account(json!({"minimumTlsVerison": "TLS1_2"})), "`minimumTlsVersion`"),
        (account(json!({"networkAcls": {"ipRule": []}})), "`ipRules`"),
        (account(json!({"networkAcls": {"defaultAction": "Denied"}})), "Deny"),
        (misplaced, "inside `properties`"),
    ] {
        assert_error(&lab.plan(&want(ACCOUNT, config)), help);
    }
}

#[test]
fn any_case_and_any_tag_is_known() {
    let mut config = account(json!({"MinimumTLSVersion": "tls1_2"}));
    config["tags"] = json!({"locaton": "x"});
    let plan = lab().plan(&want(ACCOUNT, config));
    assert_eq!(
        (&first(&plan)["action"], &first(&plan)["warnings"]),
        (&json!("create"), &json!([]))
    );
}

#[test]
fn a_doubt_is_settled_by_the_user_the_reply_or_an_unknown_version() {
    let (lab, config) = (lab(), account(json!({"accessTiers": "Hot"})));
    let text = want(ACCOUNT, config.clone());
    assert_error(&lab.plan(&text), "`accessTier`");
    assert_eq!(first(&lab.plan(&text.replace("2023-05-01", "2099-01-01")))["action"], "create");
    let mut vouched = resource(ACCOUNT, config);
    vouched["vouch_for"] = "/properties/accessTiers".into();
    lab.converge(&manifest([vouched]));
    assert_eq!(first(&lab.plan(&text))["action"], "none");
}

#[test]
fn a_named_value_of_api_management_is_no_slip_there_and_only_there() {
    let lab = lab();
    let config = json!({"properties": {"proxy": {"url": "http://proxy.example", "password": "{{proxy-password}}"}}});
    lab.manifest(&want("ApiManagement/service/api/backends/one", config.clone()));
    assert!(lab.mistakes(&want(WIDGET, config)).contains("looks like a variable"));
}
