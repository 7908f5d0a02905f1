//! The resources that a body depends on.

use std::collections::BTreeSet;

use trueup_doc::Node;

use crate::id::{Level, ResourceId, is};

/// Fields of any type whose ids are no dependency.
const NEVER_DEPENDENCIES: [&str; 4] =
    ["tags", "managedBy", "managedByExtended", "privateEndpointConnections"];

/// Fields in which Azure lists the users of a top-level resource or its children. They point
/// against the direction of the dependency.
const BACK_REFERENCES: [(&str, &[&str]); 16] = [
    ("applicationGateways", &["backendIPConfigurations"]),
    (
        "applicationGatewayWebApplicationFirewallPolicies",
        &["applicationGateways", "httpListeners", "pathBasedRules"],
    ),
    ("availabilitySets", &["virtualMachines"]),
    ("ddosProtectionPlans", &["publicIPAddresses", "virtualNetworks"]),
    ("firewallPolicies", &["childPolicies", "firewalls"]),
    ("ipGroups", &["firewallPolicies", "firewalls"]),
    (
        "loadBalancers",
        &["backendIPConfiguration", "backendIPConfigurations", "networkInterfaceIPConfiguration"],
    ),
    ("natGateways", &["subnets"]),
    ("networkInterfaces", &["privateEndpoint", "privateLinkService", "virtualMachine"]),
    ("networkSecurityGroups", &["flowLogs", "networkInterfaces", "subnets"]),
    (
        "proximityPlacementGroups",
        &["availabilitySets", "virtualMachines", "virtualMachineScaleSets"],
    ),
    ("publicIPAddresses", &["ipConfiguration", "natGateway"]),
    (
        "publicIPPrefixes",
        &["loadBalancerFrontendIpConfiguration", "natGateway", "publicIPAddresses"],
    ),
    ("routeTables", &["subnets"]),
    ("serviceEndpointPolicies", &["subnets"]),
    (
        "virtualNetworks",
        &[
            "applicationGatewayIPConfigurations",
            "flowLogs",
            "ipConfigurationProfiles",
            "ipConfigurations",
            "privateEndpoints",
            "resourceNavigationLinks",
            "serviceAssociationLinks",
        ],
    ),
];

pub(crate) fn lists_of_users(id: &ResourceId<'_>) -> &'static [&'static str] {
    let found = BACK_REFERENCES.iter().find(|(owner, _)| is(owner, id.root().collection));
    found.map_or(&[], |(_, fields)| fields)
}

/// The ids in `body`, with their ancestors: a subnet may be declared inside its network.
pub(crate) fn find(own: &ResourceId<'_>, body: Node<'_>) -> Vec<String> {
    let skipped = [&NEVER_DEPENDENCIES[..], lists_of_users(own)].concat();
    let mut ids = Vec::new();
    collect(body, &skipped, &mut ids);

    let own_key = own.key();
    let mut keys = BTreeSet::new();
    for id in ids {
        let lineage: Vec<_> = id.lineage().map(Level::key).collect();
        // What lies inside the resource cannot come before it.
        if !lineage.contains(&own_key) {
            keys.extend(lineage);
        }
    }
    for ancestor in own.ancestors() {
        keys.remove(&ancestor.key());
    }
    keys.into_iter().collect()
}

fn collect<'v>(value: Node<'v>, skipped: &[&str], ids: &mut Vec<ResourceId<'v>>) {
    ids.extend(ResourceId::parse(value.text()));
    for element in value.elements() {
        collect(element, skipped, ids);
    }
    for (name, member) in value.members() {
        if !skipped.iter().any(|field| is(field, name)) {
            // User-assigned identities are named by their ids.
            ids.extend(ResourceId::parse(name));
            collect(member, skipped, ids);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn id(path: &str) -> String {
        format!("/subscriptions/s/resourcegroups/g/providers/microsoft.network/{path}")
    }

    fn references(own: &str, body: &Value) -> Vec<String> {
        find(&ResourceId::parse(&id(own)).unwrap(), trueup_doc::Doc::from(body).root())
    }

    #[test]
    fn ids_count_as_values_and_as_names_but_not_in_tags_or_the_resource_itself() {
        let body = json!({
            "tags": {"see": id("things/tagged")},
            "identity": {"userAssignedIdentities": {id("things/Identity"): {}}},
            "properties": {"list": [id("nets/n/subnets/s"), id("things/own/parts/p"), "/a/b"]},
        });
        let expected = [id("nets/n"), id("nets/n/subnets/s"), id("things/identity")];
        assert_eq!(references("things/own", &body), expected);
    }

    #[test]
    fn a_list_of_users_is_no_dependency() {
        let body = json!({"properties": {"subnets": [{"id": id("nets/n")}]}});
        assert_eq!(references("networkSecurityGroups/x", &body), [""; 0]);
        assert_eq!(references("things/x", &body), [id("nets/n")]);
    }
}
