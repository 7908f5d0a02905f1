//! What each resource type does beyond the envelope rules.

mod access;
mod container_app;
mod network;
mod others;
mod service_bus;
mod storage;
mod vault;
pub(super) mod web;

use serde_json::Value;

use super::draft::Draft;
use super::error::{Outcome, Refusal};
use super::estate::{Estate, Family};
use super::id::Id;
use super::operations::Form;

pub(super) struct Kind {
    /// Empty for a type that is stored generically.
    pub name: &'static str,
    pub create: Form,
    pub update: Form,
    pub delete: Form,
    pub patch: Patch,
    pub location: Location,
    pub etag: bool,
    /// Whether a read has `provisioningState` when all is well.
    pub reports_state: bool,
    pub has_system_data: bool,
    /// Whether a finished create has a `Location` that is its bare id.
    pub links_to_itself: bool,
    /// The collection of children that is also read and written inside `properties`.
    pub inline: Option<&'static str>,
    /// For a type whose references are checked, the code that refuses to delete one in use.
    pub in_use: Option<&'static str>,
    pub required: &'static [&'static str],
    /// Dropped from a write: the server's own fields, and instructions.
    pub ignored: &'static [&'static str],
    /// Never shown, and kept when a write omits them.
    pub hidden: &'static [&'static str],
    /// Never changed, and kept when a write omits them.
    pub fixed: &'static [&'static str],
    /// Kept when a write omits them, though they can be changed.
    pub kept: &'static [&'static str],
    pub enums: &'static [(&'static str, &'static str)],
    pub rewrite: fn(&mut Draft) -> Outcome,
    pub check_family: fn(&Family) -> Outcome,
    /// Last edits to the body of a read.
    pub present: fn(&mut Value, &Id, &Estate),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patch {
    Merge,
    /// Anything but tags is accepted and ignored.
    TagsOnly,
    Unsupported,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Location {
    /// Required, and returned like `westeurope`.
    Short,
    /// Required, and returned like `West Europe`.
    Display,
    Optional,
    /// The type has neither location nor tags.
    Absent,
}

const GENERIC: Kind = Kind {
    name: "",
    create: Form::Immediate,
    update: Form::Immediate,
    delete: Form::Immediate,
    patch: Patch::Merge,
    location: Location::Optional,
    etag: true,
    reports_state: true,
    has_system_data: false,
    links_to_itself: false,
    inline: None,
    in_use: None,
    required: &[],
    ignored: &["properties/createMode"],
    hidden: &[
        "properties/administratorLoginPassword",
        "properties/osProfile/adminPassword",
        "properties/osProfile/customData",
        "properties/protectedSettings",
        "properties/containers/*/properties/environmentVariables/*/secureValue",
        "properties/imageRegistryCredentials/*/password",
        "properties/servicePrincipalProfile/secret",
        "properties/sslCertificates/*/properties/data",
        "properties/sslCertificates/*/properties/password",
        "properties/virtualMachineProfile/osProfile/adminPassword",
        "properties/virtualMachineProfile/osProfile/customData",
        "properties/volumes/*/azureFile/storageAccountKey",
        "properties/windowsProfile/adminPassword",
    ],
    fixed: &[],
    kept: &[],
    enums: &[],
    rewrite: |_| Ok(()),
    check_family: |_| Ok(()),
    present: |_, _, _| {},
};

/// The base of most top-level types.
const TRACKED: Kind = Kind { location: Location::Short, etag: false, ..GENERIC };

const KNOWN: [&[Kind]; 8] = [
    access::KINDS,
    container_app::KINDS,
    network::KINDS,
    others::KINDS,
    service_bus::KINDS,
    storage::KINDS,
    vault::KINDS,
    web::KINDS,
];

/// Namespaces and types under which every collection is known, so that a typo is refused.
const COLLECTIONS: [(&str, &str); 10] = [
    (
        "Microsoft.App",
        "builders connectedEnvironments containerApps jobs managedEnvironments sessionPools",
    ),
    ("Microsoft.KeyVault", "deletedVaults managedHSMs vaults"),
    ("Microsoft.Network", network::COLLECTIONS),
    ("Microsoft.Network/networkSecurityGroups", "defaultSecurityRules securityRules"),
    ("Microsoft.Network/routeTables", "routes"),
    ("Microsoft.Network/virtualNetworks", "subnets virtualNetworkPeerings"),
    ("Microsoft.ServiceBus", "namespaces"),
    ("Microsoft.Sql", "instancePools locations managedInstances servers virtualClusters"),
    ("Microsoft.Storage", "deletedAccounts storageAccounts storageTasks"),
    (
        "Microsoft.Web",
        "certificates connectionGateways connections containerApps customApis \
        hostingEnvironments kubeEnvironments serverfarms sites staticSites",
    ),
];

pub(super) fn of(id: &Id) -> &'static Kind {
    let name = id.kind();
    let known = KNOWN.into_iter().flatten().find(|kind| kind.name.eq_ignore_ascii_case(&name));
    let is_network = name.to_lowercase().starts_with("microsoft.network/");
    known.unwrap_or(if is_network { &network::OTHER } else { &GENERIC })
}

/// Every type that has a name here.
pub(super) fn names() -> impl Iterator<Item = String> {
    let listed = COLLECTIONS.into_iter().flat_map(|(owner, collections)| {
        collections.split(' ').map(move |collection| format!("{owner}/{collection}"))
    });
    KNOWN.into_iter().flatten().map(|kind| kind.name.to_owned()).chain(listed)
}

pub(super) fn is_inline(id: &Id) -> bool {
    let collection = id.parent.as_ref().filter(|_| id.is_child()).and_then(|id| of(id).inline);
    collection.is_some_and(|collection| collection.eq_ignore_ascii_case(&id.collection))
}

pub(super) fn check_exists(id: &Id) -> Outcome {
    for id in id.lineage().filter(|id| id.parent.is_some() && !id.is_group()) {
        let kind = id.kind();
        let owner = kind.rsplit_once('/').map_or("", |(owner, _)| owner);
        let closed = COLLECTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(owner));
        let listed = closed.is_none_or(|(_, collections)| {
            collections.split(' ').any(|known| known.eq_ignore_ascii_case(&id.collection))
        });
        if !listed || (id.namespace.is_none() && !id.is_child()) {
            let message = format!("'{owner}' has no resource type '{}'.", id.collection);
            return Err(Refusal::new(404, "InvalidResourceType", message));
        }
    }
    Ok(())
}
