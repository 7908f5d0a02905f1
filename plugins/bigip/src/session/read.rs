//! Reading an object, and what the device knows about its surroundings.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, Mutex};

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;
use trueup_doc::Node;
use trueup_sdk::{Error, Live, Notice, Read, Result};

use super::client::Client;
use super::list::Gaps;
use super::login::lock;
use super::modules::Modules;
use super::pages::{Item, Pages};
use super::presence::Presence;
use super::reply::status_in;
use crate::inheritance::Inheritance;
use crate::object::Object;
use crate::origin;
use crate::scope::{COMMON, Scope, is_unset};
use crate::steps::policy;

/// What has been learned about the device, so that it is asked once.
#[derive(Default)]
pub(super) struct Reader {
    pub presence: Presence,
    pub pages: Pages,
    pub modules: Modules,
    pub gaps: Gaps,
    is_pair: bool,
    is_standby: Mutex<Option<bool>>,
    partitions: Mutex<HashMap<String, Partition>>,
    /// The URIs of the floating self IPs that were read.
    floating: Mutex<HashSet<String>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Partition {
    default_route_domain: u16,
    pub description: String,
}

/// The few fields that the session looks at. The rest of a reply, however large, is skipped.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Glance {
    address: Value,
    app_service: Value,
    defaults_from: Value,
    draft_copy: Value,
    floating: Value,
    ip_protocol: Value,
    status: Value,
}

impl Glance {
    const NAMES: [&str; 6] =
        ["appService", "defaultsFrom", "draftCopy", "floating", "ipProtocol", "status"];

    /// Most objects have none of them, and a search is far cheaper than a parse. `address` matters
    /// only in a pool's member.
    fn may_be_in(body: &[u8], parsed: Option<Node<'_>>) -> bool {
        static FINDERS: LazyLock<[Finder<'static>; 6]> =
            LazyLock::new(|| Glance::NAMES.map(Finder::new));
        let is_one = |name: Node<'_>| Self::NAMES.iter().any(|known| name.spells(known));
        match parsed {
            Some(object) => object.raw_members().any(|(name, _)| is_one(name)),
            None => !body.starts_with(b"{") || FINDERS.iter().any(|it| it.find(body).is_some()),
        }
    }
}

/// What is at hand of the objects that a read looks at.
pub(super) struct Relatives<'r> {
    /// Its own, if that has been parsed.
    pub own: Option<Node<'r>>,
    /// The body of the outermost object that holds it.
    pub outermost: Option<&'r [u8]>,
    pub parents: &'r mut Parents,
}

/// What objects have their defaults from, by URI.
pub(super) type Parents = HashMap<String, Option<Value>>;

impl Relatives<'_> {
    fn parent(&mut self, client: &Client, parent: &Object) -> Result<Option<&Value>> {
        let known = match self.parents.entry(parent.uri()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(client.probe(&parent.uri())?),
        };
        Ok(known.as_ref())
    }
}

impl Reader {
    pub(super) fn new(is_pair: bool) -> Self {
        Self { is_pair, ..Self::default() }
    }

    pub(super) fn read(&self, client: &Client, read: &Read) -> Result<Live> {
        let object = &Object::parse(&read.location.uri)?;
        self.modules.require(client, object)?;
        let body = self.presence.find(client, &expanded(object))?;
        self.live(
            client,
            read,
            object,
            body,
            Relatives { own: None, outermost: None, parents: &mut Parents::new() },
        )
    }

    /// An object's body, with what its surroundings add.
    pub(super) fn live(
        &self,
        client: &Client,
        read: &Read,
        object: &Object,
        body: Option<Vec<u8>>,
        mut relatives: Relatives<'_>,
    ) -> Result<Live> {
        let mut live = Live::default();
        live.body = body;

        let mut scope = Scope::new(object.partition().unwrap_or(COMMON));
        scope.is_pair = self.is_pair;
        scope.is_standby = !self.is_pair && self.is_standby(client)?;
        let partition = self.partition(client, &scope.partition)?;
        scope.route_domain = partition.default_route_domain;

        let is_worth_a_glance =
            |body: &&[u8]| object.is_pool_member() || Glance::may_be_in(body, relatives.own);
        let mut glance: Glance = parse(live.body.as_deref().filter(is_worth_a_glance))?;
        // Old releases answer 200 for a member that does not exist.
        if object.is_pool_member() && glance.address.is_null() {
            live.body = None;
        }
        if object.is_singleton() && live.body.is_none() {
            return Err(Error::new("the device does not have these settings"));
        }
        if glance.floating == "enabled" && object.is_a("net/self") {
            lock(&self.floating).insert(object.uri());
        }
        if policy::is_published(object) && !object.inside.is_empty() {
            glance = match relatives.outermost {
                Some(policy) => parse(Some(policy))?,
                None => parse(self.presence.find(client, &object.outermost().uri())?.as_deref())?,
            };
        }
        scope.protocol = glance.ip_protocol.as_str().map(str::to_owned);
        scope.is_legacy_policy = glance.status == "legacy";
        // An import, and the undo of a delete, describe the whole object.
        if let Some(parent) = glance.defaults_from.as_str().filter(|it| it.starts_with('/'))
            && (read.is_absent || read.is_described || read.mentions.is_empty())
            && let Some(parent) =
                relatives.parent(client, &Object::new(&object.collection, parent))?
        {
            scope.inheritance = Some(Inheritance::between(&parse(live.body.as_deref())?, parent));
        }
        live.context = Some(scope.to_context());
        let owner = origin::other_owner(object, &glance.app_service, &partition.description);
        live.notices.extend(owner.map(|owner| owner.notice()));
        if let Some(draft) = glance.draft_copy.as_str().filter(|draft| !is_unset(draft)) {
            let message = format!("the draft {draft} is open, so this policy cannot be changed");
            live.notices.push(Notice::new("open-draft", message));
        }
        Ok(live)
    }

    pub(super) fn is_floating(&self, uri: &str) -> bool {
        lock(&self.floating).contains(uri)
    }

    /// A write may have created a partition, or given it another route domain.
    pub(super) fn forget_partitions(&self) {
        lock(&self.partitions).clear();
    }

    fn is_standby(&self, client: &Client) -> Result<bool> {
        let mut known = lock(&self.is_standby);
        if let Some(is_standby) = *known {
            return Ok(is_standby);
        }
        let stats = client.probe_if_allowed("/mgmt/tm/cm/failover-status")?;
        let is_standby = stats.as_ref().and_then(status_in) == Some("STANDBY");
        if is_standby {
            client.host.note("this unit is on standby; changes are usually made on the active one");
        }
        Ok(*known.insert(is_standby))
    }

    /// Reads these partitions in pages, if many of them are not known yet.
    pub(super) fn learn_partitions<'n>(
        &self,
        client: &Client,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<()> {
        let mut known = lock(&self.partitions);
        let unknown = names.filter(|name| !known.contains_key(*name));
        let unknown = unknown.map(|name| (name, Vec::new())).collect();
        let learn = |name: &str, _: &[usize], item: Item<'_>| {
            known.insert(name.to_owned(), parse(Some(item.text.as_bytes()))?);
            Ok(())
        };
        self.pages.read(client, "auth/partition", unknown, learn).map(drop)
    }

    pub(super) fn partition(&self, client: &Client, name: &str) -> Result<Partition> {
        let mut known = lock(&self.partitions);
        if let Some(partition) = known.get(name) {
            return Ok(partition.clone());
        }
        let body = client.probe(&Object::new("auth/partition", name).uri())?;
        let partition: Partition = parse(body.map(|it| it.to_string().into_bytes()).as_deref())?;
        known.insert(name.to_owned(), partition.clone());
        Ok(partition)
    }
}

/// The URI that shows an object with its subcollections.
pub(super) fn expanded(object: &Object) -> String {
    format!("{}?expandSubcollections=true", object.uri())
}

pub(super) fn parse<T: Default + for<'de> Deserialize<'de>>(body: Option<&[u8]>) -> Result<T> {
    let Some(body) = body else { return Ok(T::default()) };
    let parsed = serde_json::from_slice(body).ok();
    let parsed = parsed.filter(|_| body.trim_ascii_start().starts_with(b"{"));
    parsed.ok_or_else(|| Error::new("the reply is not a BIG-IP object"))
}
