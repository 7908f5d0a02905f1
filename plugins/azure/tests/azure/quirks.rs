//! Where providers depart from Resource Manager's contract.

use serde_json::{Value, json};
use trueup_azure::Azure;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

#[test]
fn a_new_identitys_link_to_itself_is_not_polled() {
    let lab = lab();
    lab.converge(&want("ManagedIdentity/userAssignedIdentities/app", located(json!({}))));
    assert!(!statuses(&lab, "GET").contains(&400));
}

#[test]
fn an_unfinished_create_with_an_unusable_link_is_watched_itself() {
    for link in [id(WIDGET), "https://127.0.0.2/widgets/one?api-version=1".into()] {
        let state =
            |status, state| reply(status, located(json!({"size": 1, "provisioningState": state})));
        let mut created = state(201, "Creating");
        created["headers"] = json!({"location": link});
        let mock = Mock::replying(vec![not_found(), not_found(), created, state(200, "Succeeded")]);
        mock.lab::<Azure>().converge(&widget(1));
        assert!(mock.take_seen().iter().all(|seen| seen.url == uri(WIDGET)));
    }
}

#[test]
fn a_404_with_azures_headers_is_absent_unless_the_address_is_wrong() {
    for (body, action) in [
        (json!({"error": {"code": "UserError"}}), "create"),
        (json!({"code": 404_002}), "create"),
        (json!({"title": "Not Found", "status": 404}), "create"),
        (json!({"error": {"code": "EventSubscriptionNotFound"}}), "create"),
        (json!({"error": {"code": "SubscriptionNotFound"}}), "error"),
        (json!({"error": {"code": "InvalidResourceNamespace"}}), "error"),
        (json!({"error": {"code": "MissingSubscription", "message": "None."}}), "error"),
        (json!("<title>Not found</title>"), "error"),
    ] {
        let answer =
            json!({"status": 404, "body": body, "headers": {"x-ms-routing-request-id": "1"}});
        let plan = Mock::replying(vec![answer]).lab::<Azure>().plan(&widget(1));
        assert_eq!(first(&plan)["action"], action, "{body}");
    }
}

#[test]
fn a_pending_connection_can_be_rejected_and_approved() {
    let (lab, connection) = (lab(), "Web/sites/shop/privateEndpointConnections/c");
    lab.set("wait_for", 1);
    let state =
        |status| json!({"properties": {"privateLinkServiceConnectionState": {"status": status}}});
    put(&lab, "Web/sites/shop", &located(json!({})));
    put(&lab, connection, &state("Pending"));
    for status in ["Rejected", "Approved"] {
        assert_eq!(first(&lab.converge(&want(connection, state(status))))["action"], "update");
    }
}

#[test]
fn a_busy_provider_is_tried_again_but_a_final_conflict_is_not() {
    for (code, message, tries) in [
        ("Conflict", "The resource is busy processing a previous update request.", 2),
        ("ServerAuditingInProgress", "Wait.", 2),
        ("Conflict", "The name is taken.", 1),
    ] {
        let refusal = reply(409, json!({"error": {"code": code, "message": message}}));
        let done = reply(200, located(json!({"size": 1})));
        let mock = Mock::replying(vec![not_found(), not_found(), refusal, done]);
        mock.lab::<Azure>().apply(&widget(1));
        assert_eq!(
            mock.take_seen().iter().filter(|it| it.method == "PUT").count(),
            tries,
            "{message}"
        );
    }
}

#[test]
fn a_list_whose_ids_lack_their_first_slash_is_imported() {
    let lab = lab();
    let list =
        format!("/subscriptions/{SUBSCRIPTION}/providers/Microsoft.Insights/diagnosticSettings");
    let uri = format!("{list}/audit?api-version=2021-05-01-preview");
    let logs = json!({"logs": [{"category": "Policy", "enabled": true}]});
    lab.converge(&manifest([json!({"uri": uri, "config": {"properties": logs}})]));
    assert!(lab.import(&[&list]).contains(&format!("{list}/audit")));
}

fn management_group(state: &str) -> Value {
    let uri = "/providers/Microsoft.Management/managementGroups/shop?api-version=2023-04-01";
    json!({"uri": uri, "state": state, "config": {"properties": {"displayName": "Shop"}}})
}

#[test]
fn a_management_group_is_created_with_what_it_holds_and_deleted() {
    let lab = lab();
    let uri = "/providers/Microsoft.Management/managementGroups/shop/providers/Microsoft.Example/rules/r?api-version=2023-04-01";
    let text = manifest([json!({"uri": uri, "config": {}}), management_group("present")]);
    assert_eq!(lab.converge(&text)["summary"]["create"], 2);
    assert_eq!(lab.remove(&text)["summary"]["delete"], 2);
}

#[test]
fn a_refused_management_group_is_an_error_without_proof_of_its_absence() {
    for (listed, state) in [("Shop", "present"), ("other", "absent")] {
        let refusal = reply(403, json!({"error": {"code": "AuthorizationFailed"}}));
        let mock = Mock::replying(vec![refusal, reply(200, json!({"value": [{"name": listed}]}))]);
        let plan = mock.lab::<Azure>().plan(&manifest([management_group(state)]));
        assert_error(&plan, "AuthorizationFailed");
    }
}

#[test]
fn a_password_that_a_read_omits_survives_a_change_of_tags() {
    let (lab, containers) = (lab(), "ContainerInstance/containerGroups/app");
    let login = json!([{"server": "r.example.com", "username": "u", "password": "hush"}]);
    put(&lab, containers, &located(json!({"imageRegistryCredentials": login})));
    lab.converge(&want(containers, json!({"tags": {"owner": "shop"}})));
    assert_eq!(stored(&lab, containers)["properties"]["imageRegistryCredentials"], login);
}
