//! Finding the objects in a scope.

use std::collections::{BTreeMap, HashSet};
use std::time::Instant;

use serde_json::Value;
use trueup_sdk::{Error, ErrorKind, Listed, Result};

use super::client::Client;
use super::read::{Reader, parse};
use crate::object::{Object, ROOT, encode};
use crate::{element, origin};

const PAGE: usize = 500;
const MOST_PAGES: usize = 5_000;
/// Enough to name an object and to tell its origin. A data group's records may be huge.
const FIELDS: &str = "name,partition,subPath,fullPath,defaultsFrom,appService,ephemeral,level";
/// Every device has it, so it answers once the REST service is up.
const POOLS: &str = "/mgmt/tm/ltm/pool?$top=1&$select=name";
/// The collections that need a module, by the start of their path.
const MODULES: [(&str, &str); 2] = [("gtm/", "gtm"), ("security/", "afm")];

/// Objects with what a listing shows of them.
type Found = Vec<(Object, Value)>;

pub(super) struct Lister<'l> {
    client: &'l Client,
    reader: &'l Reader,
    /// The one partition that is wanted of the collections that have them.
    partition: Option<&'l str>,
}

impl<'l> Lister<'l> {
    pub(super) fn new(client: &'l Client, reader: &'l Reader) -> Self {
        Self { client, reader, partition: None }
    }

    pub(super) fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        let scope = format!("{}/", scope.unwrap_or(ROOT).trim_end_matches('/'));
        let path = scope.strip_prefix(ROOT).ok_or_else(|| {
            Error::new("the scope is not in /mgmt/tm; write it like /mgmt/tm/ltm/pool")
        })?;
        let types: Vec<_> = origin::inventory().filter(|it| it.starts_with(path)).collect();
        if types.is_empty() {
            self.in_order(self.at(scope.trim_end_matches('/'))?)
        } else {
            self.in_order(self.all(&types)?)
        }
    }

    /// Lists just the collections that the ids lie in.
    pub(super) fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        let objects = ids.iter().filter_map(|id| Object::parse(id).ok());
        let collections: HashSet<_> = objects.map(|object| object.collection).collect();
        let types: Vec<_> = origin::inventory().filter(|it| collections.contains(it)).collect();
        if types.is_empty() { Ok(Vec::new()) } else { self.in_order(self.all(&types)?) }
    }

    fn in_order(&self, mut found: Found) -> Result<Vec<Listed>> {
        found.sort_by_cached_key(|(object, _)| (object.tier, object.uri()));
        self.reader
            .learn_partitions(self.client, found.iter().filter_map(|it| partition(&it.0)))?;
        found.iter().map(|(object, body)| self.listed(object, body)).collect()
    }

    fn listed(&self, object: &Object, body: &Value) -> Result<Listed> {
        let partition =
            partition(object).map(|name| self.reader.partition(self.client, name)).transpose()?;
        let description = partition.map(|it| it.description).unwrap_or_default();
        Ok(Listed::new(object.uri(), origin::of(object, body, &description)))
    }

    /// One collection, or one object with whatever lies in it.
    fn at(&self, uri: &str) -> Result<Found> {
        let absent = || Error::of_kind(ErrorKind::Absent, "it does not exist");
        let Ok(object) = Object::parse(uri) else {
            // Only a collection becomes an object by gaining a name.
            let holder = Object::parse(&format!("{uri}/name"))?.holder();
            if let Some(holder) = holder
                && self.reader.presence.find(self.client, &holder.uri())?.is_none()
            {
                return Err(absent());
            }
            return self.collection(uri);
        };
        let Some(body) = self.reader.presence.find(self.client, &object.uri())? else {
            return Err(absent());
        };
        let body: Value = parse(Some(&body))?;
        // The URI of a type that is not in the catalog does not tell.
        if is_collection(&body) {
            return self.collection(&object.uri());
        }
        let mut found = Vec::new();
        if object.is_a("auth/partition") || object.is_a("sys/folder") {
            let folder = format!("/{}/", object.name.trim_start_matches('/'));
            let narrowed = Lister { partition: partition(&object), ..*self };
            found = narrowed.all(&origin::inventory().collect::<Vec<_>>())?;
            found.retain(|(inner, _)| inner.name.starts_with(&folder));
        }
        found.push((object, body));
        Ok(found)
    }

    fn collection(&self, uri: &str) -> Result<Found> {
        self.pages(uri, self.client.get(&self.page(uri, 0))?)
    }

    /// Everything of these types, or of those that this device has.
    fn all(&self, types: &[String]) -> Result<Found> {
        let modules = self.if_served("/mgmt/tm/sys/provision")?;
        let is_off = |module: &str| {
            modules.iter().any(|(object, body)| object.name == module && body["level"] == "none")
        };
        let mut found = Vec::new();
        for path in types {
            if !MODULES.iter().any(|(start, module)| path.starts_with(start) && is_off(module)) {
                found.extend(self.if_served(&format!("{ROOT}{path}"))?);
            }
        }
        Ok(found)
    }

    /// A release that lacks a type answers as a starting one does, so it is asked again once
    /// it is known to be up.
    fn if_served(&self, uri: &str) -> Result<Found> {
        let singleton = Object::parse(uri).ok().filter(Object::is_singleton);
        let first = if singleton.is_some() { uri.to_owned() } else { self.page(uri, 0) };
        let mut reply = self.client.probe(&first)?;
        if reply.is_none() {
            self.client.get(POOLS)?;
            reply = self.client.probe(&first)?;
        }
        match (reply, singleton) {
            (None, _) => Ok(Vec::new()),
            (Some(body), Some(singleton)) => Ok(vec![(singleton, body)]),
            (Some(reply), None) => self.pages(uri, reply),
        }
    }

    fn page(&self, uri: &str, skip: usize) -> String {
        let has_partitions = |_: &&str| {
            Object::parse(&format!("{uri}/name")).is_ok_and(|it| it.partition().is_some())
        };
        let only = self.partition.filter(has_partitions).map(encode);
        let filter = only.map(|name| format!("&$filter=partition+eq+{name}")).unwrap_or_default();
        format!("{uri}?$top={PAGE}&$skip={skip}&$select={FIELDS}{filter}")
    }

    /// Goes on from the first page, by `nextLink` if there is one.
    fn pages(&self, uri: &str, mut reply: Value) -> Result<Found> {
        let broken = |cause: &str| Error::new(format!("cannot list {uri}: {cause}"));
        if element::list(&reply, "items").is_empty()
            && self.reader.presence.must_ask_again(self.client, Instant::now())?
        {
            reply = self.client.get(&self.page(uri, 0))?;
        }
        let mut items = BTreeMap::new();
        for pages in 1.. {
            if !is_collection(&reply) {
                return Err(broken("the reply is not a collection"));
            }
            let (known, listed) = (items.len(), element::list(&reply, "items"));
            for item in listed {
                let path = item["fullPath"].as_str().map(str::to_owned);
                let path = path.or_else(|| element::name(item));
                items.insert(path.ok_or_else(|| broken("its items have no names"))?, item.clone());
            }
            // The link's host is the device's name for itself, so only its query is used.
            let link = reply["nextLink"].as_str().and_then(|link| link.split_once('?'));
            let has_more = link.is_some()
                || reply["totalItems"].as_u64().is_some_and(|all| all > items.len() as u64);
            match (items.len() > known, has_more) {
                (false, true) => return Err(broken("a page adds nothing, yet more is promised")),
                (true, _) if pages == MOST_PAGES => {
                    return Err(broken(&format!("it has over {MOST_PAGES} pages")));
                }
                (true, _) if has_more || listed.len() >= PAGE => {}
                _ => break,
            }
            let next = link.map(|(_, query)| format!("{uri}?{query}"));
            reply = self.client.get(&next.unwrap_or_else(|| self.page(uri, items.len())))?;
        }
        // The root folder has no URI.
        items.remove("/");
        let place = |(path, item): (String, Value)| {
            Ok((Object::parse(&format!("{uri}/{}", encode(&path)))?, item))
        };
        items.into_iter().map(place).collect()
    }
}

/// The partition that an object is, or lies in.
fn partition(object: &Object) -> Option<&str> {
    object.is_a("auth/partition").then_some(&*object.name).or(object.partition())
}

/// An empty collection may have no `items`, and under `$select` no `kind` either.
fn is_collection(reply: &Value) -> bool {
    let is_bare =
        |fields: &serde_json::Map<_, _>| fields.keys().all(|it: &String| it == "selfLink");
    reply["items"].is_array()
        || reply["kind"].as_str().is_some_and(|kind| kind.ends_with("collectionstate"))
        || reply.as_object().is_some_and(is_bare)
}
