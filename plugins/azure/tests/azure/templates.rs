//! ARM templates: recorded ones, and their resources on the simulator.

use serde_json::{Value, json};
use trueup_azure::Azure;
use trueup_sdk::{Expansion, Plugin, Template};
use trueup_testkit::Lab;

use crate::mock::{Mock, not_found, reply};
use crate::support::*;

fn rows(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(trueup_testkit::recorded(&format!("arm-templates/{name}")));
    let rows = Vec::from_iter(text.unwrap().lines().map(|it| serde_json::from_str(it).unwrap()));
    assert!(!rows.is_empty());
    rows
}

fn expand(row: &Value) -> Expansion {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, row[name].to_string()).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let mut input = Template::default();
    input.path = write("template");
    input.parameters_path = row.get("parameters").map(|_| write("parameters"));
    input.scope = row["scope"].as_str().unwrap().into();
    input.deployment.insert("name".into(), row["name"].clone());
    input.deployment.insert("location".into(), row["location"].as_str().unwrap_or("westus").into());
    let expansion = Azure.expand(&input).unwrap();
    assert!(expansion.mistake.is_none(), "{}: {:?}", row["id"], expansion.mistake);
    expansion
}

/// A manifest that deploys the template to the lab's group.
fn deployment(lab: &Lab, template: &Value, parameters: &Value) -> String {
    lab.file("main.json", template.to_string());
    lab.file("parameters.json", json!({"parameters": parameters}).to_string());
    let entry = json!({"template": "main.json", "scope": GROUP, "parameters": "parameters.json"});
    json!({"format": 2, "resources": [entry]}).to_string()
}

fn changed_paths(report: &Value) -> Vec<&str> {
    let resources = report["resources"].as_array().unwrap().iter();
    let changes = resources.filter_map(|it| it["changes"].as_array()).flatten();
    changes.map(|it| it["path"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs recorded data"]
fn each_recorded_expression_has_its_value() {
    for row in rows("functions.jsonl") {
        let template = json!({"resources": [], "outputs": {"o": {"value": row["expression"]}}});
        let case = json!({"id": row["expression"], "scope": GROUP, "template": template});
        assert_eq!(expand(&case).outputs["o"], row["value"], "{}", row["expression"]);
    }
}

#[test]
#[ignore = "needs recorded data"]
fn each_recorded_template_has_its_ids_and_outputs() {
    let fold = |uri: &str| uri.split('?').next().unwrap().to_lowercase();
    for row in [rows("deployments.jsonl"), rows("modules.jsonl")].concat() {
        let expansion = expand(&row);
        let mut ids = Vec::from_iter(expansion.resources.iter().map(|it| fold(&it.uri)));
        let recorded = row["resources"].as_array().unwrap().iter();
        let mut recorded = Vec::from_iter(recorded.map(|it| fold(it.as_str().unwrap())));
        ids.sort();
        recorded.sort();
        assert_eq!(ids, recorded, "{}", row["id"]);
        for (name, output) in row["outputs"].as_object().into_iter().flatten() {
            assert_eq!(expansion.outputs[name], output["value"], "{}", row["id"]);
        }
    }
}

#[test]
#[ignore = "needs recorded data"]
fn verified_modules_apply_plan_clean_and_show_a_drift() {
    let modules = rows("modules.jsonl");
    for (module, resource, drift, path) in [
        (
            "network-virtual-network",
            "Network/virtualNetworks/spoke/subnets/data",
            json!({"properties": {"addressPrefix": "10.8.9.0/24"}}),
            "/properties/addressPrefix",
        ),
        (
            "storage-storage-account",
            "Storage/storageAccounts/shopassets",
            json!({"properties": {"allowBlobPublicAccess": true}}),
            "/properties/allowBlobPublicAccess",
        ),
    ] {
        let row = modules.iter().find(|it| it["id"] == format!("arm/avm-{module}")).unwrap();
        let (lab, mut parameters) = (lab(), row["parameters"].clone());
        // The simulator has one subscription, so the network to peer with is in that one.
        if let Some(remote) =
            parameters.pointer_mut("/peerings/value/0/remoteVirtualNetworkResourceId")
        {
            put(&lab, NETWORK, &network());
            *remote = id(NETWORK).into();
        }
        let manifest = deployment(&lab, &row["template"], &parameters);
        lab.converge(&manifest);

        let method = if resource.contains("/subnets/") { "PUT" } else { "PATCH" };
        assert!(lab.sim.console(method, &uri(resource), Some(&drift)).0 < 300);
        assert_eq!(changed_paths(&lab.plan(&manifest)), [path]);
        lab.converge(&manifest);
    }
}

#[test]
fn a_value_that_another_resource_gets_from_azure_is_written_in_the_same_apply() {
    let lab = lab();
    let template = json!({
        "parameters": {"password": {"type": "secureString"}},
        "resources": [
            {
                "type": "Microsoft.Example/widgets", "apiVersion": "2023-05-01", "name": "one",
                "location": "[resourceGroup().location]",
                "properties": {
                    "blobs": "[reference('assets').primaryEndpoints.blob]",
                    "files": "[reference('assets', '2022-09-01').primaryEndpoints.file]",
                    "tenant": "[subscription().tenantId]",
                    "note": "[toUpper(parameters('password'))]",
                    "stamp": "[utcNow()]",
                },
            },
            {
                "type": "Microsoft.Storage/storageAccounts", "apiVersion": "2023-05-01",
                "name": "assets", "location": "[resourceGroup().location]",
                "kind": "StorageV2", "sku": {"name": "Standard_LRS"},
            },
        ],
    });
    let manifest = deployment(&lab, &template, &json!({"password": {"value": "open-sesame"}}));
    let plan = lab.plan(&manifest).to_string();
    assert!(plan.contains("(known after apply)") && plan.contains("not-evaluated"), "{plan}");
    let applied = lab.converge(&manifest).to_string();
    assert!(!(plan + &applied).to_lowercase().contains("sesame"));

    let widget = &stored(&lab, WIDGET)["properties"];
    assert_eq!(widget["blobs"], "https://assets.blob.storage.example/");
    assert_eq!(widget["files"], "https://assets.file.storage.example/");
    assert_eq!((&widget["tenant"], &widget["note"]), (&json!(SUBSCRIPTION), &json!("OPEN-SESAME")));
    assert_eq!(widget.get("stamp"), None);
}

#[test]
fn a_listed_key_is_asked_for_once_and_never_shown() {
    let mock = Mock::start(|request| match request.method.as_str() {
        "POST" => reply(200, json!({"keys": [{"keyName": "key1", "value": "c2VjcmV0LWtleQ"}]})),
        _ => not_found(),
    });
    let lab = mock.lab::<Azure>();
    let key = "listKeys(resourceId('Microsoft.Storage/storageAccounts', 'old'), '2023-05-01').keys[0].value";
    let template = json!({"resources": [{
        "type": "Microsoft.Example/widgets", "apiVersion": "2023-05-01", "name": "one",
        "properties": {"a": format!("[{key}]"), "b": format!("[take({key}, 9)]"), "c": format!("[length({key})]")},
    }]});
    let plan = lab.plan(&deployment(&lab, &template, &json!({})));
    assert_eq!(first(&plan)["action"], "create", "{plan:#}");
    assert!(!plan.to_string().contains("c2VjcmV0"), "{plan:#}");
    let posts = mock.take_seen().into_iter().filter(|it| it.method == "POST").map(|it| it.url);
    assert_eq!(Vec::from_iter(posts), [uri("Storage/storageAccounts/old/listkeys")]);
}

#[test]
fn a_child_resource_has_the_last_word_on_its_element_of_the_parents_list() {
    let lab = lab();
    let subnet =
        |name: &str, prefix: &str| json!({"name": name, "properties": {"addressPrefix": prefix}});
    let child = |name: &str, prefix: &str| {
        let mut child = subnet(&format!("hub/{name}"), prefix);
        child["type"] = "Microsoft.Network/virtualNetworks/subnets".into();
        child["apiVersion"] = "2024-05-01".into();
        child
    };
    let template = |space: &[&str]| {
        let inline = [subnet("only-inline", "10.0.0.0/24"), subnet("both", "10.0.1.0/24")];
        let network = json!({
            "type": "Microsoft.Network/virtualNetworks", "apiVersion": "2024-05-01",
            "name": "hub", "location": "westeurope",
            "properties": {"addressSpace": {"addressPrefixes": space}, "subnets": inline},
        });
        json!({"resources": [network, child("both", "10.0.1.0/25"), child("only-child", "10.0.2.0/24")]})
    };
    lab.converge(&deployment(&lab, &template(&["10.0.0.0/16"]), &json!({})));

    let wider = deployment(&lab, &template(&["10.0.0.0/16", "10.1.0.0/16"]), &json!({}));
    let plan = lab.plan(&wider);
    assert_eq!(changed_paths(&plan), ["/properties/addressSpace/addressPrefixes[1]"]);
    lab.converge(&wider);
    for (name, prefix) in
        [("only-inline", "10.0.0.0/24"), ("both", "10.0.1.0/25"), ("only-child", "10.0.2.0/24")]
    {
        let subnet = stored(&lab, &format!("Network/virtualNetworks/hub/subnets/{name}"));
        assert_eq!(subnet["properties"]["addressPrefix"], prefix, "{name}");
    }
}
