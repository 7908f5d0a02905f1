//! The order of writes, and resources that would undo each other.

use serde_json::{Value, json};
use trueup_azure::Azure;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

const GUARD: &str = "Network/networkSecurityGroups/guard";

fn subnet(number: u8) -> Value {
    let properties = json!({
        "addressPrefix": format!("10.0.{number}.0/24"),
        "networkSecurityGroup": {"id": id(GUARD).to_uppercase()},
    });
    resource(&format!("{NETWORK}/subnets/s{number}"), json!({"properties": properties}))
}

#[test]
fn no_write_is_refused_whatever_the_order_in_the_file() {
    let mut resources = vec![
        subnet(1),
        subnet(2),
        subnet(3),
        resource(NETWORK, network()),
        resource(GUARD, located(json!({}))),
    ];
    for _ in 0..2 {
        let (lab, text) = (lab(), manifest(resources.clone()));
        lab.converge(&text);
        assert_eq!(statuses(&lab, "PUT"), [201; 5]);
        lab.remove(&text);
        assert_eq!(statuses(&lab, "DELETE"), [202; 5]);
        resources.reverse();
    }
}

#[test]
fn independent_resources_are_written_side_by_side() {
    // No operation ends until both have begun.
    let mut begun = Vec::new();
    let mock = Mock::start(move |request| {
        begun.extend((request.method == "PUT").then(|| request.url.clone()));
        let state = if begun.len() == 2 { "Succeeded" } else { "Creating" };
        let found = reply(200, located(json!({"provisioningState": state})));
        if begun.contains(&request.url) { found } else { not_found() }
    });
    let lab = mock.lab::<Azure>();
    lab.set("wait_for", 20);
    lab.converge(&manifest([WIDGET, GUARD].map(|path| resource(path, located(json!({}))))));
}

#[test]
fn a_reference_to_an_inline_child_waits_for_its_parent() {
    let mut inline = network();
    inline["properties"]["subnets"] =
        json!([{"name": "web", "properties": {"addressPrefix": "10.0.1.0/24"}}]);
    let subnet = json!({"id": id(&format!("{NETWORK}/subnets/web"))});
    let card = json!({"ipConfigurations": [{"name": "a", "properties": {"subnet": subnet}}]});
    let text = manifest([
        resource("Network/networkInterfaces/card", located(card)),
        resource(NETWORK, inline),
    ]);
    let lab = lab();
    lab.converge(&text);
    assert_eq!(statuses(&lab, "PUT"), [201; 2]);
    lab.remove(&text);
}

#[test]
fn an_inline_list_beside_a_child_of_its_own_is_a_mistake() {
    let lab = lab();
    let beside = |outer: &str, properties: Value, child: &str| {
        let inner = resource(&format!("{outer}{child}"), json!({"properties": {"alwaysOn": true}}));
        lab.mistakes(&manifest([inner, resource(outer, json!({"properties": properties}))]))
    };
    let (site, cluster) = ("Web/sites/shop", "ContainerService/managedClusters/c");
    for (outer, properties, child, path) in [
        (NETWORK, json!({"subnets": [{"name": "b"}]}), "/SUBNETS/a", "/properties/subnets"),
        (NETWORK, json!({"alwaysOn": false}), "", "/properties/alwaysOn"),
        (
            cluster,
            json!({"agentPoolProfiles": [{"name": "A"}]}),
            "/agentPools/a",
            "agentPoolProfiles",
        ),
        (site, json!({"siteConfig": {"alwaysOn": true}}), "/config/web", "siteConfig/alwaysOn"),
        (
            site,
            json!({"siteConfig": {"appSettings": [{"name": "a"}]}}),
            "/config/appsettings",
            "appSettings",
        ),
    ] {
        let mistakes = beside(outer, properties, child);
        assert!(mistakes.contains(path), "{path}: {mistakes}");
    }
    assert_eq!(beside(NETWORK, json!({"subnets": []}), "/virtualNetworkPeerings/a"), "");
    assert_eq!(beside(NETWORK, json!({"subnets": null}), "/subnets/a"), "");
    assert_eq!(beside(site, json!({"siteConfig": {"http20Enabled": true}}), "/config/web"), "");
}

#[test]
fn deleting_a_group_warns_of_what_it_holds_on_every_page() {
    let lab = lab_with("small-pages");
    let absent = manifest([json!({"uri": uri(""), "state": "absent"})]);
    assert_eq!(lab.plan(&absent)["summary"]["warnings"], 0);
    for number in 10..22 {
        put(&lab, &format!("Example/widgets/w{number}"), &located(json!({})));
    }
    assert!(warning(&lab.plan(&absent), "deletes-contents").ends_with("w18, w19 and 2 more"));
    assert_eq!(lab.plan(&want("", json!({"location": "westeurope"})))["summary"]["warnings"], 0);
}

#[test]
fn a_clusters_own_pool_stands_beside_a_further_one() {
    let (lab, cluster) = (lab(), "ContainerService/managedClusters/c");
    let pools = |pools| located(json!({"agentPoolProfiles": pools}));
    put(
        &lab,
        cluster,
        &pools(json!([{"name": "system", "count": 1}, {"name": "jobs", "count": 2}])),
    );
    let applied = lab.converge(&manifest([
        resource(cluster, pools(json!([{"name": "system", "count": 3}]))),
        resource(&format!("{cluster}/agentPools/jobs"), json!({"properties": {"count": 2}})),
    ]));
    assert_eq!(first(&applied)["changes"].as_array().unwrap().len(), 1, "{applied:#}");
    assert_eq!(stored(&lab, cluster)["properties"]["agentPoolProfiles"][1]["name"], "jobs");
}
