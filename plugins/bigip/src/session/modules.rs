//! Which types a device has: one that lacks a type answers just as one that is still starting does.

use std::collections::HashSet;
use std::sync::Mutex;

use serde_json::Value;
use trueup_sdk::{Error, Result};

use super::client::{Client, Repeat};
use super::login::lock;
use super::reply::{Cause, Outcome};
use crate::catalog::CATALOGUE;
use crate::element;
use crate::object::{Object, ROOT};

/// Every device has it, so it answers once the REST service is up.
const POOLS: &str = "/mgmt/tm/ltm/pool?$top=1&$select=name";

#[derive(Default)]
pub(super) struct Modules {
    /// Those that the device says are not provisioned.
    off: Mutex<Option<HashSet<String>>>,
    /// The collections outside the catalogue that it has been seen to serve.
    served: Mutex<HashSet<String>>,
}

impl Modules {
    /// Whether a type needs one of these modules, and the device has none of them.
    pub(super) fn lacks(&self, client: &Client, modules: &[String]) -> Result<bool> {
        if modules.is_empty() {
            return Ok(false);
        }
        let mut off = lock(&self.off);
        if off.is_none() {
            let all = if_served(client, "/mgmt/tm/sys/provision")?.unwrap_or_default();
            let unprovisioned =
                element::list(&all, "items").iter().filter(|it| it["level"] == "none");
            *off = Some(unprovisioned.filter_map(element::name).collect());
        }
        Ok(off.as_ref().is_some_and(|off| modules.iter().all(|it| off.contains(it))))
    }

    /// Fails at once where a read would otherwise wait for a type that is not going to come.
    pub(super) fn require(&self, client: &Client, object: &Object) -> Result<()> {
        let (collection, modules) = (&object.collection, &object.facts().modules);
        let is_doubtful = self.lacks(client, modules)? || !CATALOGUE.contains(collection);
        if !is_doubtful || lock(&self.served).contains(collection) {
            return Ok(());
        }
        // Some types are served without their module.
        if if_served(client, &format!("{ROOT}{collection}?$top=1"))?.is_some()
            || if_served(client, &object.uri())?.is_some()
        {
            lock(&self.served).insert(collection.clone());
            return Ok(());
        }
        if self.lacks(client, modules)? {
            let needed = modules.join(" or ");
            return Err(Error::new(format!(
                "this needs the {needed} module, which is not provisioned; provision it first"
            )));
        }
        // A 404 in the device's usual words is an absent object, of a type that it has.
        match client.call("GET", &object.uri(), &Value::Null, Repeat::Probe) {
            Err(failure) if failure.cause == Cause::Unregistered => {
                let nearest = trueup_sdk::catalogue::nearest(collection, CATALOGUE.paths_from(""));
                Err(Error::new(format!("the device has no type {collection}; {nearest}")))
            }
            _ => Ok(()),
        }
    }
}

/// A refusal counts only once the device is known to be up.
pub(super) fn if_served(client: &Client, uri: &str) -> Outcome<Option<Value>> {
    if let Some(reply) = client.probe(uri)? {
        return Ok(Some(reply));
    }
    if let Err(failure) = client.get(POOLS)
        && failure.cause != Cause::NotFound
    {
        return Err(failure);
    }
    client.probe(uri)
}
