//! What a resource provider says about itself.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::error::{Outcome, Refusal};
use super::estate::Estate;
use super::id::Id;
use super::{NEW_SUBSCRIPTION, kinds};

/// Newest first. These are the ones that are advertised; any well-formed version is served.
const API_VERSIONS: [(&str, &str); 7] = [
    ("Microsoft.App", "2024-10-02-preview 2024-03-01 2023-05-01"),
    ("Microsoft.KeyVault", "2024-11-01 2024-04-01-preview 2023-07-01 2022-07-01"),
    ("Microsoft.Network", "2024-05-01 2024-03-01 2023-11-01 2023-09-01 2023-05-01"),
    ("Microsoft.ServiceBus", "2024-01-01 2022-10-01-preview 2021-11-01"),
    ("Microsoft.Sql", "2023-08-01-preview 2021-11-01 2014-04-01"),
    ("Microsoft.Storage", "2024-01-01 2023-05-01 2023-01-01"),
    ("Microsoft.Web", "2024-04-01 2023-12-01 2023-01-01"),
];
const OTHER_API_VERSIONS: &str = "2024-06-01-preview 2024-01-01 2023-01-01";

/// Any type can be stored, so those in use count as the provider's too.
pub(super) fn describe(namespace: &str, estate: &Estate) -> Value {
    let known = API_VERSIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(namespace));
    let (namespace, versions) = known.copied().unwrap_or((namespace, OTHER_API_VERSIONS));
    let versions: Vec<_> = versions.split(' ').collect();
    let mut types = BTreeMap::new();
    for kind in kinds::names().chain(estate.kinds()) {
        if let Some((owner, name)) = kind.split_once('/')
            && owner.eq_ignore_ascii_case(namespace)
        {
            types.insert(
                name.to_lowercase(),
                json!({"resourceType": name, "apiVersions": versions}),
            );
        }
    }
    let types = Value::from_iter(types.into_values());
    json!({"namespace": namespace, "resourceTypes": types})
}

/// The providers that every subscription has from the start.
const ALWAYS_REGISTERED: [&str; 2] = ["microsoft.authorization", "microsoft.resources"];

/// The state of each namespace that the new subscription has asked for.
#[derive(Default)]
pub(super) struct Registrations(BTreeMap<String, &'static str>);

impl Registrations {
    fn state(&self, subscription: &str, namespace: &str) -> &'static str {
        let namespace = namespace.to_lowercase();
        if subscription != NEW_SUBSCRIPTION || ALWAYS_REGISTERED.contains(&&*namespace) {
            return "Registered";
        }
        self.0.get(&namespace).unwrap_or(&"NotRegistered")
    }

    pub(super) fn begin(&mut self, subscription: &str, namespace: &str) -> &'static str {
        if self.state(subscription, namespace) == "NotRegistered" {
            self.0.insert(namespace.to_lowercase(), "Registering");
        }
        self.state(subscription, namespace)
    }

    /// A registration ends once it has been seen running.
    pub(super) fn look_at(&mut self, subscription: &str, namespace: &str) -> &'static str {
        let state = self.state(subscription, namespace);
        if state == "Registering" {
            self.0.insert(namespace.to_lowercase(), "Registered");
        }
        state
    }

    pub(super) fn check(&self, id: &Id) -> Outcome {
        let kind = id.kind();
        let namespace = kind.split('/').next().unwrap_or_default();
        if self.state(id.subscription(), namespace) == "Registered" {
            return Ok(());
        }
        let message = format!("The subscription is not registered to use namespace '{namespace}'.");
        Err(Refusal::new(409, "MissingSubscriptionRegistration", message))
    }
}
