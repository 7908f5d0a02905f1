//! Choosing the API version for a resource that was found, and so came without one.

use std::collections::HashMap;

use serde_json::Value;
use trueup_sdk::{Error, Result};

use super::own_url;
use crate::facts;
use crate::id::{GROUP_TYPE, ResourceId, is};
use crate::transport::Client;

/// For groups, providers and lists of any type.
pub(super) const OF_RESOURCE_MANAGER: &str = "2021-04-01";

pub(super) struct ApiVersions<'c> {
    client: &'c Client,
    /// By lower-case resource type.
    chosen: HashMap<String, String>,
    /// Each provider's description, by lower-case namespace; null if Azure has none.
    providers: HashMap<String, Value>,
}

impl<'c> ApiVersions<'c> {
    pub(super) fn new(client: &'c Client) -> Self {
        let own_types = [GROUP_TYPE, "Microsoft.Resources/resources"];
        let chosen = own_types.map(|name| (name.to_lowercase(), OF_RESOURCE_MANAGER.into()));
        Self { client, chosen: chosen.into(), providers: HashMap::new() }
    }

    /// Uses this version for every resource of the type that `id` has.
    pub(super) fn pin(&mut self, id: &ResourceId<'_>, api_version: &str) {
        self.chosen.insert(id.resource_type().to_lowercase(), api_version.into());
    }

    /// `path`, with the version for the type that `id` has.
    pub(super) fn uri(&mut self, path: &str, id: &ResourceId<'_>) -> Result<String> {
        let resource_type = id.resource_type().to_lowercase();
        if !self.chosen.contains_key(&resource_type) {
            let offered = self.offered(id, &resource_type)?;
            let version = choose(&offered, &facts::versions(&resource_type)).ok_or_else(|| {
                Error::new(format!(
                    "Azure names no API version for {}; check the type, or give its collection \
                     as a scope of its own, with ?api-version=YYYY-MM-DD",
                    id.resource_type()
                ))
            })?;
            self.pin(id, version);
        }
        Ok(format!("{path}?api-version={}", self.chosen[&resource_type]))
    }

    /// A child that its provider does not list has the versions of its parent.
    fn offered(&mut self, id: &ResourceId<'_>, resource_type: &str) -> Result<Vec<String>> {
        let (namespace, mut name) = resource_type.split_once('/').unwrap_or_default();
        if !self.providers.contains_key(namespace) {
            let path = format!("{}/providers/{namespace}", id.subscription().unwrap_or_default());
            let provider = self.client.find(&own_url(&path))?;
            self.providers.insert(namespace.into(), provider.unwrap_or_default());
        }
        let types = &self.providers[namespace]["resourceTypes"];
        loop {
            let is_it = |it: &&Value| it["resourceType"].as_str().is_some_and(|it| is(it, name));
            match (types.as_array().into_iter().flatten().find(is_it), name.rsplit_once('/')) {
                (Some(found), _) => {
                    let versions = found["apiVersions"].as_array().into_iter().flatten();
                    return Ok(versions.filter_map(Value::as_str).map(Into::into).collect());
                }
                (None, Some((parent, _))) => name = parent,
                (None, None) => return Ok(Vec::new()),
            }
        }
    }
}

/// The newest version, preferring a stable one, and among those one that has facts.
fn choose<'v>(offered: &'v [String], with_facts: &[&'v str]) -> Option<&'v str> {
    let candidates = match offered {
        [] => with_facts.to_vec(),
        _ => offered.iter().map(String::as_str).collect(),
    };
    let is_stable = |version: &str| version.len() == "YYYY-MM-DD".len();
    candidates.into_iter().max_by_key(|it| (is_stable(it), with_facts.contains(it), *it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stable_comes_before_known_and_known_before_new() {
        let offered =
            ["2020-01-01", "2021-01-01", "2022-01-01", "2023-01-01-preview"].map(Into::into);
        let known = ["2020-01-01", "2021-01-01", "2023-01-01-preview", "2024-01-01"];
        assert_eq!(choose(&offered, &known), Some("2021-01-01"));
        assert_eq!(choose(&offered, &known[2..]), Some("2022-01-01"));
        assert_eq!(choose(&offered[3..], &[]), Some("2023-01-01-preview"));
        assert_eq!(choose(&[], &known), Some("2024-01-01"));
        assert_eq!(choose(&[], &[]), None);
    }
}
