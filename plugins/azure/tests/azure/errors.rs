//! Each of Resource Manager's errors: absent, retried or reported.

use serde_json::{Value, json};
use trueup_azure::Azure;

use crate::mock::{Mock, reply};
use crate::support::*;

#[test]
fn a_true_not_found_is_absent() {
    for fault in ["not-found", "group-not-found", "parent-not-found"] {
        let lab = lab_with(fault);
        assert_eq!(first(&lab.plan(&widget(1)))["action"], "create", "{fault}");
        lab.sim.set_fault("bare-error").unwrap();
        assert_eq!(first(&lab.plan(&widget(1)))["action"], "create", "{fault}");
    }
}

#[test]
fn a_refused_read_is_an_error_and_is_not_repeated() {
    for (fault, code) in [
        ("unknown-version", "NoRegisteredProviderFound"),
        ("forbidden", "AuthorizationFailed"),
        ("subscription-not-found", "SubscriptionNotFound"),
        ("invalid-type", "InvalidResourceType"),
        ("method-not-allowed", "MethodNotAllowed"),
    ] {
        let lab = lab_with(fault);
        let plan = lab.plan(&widget(1));
        assert_error(&plan, code);
        assert_eq!(statuses(&lab, "GET").len(), 1, "{fault}");
        assert_eq!(lab.plan(&widget(1)), plan);
    }
}

#[test]
fn only_azures_own_word_makes_a_404_absent() {
    let from_azure = json!({"status": 404, "headers": {"x-ms-request-id": "1"}});
    for (answer, action) in [
        (reply(404, json!({"Code": "NotFound", "Message": "Gone."})), "create"),
        (reply(404, json!({"error": {"code": "RoleDefinitionDoesNotExist"}})), "create"),
        (from_azure, "create"),
        (reply(404, Value::Null), "error"),
        (reply(404, json!("<title>Proxy: not found</title>")), "error"),
        (reply(404, json!({"error": {"code": "InvalidResourceNamespace"}})), "error"),
        (reply(400, json!({"error": {"code": "ResourceNotFound"}})), "error"),
        (reply(200, json!("<title>Sign in</title>")), "error"),
        (reply(200, json!([])), "error"),
    ] {
        let plan = Mock::replying(vec![answer.clone()]).lab::<Azure>().plan(&widget(1));
        assert_eq!(first(&plan)["action"], action, "{answer}");
    }
}

#[test]
fn a_collection_is_not_taken_for_a_resource() {
    let lab = lab();
    put(&lab, NETWORK, &network());
    let subnets = json!({"uri": uri(&format!("{NETWORK}/subnets")), "state": "absent"});
    assert_error(&lab.plan(&manifest([subnets])), "names a collection");
}

#[test]
fn a_refused_write_is_reported_and_is_not_repeated() {
    for (fault, part) in [
        ("policy-denied", "RequestDisallowedByPolicy"),
        ("property-fixed", "PropertyChangeNotAllowed"),
        ("scope-locked", "remove the management lock"),
        ("unregistered", "az provider register"),
    ] {
        let lab = lab_with(fault);
        assert_error(&lab.apply(&widget(1)), part);
        assert_eq!(statuses(&lab, "PUT").len(), 1, "{fault}");
    }
    let homeless = widget(1).replace("/lab/", "/other/");
    assert_error(&lab().apply(&homeless), "create the group");
}

#[test]
fn passing_trouble_is_retried() {
    for (fault, status) in [
        ("principal-not-found", 400),
        ("another-operation", 409),
        ("retryable", 429),
        ("retryable-operation", 429),
        ("request-timeout", 408),
        ("server-error", 500),
        ("bad-gateway", 502),
        ("unavailable", 503),
        ("gateway-timeout", 504),
    ] {
        let lab = lab_with(&format!("{fault}=2"));
        lab.converge(&widget(1));
        let refused = lab.sim.take_exchanges().into_iter().filter(|it| it.status == status);
        assert_eq!(refused.count(), 2, "{fault}");
    }
}

#[test]
fn retrying_ends_with_retry_for() {
    let lab = lab_with("another-operation");
    lab.set("retry_for", 1);
    let applied = lab.apply(&widget(1));
    assert_error(&applied, "AnotherOperationInProgress");
    assert_error(&applied, "`retry_for`");
}

#[test]
fn retry_after_is_honoured() {
    // The simulator would refuse an early retry again.
    let lab = lab_with("throttle=1");
    lab.use_real_time();
    lab.plan(&widget(1));
    assert_eq!(statuses(&lab, "GET"), [429, 404]);
}

#[test]
fn more_reads_than_the_bucket_holds_are_paced_and_not_refused() {
    let lab = lab();
    lab.use_real_time();
    let widgets = (0..330).map(|number| resource(&format!("Example/sort{number}/one"), network()));
    assert_eq!(lab.plan(&manifest(widgets))["summary"]["create"], 330);
    assert_eq!(statuses(&lab, "GET"), [404; 330]);
}

#[test]
fn a_target_that_cannot_be_reached_is_not_retried() {
    let lab = lab();
    let freed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    lab.set("url", format!("https://{freed}"));
    let plan = lab.plan(&widget(1));
    assert_error(&plan, "cannot connect");
    assert!(!plan.to_string().contains("retry_for"));
}

#[test]
fn an_error_that_quotes_the_request_shows_no_secret() {
    let lab = lab_with("echo-request");
    let login = json!({"administratorLogin": "a", "administratorLoginPassword": "hush \"hush\""});
    let applied = lab.apply(&want("Sql/servers/db", located(login)));
    assert_error(&applied, "Authorization: Bearer");
    let shown = applied.to_string();
    assert!(
        !shown.contains("hush") && !shown.contains(lab.sim.target()["token"].as_str().unwrap())
    );
}
