//! What goes with a resource when it is deleted.

use serde_json::Value;
use trueup_sdk::Notice;

use crate::id::{GROUP_TYPE, ResourceId, is};

/// The children that a GET of their parent does not show: its type, the path that lists them, and
/// what to call them.
const LISTED: [(&str, &str, &str); 14] = [
    (GROUP_TYPE, "resources", "all resources in it"),
    ("Microsoft.DBforMySQL/flexibleServers", "databases", "its databases"),
    ("Microsoft.DBforPostgreSQL/flexibleServers", "databases", "its databases"),
    ("Microsoft.EventHub/namespaces", "eventhubs", "its event hubs"),
    ("Microsoft.Network/dnsZones", "all", "its records"),
    ("Microsoft.Network/privateDnsZones", "ALL", "its records"),
    ("Microsoft.ServiceBus/namespaces", "queues", "its queues"),
    ("Microsoft.ServiceBus/namespaces", "topics", "its topics"),
    ("Microsoft.ServiceBus/namespaces/topics", "subscriptions", "its subscriptions"),
    ("Microsoft.Sql/managedInstances", "databases", "its databases"),
    ("Microsoft.Sql/servers", "databases", "its databases"),
    ("Microsoft.Storage/storageAccounts", "blobServices/default/containers", "its containers"),
    ("Microsoft.Storage/storageAccounts", "fileServices/default/shares", "its file shares"),
    ("Microsoft.Web/sites", "slots", "its slots"),
];

/// The data that Resource Manager cannot see, by the start of a type.
const DATA: [(&str, &str); 16] = [
    ("Microsoft.AppConfiguration/configurationStores", "keys and values"),
    ("Microsoft.Cache/redis", "cached data"),
    ("Microsoft.Compute/disks", "data"),
    ("Microsoft.Compute/snapshots", "data"),
    ("Microsoft.ContainerRegistry/registries", "images"),
    ("Microsoft.ContainerService/managedClusters", "nodes and workloads"),
    ("Microsoft.DBfor", "data"),
    ("Microsoft.DocumentDB/databaseAccounts", "data"),
    ("Microsoft.EventHub/namespaces", "events"),
    ("Microsoft.KeyVault/vaults", "keys, secrets and certificates"),
    ("Microsoft.OperationalInsights/workspaces", "logs"),
    ("Microsoft.Search/searchServices", "indexes"),
    ("Microsoft.ServiceBus/namespaces", "messages"),
    ("Microsoft.Sql/", "data"),
    ("Microsoft.Storage/storageAccounts", "data"),
    ("Microsoft.Web/sites", "deployed content and app settings"),
];

/// The children that hold data too, unlike a rule or a setting.
const DATA_CHILDREN: [&str; 13] = [
    "collections",
    "containers",
    "databases",
    "eventhubs",
    "mongodbDatabases",
    "queues",
    "shares",
    "slots",
    "sqlDatabases",
    "subscriptions",
    "tables",
    "topics",
    "agentPools",
];

/// The path of each list of children, and what to call them.
pub(crate) fn lists(id: &ResourceId<'_>) -> Vec<(&'static str, &'static str)> {
    let own = LISTED.iter().filter(|(parent, ..)| id.is_any_of(&[parent]));
    own.map(|(_, path, what)| (*path, *what)).collect()
}

/// The children that the body shows, and the data that it does not.
pub(crate) fn in_body(id: &ResourceId<'_>, have: &Value) -> Vec<Notice> {
    let (inside, mut notices) = (format!("{}/", id.key()), Vec::new());
    for (field, value) in have["properties"].as_object().into_iter().flatten() {
        let is_child = |it: &&Value| {
            it["id"].as_str().is_some_and(|id| id.to_lowercase().starts_with(&inside))
        };
        let children = value.as_array().into_iter().flatten().filter(is_child);
        let names = children.filter_map(|it| it["name"].as_str().map(Into::into)).collect();
        // Azure's own rules come back with any new resource.
        if !field.starts_with("default") {
            notices.extend(Notice::deletes_contents(&format!("its {field}"), names));
        }
    }

    if let Some(data) = data_of(id) {
        let message = format!("this also deletes its {data}, which no undo brings back");
        notices.push(Notice::new(Notice::DELETES_CONTENTS, message));
    }
    notices
}

pub(crate) fn data_of(id: &ResourceId<'_>) -> Option<&'static str> {
    if id.own().is_child() && !DATA_CHILDREN.iter().any(|it| is(it, id.own().collection)) {
        return None;
    }
    let resource_type = id.resource_type().to_lowercase();
    DATA.iter()
        .find(|(start, _)| resource_type.starts_with(&start.to_lowercase()))
        .map(|(_, data)| *data)
}
