//! Children that are resources of their own.

use serde_json::json;
use trueup_azure::Azure;
use trueup_host::Options;
use trueup_testkit::Lab;

use crate::mock::{Mock, reply};
use crate::support::*;

fn lab_with_children() -> Lab {
    let (lab, zone) = (lab(), "Network/dnsZones/example.com");
    put(&lab, ACCOUNT, &account(json!({})));
    put(&lab, zone, &json!({"location": "global"}));
    put(&lab, "ServiceBus/namespaces/bus", &located(json!({})));
    let grant = json!({"principalId": SUBSCRIPTION, "roleDefinitionId": SUBSCRIPTION});
    for (path, properties) in [
        (
            format!("{ACCOUNT}/blobServices/default/containers/bills"),
            json!({"publicAccess": "None"}),
        ),
        (format!("{ACCOUNT}/providers/Microsoft.Authorization/roleAssignments/r"), grant),
        (
            format!("{ACCOUNT}/providers/Microsoft.Insights/diagnosticSettings/d"),
            json!({"logs": [{"category": "a", "enabled": true}]}),
        ),
        (format!("{zone}/A/www"), json!({"TTL": 60})),
        ("ServiceBus/namespaces/bus/topics/t".into(), json!({})),
        ("ServiceBus/namespaces/bus/topics/t/subscriptions/s".into(), json!({})),
    ] {
        put(&lab, &path, &json!({"properties": properties}));
    }
    lab
}

#[test]
fn an_import_follows_children_and_sees_a_container_made_public() {
    let lab = lab_with_children();
    assert_eq!(lab.plan(&lab.import(&[&id(ACCOUNT)]))["summary"]["none"], 4);
    let imported = lab.import(&[GROUP]);
    assert_eq!(lab.plan(&imported)["summary"]["none"], 10, "{imported}");

    let container = format!("{ACCOUNT}/blobServices/default/containers/bills");
    put(&lab, &container, &json!({"properties": {"publicAccess": "Blob"}}));
    assert_eq!(lab.converge(&imported)["summary"]["update"], 1);
    assert_eq!(stored(&lab, &container)["properties"]["publicAccess"], "None");
}

#[test]
fn a_prune_of_a_group_leaves_the_children_of_what_stays() {
    let lab = lab_with_children();
    let parents = [ACCOUNT, "Network/dnsZones/example.com", "ServiceBus/namespaces/bus"];
    let (before, parents) = (lab.sim.store(), parents.map(|it| resource(it, json!({}))));
    lab.prune(&json!({"scopes": [{"uri": GROUP}], "resources": parents}).to_string());
    assert_eq!(lab.sim.store(), before);
}

#[test]
fn an_import_names_a_list_that_it_may_not_read() {
    let mock = Mock::start(|seen| match seen.url.split('?').next().unwrap() {
        path if path == id(WIDGET) => reply(200, located(json!({}))),
        path if path.ends_with("/roleAssignments") => {
            reply(403, json!({"error": {"code": "AuthorizationFailed"}}))
        }
        _ => reply(200, json!({"value": []})),
    });
    let manifest = mock.lab::<Azure>().manifest("resources: []");
    let imported = manifest.import("lab", &[&uri(WIDGET)], Options::default()).unwrap();
    let notes = json!(imported.notes()).to_string();
    assert!(
        notes.contains("roleAssignments, so it is left out") && !imported.has_errors(),
        "{notes}"
    );
}

#[test]
fn an_empty_list_beside_its_children_leaves_them_and_alone_it_does_not() {
    let (lab, mut empty) = (lab(), network());
    empty["properties"]["subnets"] = json!([]);
    let path = format!("{NETWORK}/subnets/a");
    let subnet = resource(&path, json!({"properties": {"addressPrefix": "10.0.1.0/24"}}));
    lab.converge(&manifest([resource(NETWORK, empty.clone()), subnet.clone()]));
    empty["properties"]["flowTimeoutInMinutes"] = 10.into();
    lab.converge(&manifest([resource(NETWORK, empty.clone()), subnet]));
    assert_eq!(first(&lab.plan(&want(NETWORK, empty)))["action"], "update");
}
