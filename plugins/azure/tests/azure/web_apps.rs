//! Types whose GET does not show what their PUT takes.

use serde_json::{Value, json};
use trueup_azure::Azure;

use crate::mock::{Mock, reply};
use crate::support::*;

const SITE: &str = "Web/sites/shop";

fn site(site_config: Value) -> Value {
    located(json!({"siteConfig": site_config}))
}

fn settings(value: &str) -> Value {
    json!([{"name": "MODE", "value": value}])
}

#[test]
fn drift_in_site_config_is_seen_and_the_rest_of_it_survives() {
    let lab = lab();
    put(&lab, SITE, &site(json!({"minTlsVersion": "1.0", "appSettings": settings("live")})));
    let mut expected = stored(&lab, SITE);
    expected["properties"]["siteConfig"]["minTlsVersion"] = "1.3".into();
    let applied = lab.converge(&want(SITE, site(json!({"minTlsVersion": "1.3"}))));
    assert_eq!(first(&applied)["changes"][0]["have"], "1.0");
    assert_eq!(stored(&lab, SITE), expected);
}

#[test]
fn app_settings_are_compared_but_not_shown() {
    for before in [json!([]), settings("old-value")] {
        let lab = lab();
        put(&lab, SITE, &site(json!({"appSettings": before})));
        let applied =
            lab.converge(&want(SITE, site(json!({"appSettings": settings("new-value")}))));
        let held = &stored(&lab, SITE)["properties"]["siteConfig"]["appSettings"];
        assert_eq!(*held, settings("new-value"), "{applied:#}");
        assert!(!applied.to_string().contains("-value"), "{applied:#}");
    }
}

#[test]
fn one_app_setting_can_be_removed() {
    let lab = lab();
    let both = json!([{"name": "OLD", "value": "1"}, {"name": "MODE", "value": "live"}]);
    put(&lab, SITE, &site(json!({"appSettings": both})));
    let mut resource = resource(SITE, located(json!({})));
    resource["remove"] = json!(["/properties/siteConfig/appSettings[OLD]"]);
    lab.converge(&manifest([resource]));
    assert_eq!(stored(&lab, SITE)["properties"]["siteConfig"]["appSettings"], settings("live"));
}

#[test]
fn the_app_settings_child_is_read_by_listing_and_keeps_other_settings() {
    let lab = lab();
    put(&lab, SITE, &site(json!({"appSettings": settings("kept-value")})));
    let child = format!("{SITE}/config/appsettings");
    let applied = lab.converge(&want(&child, json!({"properties": {"LEVEL": "2"}})));
    let (_, listed) = lab.sim.console("POST", &uri(&format!("{child}/list")), None);
    assert_eq!(listed["properties"], json!({"MODE": "kept-value", "LEVEL": "2"}));
    assert!(!applied.to_string().contains("kept-value"), "{applied:#}");
}

#[test]
fn a_site_costs_no_extra_read_unless_its_site_config_is_mentioned() {
    let lab = lab();
    put(&lab, SITE, &site(json!({})));
    lab.plan(&want(SITE, located(json!({"httpsOnly": true}))));
    assert_eq!(lab.sim.take_exchanges().len(), 1);
}

#[test]
fn connection_strings_take_the_shape_of_site_config() {
    let listed = json!({"properties": {"db": {"value": "Server=a", "type": "SQLAzure"}}});
    for (wanted, action) in [("Server=a", "none"), ("Server=b", "update")] {
        let mock = Mock::replying(vec![reply(200, site(Value::Null)), reply(200, listed.clone())]);
        let entry = json!({"name": "db", "connectionString": wanted, "type": "SQLAzure"});
        let plan =
            mock.lab::<Azure>().plan(&want(SITE, site(json!({"connectionStrings": [entry]}))));
        assert_eq!(first(&plan)["action"], action, "{plan:#}");
        assert_eq!(mock.take_seen()[1].url, uri(&format!("{SITE}/config/connectionstrings/list")));
    }
}

#[test]
fn a_refused_extra_read_is_an_error() {
    let refused = reply(403, json!({"error": {"code": "AuthorizationFailed"}}));
    let lab = Mock::replying(vec![reply(200, site(json!({}))), refused]).lab::<Azure>();
    let plan = lab.plan(&want(SITE, site(json!({"appSettings": settings("live")}))));
    assert_error(&plan, "AuthorizationFailed");
}

#[test]
fn a_workbook_is_read_with_its_content() {
    let mock = Mock::replying(vec![reply(200, located(json!({})))]);
    mock.lab::<Azure>().plan(&want("Insights/workbooks/my book", located(json!({}))));
    assert_eq!(
        mock.take_seen()[0].url,
        uri("Insights/workbooks/my%20book") + "&canFetchContent=true"
    );
}

#[test]
fn restrictions_that_were_read_as_null_are_missing() {
    let config_web = json!({"properties": {"ipSecurityRestrictions": null}});
    for (wanted, action) in
        [(json!([]), "none"), (json!([{"ipAddress": "192.0.2.0/24"}]), "update")]
    {
        let mock =
            Mock::replying(vec![reply(200, site(Value::Null)), reply(200, config_web.clone())]);
        let plan =
            mock.lab::<Azure>().plan(&want(SITE, site(json!({"ipSecurityRestrictions": wanted}))));
        assert_eq!(first(&plan)["action"], action, "{plan:#}");
    }
}

#[test]
fn a_machine_is_read_with_its_user_data_if_that_is_mentioned() {
    const MACHINE: &str = "Compute/virtualMachines/one";
    for (properties, query) in [(json!({}), ""), (json!({"userData": "eA=="}), "&$expand=userData")]
    {
        let mock = Mock::replying(vec![reply(200, located(json!({})))]);
        mock.lab::<Azure>().plan(&want(MACHINE, located(properties)));
        assert_eq!(mock.take_seen()[0].url, uri(MACHINE) + query);
    }
}

#[test]
fn throughput_is_read_from_its_child() {
    const DATABASE: &str = "DocumentDB/databaseAccounts/one/sqlDatabases/shop";
    let settings = |resource| reply(200, json!({"properties": {"resource": resource}}));
    let fixed = json!({"throughput": 400});
    let scaled = json!({"autoscaleSettings": {"maxThroughput": 4000}});
    let scaled_down = json!({"throughput": 400, "autoscaleSettings": {"maxThroughput": 4000}});
    for (options, child, action) in [
        (&fixed, settings(&fixed), "none"),
        (&json!({"throughput": 500}), settings(&fixed), "update"),
        (&scaled, settings(&scaled_down), "none"),
        (&scaled, settings(&fixed), "update"),
        (&fixed, settings(&scaled_down), "update"),
        (&fixed, reply(404, json!({})), "none"),
        (&fixed, reply(403, json!({})), "error"),
    ] {
        let is_shared = child["status"] == 404;
        let mock = Mock::replying(vec![reply(200, located(json!({}))), child]);
        let plan = mock.lab::<Azure>().plan(&want(DATABASE, located(json!({"options": options}))));
        assert_eq!(first(&plan)["action"], action, "{plan:#}");
        assert_eq!(plan.to_string().contains("no-throughput"), is_shared);
        assert_eq!(mock.take_seen()[1].url, uri(&format!("{DATABASE}/throughputSettings/default")));
    }
}
