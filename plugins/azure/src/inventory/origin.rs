//! Who made a resource, as far as it shows.

use serde_json::Value;
use trueup_sdk::Origin;

use crate::id::{GROUP_TYPE, ResourceId, is};

/// How the names of the groups start that Azure makes for itself.
const AZURES_GROUPS: [&str; 5] = [
    "azurebackuprg_",
    "cloud-shell-storage-",
    "defaultresourcegroup-",
    "loganalyticsdefaultresources",
    "networkwatcherrg",
];

const AZURES_TYPES: [&str; 5] = [
    "Microsoft.AlertsManagement/smartDetectorAlertRules",
    "Microsoft.Compute/restorePointCollections",
    "Microsoft.Network/networkIntentPolicies",
    "Microsoft.Network/networkSecurityGroups/defaultSecurityRules",
    "Microsoft.Network/networkWatchers",
];

/// Children that come with their parent, by the end of their id.
const AZURES_CHILDREN: [&str; 6] = [
    "/authorizationrules/rootmanagesharedaccesskey",
    "/consumergroups/$default",
    "/databases/master",
    "/ns/@",
    "/soa/@",
    "/actiongroups/application insights smart detection",
];

/// How the tags start by which a service marks what it has made for itself.
const OWNERS_TAGS: [&str; 5] = [
    "aks-managed-",
    "databricks-environment",
    "k8s-azure-",
    "kubernetes.io-created-for-",
    "ms-resource-usage",
];

/// How the names of the containers start in which Azure and other tools keep their own state.
const TOOLS_CONTAINERS: [&str; 7] = [
    "$",
    "azure-webjobs-",
    "bootdiagnostics-",
    "insights-logs-",
    "insights-metrics-",
    "scm-releases",
    "pulumi",
];

pub(super) fn of(id: &ResourceId<'_>, resource: &Value) -> Origin {
    if is_azures(id) || is_a_tools_store(id) || has_other_owner(resource) {
        Origin::Factory
    } else if holds_settings(id) {
        Origin::Settings
    } else {
        Origin::User
    }
}

fn is_azures(id: &ResourceId<'_>) -> bool {
    let name = id.name().to_lowercase();
    id.is_any_of(&AZURES_TYPES)
        || comes_with_parent(id)
        || id.is_any_of(&[GROUP_TYPE]) && AZURES_GROUPS.iter().any(|start| name.starts_with(start))
}

pub(crate) fn comes_with_parent(id: &ResourceId<'_>) -> bool {
    let key = id.key();
    AZURES_CHILDREN.iter().any(|end| key.ends_with(end))
}

fn is_a_tools_store(id: &ResourceId<'_>) -> bool {
    let name = id.name().to_lowercase();
    let is_container = is(id.own().collection, "containers");
    let holds_terraform_state = name.contains("tfstate") || name.contains("terraform");
    is(id.root().collection, "storageAccounts")
        && (holds_terraform_state
            || is_container && TOOLS_CONTAINERS.iter().any(|it| name.starts_with(it)))
}

fn has_other_owner(resource: &Value) -> bool {
    let properties = &resource["properties"];
    let mut tags = resource["tags"].as_object().into_iter().flatten();
    tags.any(|(tag, _)| OWNERS_TAGS.iter().any(|start| tag.to_lowercase().starts_with(start)))
        || resource["managedBy"].as_str().is_some_and(|owner| !owner.is_empty())
        || properties["type"] == "BuiltInRole"
        || properties["policyType"].as_str().is_some_and(|origin| origin != "Custom")
}

/// A parent has one such child, always. A subnet is merely often called `default`.
fn holds_settings(id: &ResourceId<'_>) -> bool {
    let own = id.own();
    let has_fixed_name = is(own.name, "default") || is(own.name, "current");
    own.is_child()
        && (is(own.collection, "config") || has_fixed_name && !is(own.collection, "subnets"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_nothing_else_claims_is_the_users() {
        let plain = Value::Null;
        for (path, resource, origin) in [
            ("g/providers/a.b/things/default", &plain, Origin::User),
            ("g/providers/a.b/things/x", &json!({"managedBy": ""}), Origin::User),
            ("g/providers/a.b/things/x", &json!({"managedBy": "/a"}), Origin::Factory),
            (
                "g/providers/a.b/things/x",
                &json!({"properties": {"policyType": "Static"}}),
                Origin::Factory,
            ),
            ("g/providers/a.b/things/x/blobServices/default", &plain, Origin::Settings),
            ("g/providers/a.b/things/x/subnets/default", &plain, Origin::User),
            ("g/providers/Microsoft.Sql/servers/x/databases/master", &plain, Origin::Factory),
            ("g/providers/Microsoft.Sql/servers/x/databases/masters", &plain, Origin::User),
            (
                "g/providers/a.b/things/x",
                &json!({"tags": {"aks-managed-type": ""}}),
                Origin::Factory,
            ),
            ("g/providers/a.b/things/x", &json!({"tags": {"aks": "managed"}}), Origin::User),
            ("g/providers/Microsoft.Storage/storageAccounts/opstfstate", &plain, Origin::Factory),
            ("g/providers/Microsoft.Storage/storageAccounts/opsstate", &plain, Origin::User),
            ("NetworkWatcherRG", &plain, Origin::Factory),
        ] {
            let path = format!("/subscriptions/s/resourceGroups/{path}");
            assert_eq!(of(&ResourceId::parse(&path).unwrap(), resource), origin, "{path}");
        }
    }
}
