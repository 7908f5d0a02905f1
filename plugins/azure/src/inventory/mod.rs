//! Finding the resources in a scope.

mod api_versions;
mod inside;
mod origin;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;
use trueup_doc::sorting::Sorting;
use trueup_sdk::{Error, ErrorKind, Listed, Origin, Result};

use self::api_versions::{ApiVersions, OF_RESOURCE_MANAGER};
pub(crate) use self::inside::list_inside;
pub(crate) use self::origin::comes_with_parent;
use crate::id::{GROUP_TYPE, Level, ResourceId, SUBSCRIPTION_TYPE, encode, is, parameter};
use crate::transport::Client;

const SUBSCRIPTIONS: &str = "/subscriptions?api-version=2022-12-01";

pub(crate) fn list(client: &Client, scope: Option<&str>) -> Result<Vec<Listed>> {
    let scope = scope.unwrap_or_default();
    let (path, query) = scope.split_once('?').unwrap_or((scope, ""));
    let mut inventory = Inventory::new(client);
    inventory.add_scope(path.trim_end_matches('/'), parameter(query, "api-version"))?;
    Ok(inventory.found.into_values().collect())
}

/// Lists the subscriptions that the scopes lie in, or all of them for a scope that lies in none.
pub(crate) fn list_around(client: &Client, scopes: &[String]) -> Result<Vec<Listed>> {
    let mut subscriptions = BTreeSet::new();
    for scope in scopes {
        match scope.split(['/', '?']).collect::<Vec<_>>()[..] {
            ["", first, id, ..] if is(first, "subscriptions") && !id.contains('=') => {
                subscriptions.insert(format!("/subscriptions/{}", id.to_lowercase()));
            }
            _ => return list(client, None),
        }
    }
    let mut inventory = Inventory::new(client);
    for subscription in subscriptions {
        inventory.add_subscription(&subscription, &|_| true)?;
    }
    Ok(inventory.found.into_values().collect())
}

/// Lists just the resource groups that the ids lie in. It goes by the lists above them, because
/// an id may be of a subscription that this login cannot read.
pub(crate) fn list_among(client: &Client, ids: &[String]) -> Result<Vec<Listed>> {
    let ids: Vec<_> = ids.iter().filter_map(|id| ResourceId::parse(id).ok()).collect();
    let holders: HashSet<_> =
        ids.iter().flat_map(|id| id.lineage().take(2)).map(Level::key).collect();
    let mut inventory = Inventory::new(client);
    inventory.add_subscriptions(&|id| holders.contains(&id.key()))?;
    Ok(inventory.found.into_values().collect())
}

/// Says which subscriptions and groups to look into.
type Choice<'c> = &'c dyn Fn(&ResourceId<'_>) -> bool;

struct Inventory<'c> {
    client: &'c Client,
    api_versions: ApiVersions<'c>,
    group_is_foreign: HashMap<String, bool>,
    /// By key, so a holder comes before what it holds.
    found: BTreeMap<String, Listed>,
}

impl<'c> Inventory<'c> {
    fn new(client: &'c Client) -> Self {
        let api_versions = ApiVersions::new(client);
        Self { client, api_versions, group_is_foreign: HashMap::new(), found: BTreeMap::new() }
    }

    fn add_scope(&mut self, path: &str, api_version: Option<&str>) -> Result<()> {
        if path.is_empty() || is(path, "/subscriptions") {
            return self.add_subscriptions(&|_| true);
        }
        // An id is made of pairs, and a collection lacks the last name.
        let is_collection = path.matches('/').count() % 2 == 1;
        let named = if is_collection { format!("{path}/-") } else { path.into() };
        let id = ResourceId::parse(&named).map_err(|cause| {
            Error::new(format!(
                "the scope is no subscription, resource group, collection or resource: {cause}"
            ))
        })?;
        if let Some(api_version) = api_version {
            self.api_versions.pin(&id, api_version);
        }
        if is_collection {
            self.add_collection(path, &id)
        } else if id.is_any_of(&[SUBSCRIPTION_TYPE]) {
            self.add_subscription(path, &|_| true)
        } else {
            match self.client.find(&encode(&self.api_versions.uri(path, &id)?))? {
                Some(group) if id.is_any_of(&[GROUP_TYPE]) => self.add_group(path, &group),
                Some(resource) => self.add(path, &resource),
                None => Err(Error::of_kind(ErrorKind::Absent, "it does not exist")),
            }
        }
    }

    fn add_subscriptions(&mut self, is_chosen: Choice<'_>) -> Result<()> {
        for subscription in self.client.list(SUBSCRIPTIONS)? {
            if subscription["state"] != "Deleted" && is_chosen(&parse(id_of(&subscription)?)?) {
                self.add_subscription(id_of(&subscription)?, is_chosen)?;
            }
        }
        Ok(())
    }

    fn add_subscription(&mut self, path: &str, is_chosen: Choice<'_>) -> Result<()> {
        for group in self.client.list(&own_url(&format!("{path}/resourceGroups")))? {
            if is_chosen(&parse(id_of(&group)?)?) {
                self.add_group(id_of(&group)?, &group)?;
            }
        }
        Ok(())
    }

    /// The group is never pruned: that would take along all that the manifest keeps in it, and
    /// all that no list shows.
    fn add_group(&mut self, path: &str, group: &Value) -> Result<()> {
        let id = parse(path)?;
        let is_foreign = origin::of(&id, group) == Origin::Factory;
        self.group_is_foreign.insert(id.key(), is_foreign);
        self.insert(path, &id, if is_foreign { Origin::Factory } else { Origin::Settings })?;
        let resources = self.client.list(&own_url(&format!("{path}/resources")))?;
        self.add_members(&id.key(), resources)
    }

    fn add_collection(&mut self, path: &str, member: &ResourceId<'_>) -> Result<()> {
        let members = self.client.list_scope(&encode(&self.api_versions.uri(path, member)?))?;
        let holder = member.ancestors().last().map(|holder| holder.key());
        self.add_members(&holder.unwrap_or_default(), members)
    }

    /// Some lists also show what is inherited from above, as those of locks and roles do.
    fn add_members(&mut self, holder: &str, mut members: Vec<Value>) -> Result<()> {
        members.order_by_key(|member| member["id"].as_str().map(str::len));
        for member in &members {
            let path = id_of(member)?;
            if parse(path)?.key().starts_with(&format!("{holder}/")) {
                self.add(path, member)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &str, resource: &Value) -> Result<()> {
        let id = parse(path)?;
        let is_foreign = self.has_foreign_holder(&id)?;
        self.insert(path, &id, if is_foreign { Origin::Factory } else { origin::of(&id, resource) })
    }

    fn insert(&mut self, path: &str, id: &ResourceId<'_>, origin: Origin) -> Result<()> {
        self.found.insert(id.key(), Listed::new(self.api_versions.uri(path, id)?, origin));
        Ok(())
    }

    fn has_foreign_holder(&mut self, id: &ResourceId<'_>) -> Result<bool> {
        for holder in id.ancestors() {
            let is_foreign = match self.found.get(&holder.key()) {
                Some(listed) => listed.origin == Origin::Factory,
                None => self.is_foreign_group(holder.path)?,
            };
            if is_foreign {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_foreign_group(&mut self, path: &str) -> Result<bool> {
        let Some(id) = ResourceId::parse(path).ok().filter(|id| id.is_any_of(&[GROUP_TYPE])) else {
            return Ok(false);
        };
        if let Some(known) = self.group_is_foreign.get(&id.key()) {
            return Ok(*known);
        }
        let group = self.client.find(&own_url(path))?.unwrap_or_default();
        let is_foreign = origin::of(&id, &group) == Origin::Factory;
        self.group_is_foreign.insert(id.key(), is_foreign);
        Ok(is_foreign)
    }
}

/// The URL of something that Resource Manager serves itself.
pub(crate) fn own_url(path: &str) -> String {
    encode(&format!("{path}?api-version={OF_RESOURCE_MANAGER}"))
}

fn id_of(item: &Value) -> Result<&str> {
    item["id"].as_str().ok_or_else(|| Error::new("an item of Azure's list has no `id`"))
}

fn parse(path: &str) -> Result<ResourceId<'_>> {
    ResourceId::parse(path)
        .map_err(|cause| Error::new(format!("Azure listed {path}, which is no id: {cause}")))
}
