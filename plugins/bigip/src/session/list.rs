//! Finding the objects in a scope.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Mutex;
use std::time::Instant;

use serde_json::Value;
use trueup_sdk::catalogue::{Listing, Naming};
use trueup_sdk::{Error, ErrorKind, Listed, Origin, Result};

use super::client::Client;
use super::login::lock;
use super::modules::if_served;
use super::read::{Reader, parse};
use super::reply::Cause;
use crate::catalog::{self, CATALOGUE, Place};
use crate::object::{Object, ROOT, encode};
use crate::scope::{COMMON, Scope};
use crate::steps::references;
use crate::{element, origin};

const PAGE: usize = 500;
const MOST_PAGES: usize = 5_000;
/// Enough to name an object and to tell its origin. A data group's records may be huge.
const FIELDS: &str = "name,partition,subPath,fullPath,defaultsFrom,appService,ephemeral,level,value,defaultValue,scfConfig";

/// Objects with what a listing shows of them.
type Found = Vec<(Object, Value)>;

/// The types that listings have passed over, by the reason.
#[derive(Default)]
pub(super) struct Gaps(Mutex<BTreeMap<&'static str, BTreeSet<String>>>);

const UNPROVISIONED: &str = "they are not provisioned";
const NOT_MANAGED: &str = "no manifest can hold them";
const FORBIDDEN: &str = "the device does not let this login read them";

impl Gaps {
    fn add(&self, reason: &'static str, what: String) {
        lock(&self.0).entry(reason).or_default().insert(what);
    }

    pub(super) fn sentences(&self) -> Vec<String> {
        let sentence = |(reason, all): (&&str, &BTreeSet<String>)| {
            format!(
                "not looked at, since {reason}: {}",
                Vec::from_iter(all.iter().map(String::as_str)).join(", ")
            )
        };
        lock(&self.0).iter().map(sentence).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lister<'l> {
    client: &'l Client,
    reader: &'l Reader,
    /// The one partition that is wanted of the collections that have them.
    partition: Option<&'l str>,
    /// Whether a type that may not be read is an error, and not just a gap.
    needs_all: bool,
    /// Whether objects are wanted whole, with their subcollections.
    is_expanded: bool,
}

impl<'l> Lister<'l> {
    pub(super) fn new(client: &'l Client, reader: &'l Reader) -> Self {
        Self { client, reader, partition: None, needs_all: false, is_expanded: false }
    }

    pub(super) fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        let scope = format!("{}/", scope.unwrap_or(ROOT).trim_end_matches('/'));
        let path = scope.strip_prefix(ROOT).ok_or_else(|| {
            Error::new("the scope is not in /mgmt/tm; write it like /mgmt/tm/ltm/pool")
        })?;
        let types = catalog::listed_from(path);
        if types.is_empty() {
            return self.in_order(self.at(scope.trim_end_matches('/'))?);
        }
        for (skipped, _) in
            catalog::types_from(path).filter(|(_, facts)| facts.listed == Listing::Never)
        {
            let family = skipped.rsplit_once('/').map(|(family, _)| format!("{family}/"));
            let whole = family.filter(|family| catalog::listed_from(family).is_empty());
            self.reader
                .gaps
                .add(NOT_MANAGED, whole.map_or_else(|| skipped.to_owned(), |family| family + "*"));
        }
        self.reader.gaps.add("trueup does not know them", "any types outside its catalogue".into());
        self.in_order(self.all(&types)?)
    }

    /// Lists just the collections that the ids lie in.
    pub(super) fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        let collections: BTreeSet<_> = ids.iter().filter_map(|id| collection_of(id)).collect();
        self.in_order(Self { needs_all: true, ..*self }.all(&Vec::from_iter(collections))?)
    }

    /// Whatever could name another object. What is as the factory made it names nothing of a user's.
    pub(super) fn possible_users(&self) -> Result<Vec<Listed>> {
        let mut types = catalog::listed_from("");
        types.retain(|path| {
            let facts = catalog::type_of(path);
            let is_plain = facts.naming == Naming::Singleton
                && !facts.partial
                && !Place::of(path).has_any(&may_name);
            !is_plain && !["sys/db", "sys/provision", "net/interface"].contains(path)
        });
        let mut listed = self.in_order(Self { needs_all: true, ..*self }.all(&types)?)?;
        let is_pristine = |uri: &str| {
            Object::parse(uri).is_ok_and(|it| {
                it.name_in_common()
                    .is_some_and(|name| it.facts().stock.iter().any(|stock| stock == name))
                    && it.collection != "net/route-domain"
            })
        };
        listed.retain(|it| it.origin != Origin::Factory || !is_pristine(&it.uri));
        Ok(listed)
    }

    pub(super) fn users_of(&self, ids: &[String]) -> Result<Vec<(String, String)>> {
        let used: BTreeSet<_> = ids.iter().filter_map(|id| collection_of(id)).collect();
        let may_use = |path: &&str| {
            let is_used = |target: &String| match target.strip_suffix('*') {
                Some(family) => used.iter().any(|it| it.starts_with(family)),
                None => used.contains(if target == "." { *path } else { target }),
            };
            let has_monitors = |field: &str| {
                field == "monitor"
                    && used.iter().any(|it| it.contains("/monitor/") && it[..3] == path[..3])
            };
            Place::of(path).has_any(&|place, field| {
                has_monitors(field) || place.targets(field).iter().any(is_used)
            })
        };
        let types: Vec<_> = catalog::listed_from("").into_iter().filter(may_use).collect();
        let (ids, mut users): (HashSet<_>, _) = (ids.iter().collect(), Vec::new());
        for (object, body) in (Self { is_expanded: true, ..*self }).all(&types)? {
            let scope = Scope::new(object.partition().unwrap_or(COMMON));
            // The default route domain lists every VLAN that is nowhere else.
            if !(object.is_a("net/route-domain") && object.name == "/Common/0") {
                let found = references::find(&body, &object, &scope).ids;
                users.extend(
                    found.into_iter().filter(|id| ids.contains(id)).map(|id| (id, object.uri())),
                );
            }
        }
        Ok(users)
    }

    fn in_order(&self, mut found: Found) -> Result<Vec<Listed>> {
        found.sort_by_cached_key(|(object, _)| (object.tier, object.uri()));
        self.reader
            .learn_partitions(self.client, found.iter().filter_map(|it| partition(&it.0)))?;
        let bodies: HashMap<_, _> =
            found.iter().map(|(it, body)| ((&*it.collection, &*it.name), body)).collect();
        let parent = |object: &Object, body: &Value| {
            let name = body["defaultsFrom"].as_str()?.to_owned();
            bodies.get(&(&*object.collection, &*name)).map(|it| (*it).clone())
        };
        found
            .iter()
            .map(|(object, body)| self.listed(object, body, || parent(object, body)))
            .collect()
    }

    fn listed(
        &self,
        object: &Object,
        body: &Value,
        parent: impl Fn() -> Option<Value>,
    ) -> Result<Listed> {
        let partition =
            partition(object).map(|name| self.reader.partition(self.client, name)).transpose()?;
        let description = partition.map(|it| it.description).unwrap_or_default();
        let mut listed = Listed::new(object.uri(), origin::of(object, body));
        if listed.origin == Origin::Factory {
            if origin::is_edited(object, body, parent().as_ref()) {
                listed.origin = Origin::Settings;
            }
        } else if let Some(owner) = origin::other_owner(object, &body["appService"], &description) {
            listed.origin = Origin::Factory;
            listed.owner = Some(owner.name);
        }
        Ok(listed)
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
            let mut types = catalog::listed_from("");
            types.retain(|path| catalog::type_of(path).naming == Naming::Partitioned);
            found = narrowed.all(&types)?;
            found.retain(|(inner, _)| inner.name.starts_with(&folder));
        }
        found.push((object, body));
        Ok(found)
    }

    fn collection(&self, uri: &str) -> Result<Found> {
        self.pages(uri, self.client.get(&self.page(uri, 0))?)
    }

    /// Everything of these types, or of those that this device has.
    fn all(&self, types: &[&str]) -> Result<Found> {
        let mut found = Vec::new();
        for path in types {
            let modules = &catalog::type_of(path).modules;
            if self.reader.modules.lacks(self.client, modules)? {
                for module in modules {
                    self.reader.gaps.add(UNPROVISIONED, module.clone());
                }
            } else {
                found.extend(self.if_served(path)?);
            }
        }
        Ok(found)
    }

    fn if_served(&self, path: &str) -> Result<Found> {
        let uri = format!("{ROOT}{path}");
        let singleton = Object::parse(&uri).ok().filter(Object::is_singleton);
        let first = if singleton.is_some() { uri.clone() } else { self.page(&uri, 0) };
        match (if_served(self.client, &first), singleton) {
            (Ok(None), _) => Ok(Vec::new()),
            // A release that lacks these settings may take their name for a collection's.
            (Ok(Some(body)), Some(_)) if body["items"].is_array() => Ok(Vec::new()),
            (Ok(Some(body)), Some(singleton)) => Ok(vec![(singleton, body)]),
            (Ok(Some(reply)), None) => self.pages(&uri, reply),
            (Err(failure), _) if failure.cause == Cause::Refused => {
                let cannot_exist =
                    ["licensed", "provisioned"].iter().any(|it| failure.message.contains(it));
                let is_forbidden = failure.message.starts_with("HTTP 401")
                    || failure.message.contains("Access Denied");
                let may_be_left = is_forbidden
                    && !self.needs_all
                    && catalog::type_of(path).listed != Listing::Prunable;
                if !cannot_exist && !may_be_left {
                    return Err(Error::new(format!("cannot list {uri}: {}", failure.message)));
                }
                self.reader
                    .gaps
                    .add(if cannot_exist { UNPROVISIONED } else { FORBIDDEN }, path.to_owned());
                Ok(Vec::new())
            }
            (Err(failure), _) => Err(failure.into()),
        }
    }

    fn page(&self, uri: &str, skip: usize) -> String {
        let has_partitions = |_: &&str| {
            Object::parse(&format!("{uri}/name")).is_ok_and(|it| it.partition().is_some())
        };
        let only = self.partition.filter(has_partitions).map(encode);
        let filter = only.map(|name| format!("&$filter=partition+eq+{name}")).unwrap_or_default();
        // Only all of a factory profile shows whether it has been edited.
        let may_be_edited =
            !uri.contains("/monitor/") && !catalog::type_of(&uri[ROOT.len()..]).shipped.is_empty();
        let (top, detail) = match (self.is_expanded, may_be_edited) {
            (true, _) => (super::pages::PAGE, "&expandSubcollections=true".into()),
            (_, true) => (PAGE, String::new()),
            _ => (PAGE, format!("&$select={FIELDS}")),
        };
        format!("{uri}?$top={top}&$skip={skip}{detail}{filter}")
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
                (true, _)
                    if has_more
                        || listed.len() == PAGE
                        || self.is_expanded && listed.len() == super::pages::PAGE => {}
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

/// The known collection of an object's id.
fn collection_of(id: &str) -> Option<&'static str> {
    let (collection, _) = id.strip_prefix(ROOT)?.rsplit_once('/')?;
    CATALOGUE.paths_from(collection).next().filter(|known| *known == collection)
}

/// Whether a field of settings may hold another object's name or address.
fn may_name(place: Place, field: &str) -> bool {
    let is_a_choice = place.default(field).is_some_and(|it| it.is_number() || element::is_set(it));
    !place.targets(field).is_empty() && field != "appService"
        || !is_a_choice && !["description", "appService"].contains(&field)
}

/// The partition that an object is, or lies in.
fn partition(object: &Object) -> Option<&str> {
    object.is_a("auth/partition").then_some(&*object.name).or(object.partition())
}

/// An empty collection may have no `items`, and under `$select` no `kind` either.
pub(super) fn is_collection(reply: &Value) -> bool {
    let is_bare =
        |fields: &serde_json::Map<_, _>| fields.keys().all(|it: &String| it == "selfLink");
    reply["items"].is_array()
        || reply["kind"].as_str().is_some_and(|kind| kind.ends_with("collectionstate"))
        || reply.as_object().is_some_and(is_bare)
}
