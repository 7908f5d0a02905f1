//! A simulator with a generated state, and a manifest for it.

use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};
use trueup_sim::{Options, Simulator};

use crate::tree::{Path, Tree, differences};
use crate::vendors::{Count, Family, Vendor};

/// The targets: the simulator that is watched, a second name for it, and another simulator.
pub(crate) const LAB: &str = "lab";
pub(crate) const TWIN: &str = "twin";
pub(crate) const PEER: &str = "peer";

const FIRST_NUMBER: usize = 10;
/// Enough resources of one type for trueup to read their collection instead.
const MANY: std::ops::Range<usize> = 14..28;
/// An operation that nobody polls has ended after this long.
const LONGEST_OPERATION: Duration = Duration::from_secs(11);

pub(crate) struct World {
    pub vendor: &'static Vendor,
    pub sim: Simulator,
    /// The settings that reach the simulator.
    pub target: Value,
    pub items: Vec<Item>,
    /// The manifest, without its target.
    pub manifest: Value,
    pub prunes: bool,
    pub is_large: bool,
    /// Whether some of its resources are listed under a second target.
    pub has_twin: bool,
    pub has_live_values: bool,
}

/// A resource that may exist.
pub(crate) struct Item {
    pub family: &'static Family,
    pub name: String,
    number: usize,
    pub uri: String,
    pub root: Path,
    /// The root of the item with which it is deleted, if no manifest speaks of it.
    pub holder: Option<Path>,
    want: Want,
}

enum Want {
    /// The manifest has no say in it.
    Nothing,
    /// It is listed as absent, or is to be pruned.
    Absent,
    Present {
        config: Tree,
        removed: Option<Path>,
    },
}

impl World {
    pub(crate) fn generate(vendor: &'static Vendor, rng: &mut Rng) -> Self {
        let is_pair = vendor.device_group.is_some() && rng.u8(..4) == 0;
        let mut world = Self::empty(vendor, is_pair, rng);
        let scopes: Vec<_> = vendor.families.iter().filter_map(|it| it.scope).collect();
        let mut one_scope = |odds: u8| rng.choice(&scopes).copied().filter(|_| rng.u8(..odds) == 0);
        let (claimed, large) = (one_scope(3), one_scope(6));
        world.prunes = claimed.is_some();
        world.is_large = large.is_some();
        world.has_twin = rng.u8(..5) == 0 && !is_pair;
        if let Some(group) = vendor.device_group
            && rng.u8(..3) == 0
        {
            world.target["device_group"] = group.into();
        }

        let (mut resources, mut kept) = (Vec::new(), Vec::new());
        for family in vendor.families {
            let is_among = |scope: Option<_>| scope.is_some() && scope == family.scope;
            let count = match family.count {
                _ if is_among(large) => rng.usize(MANY),
                Count::Anchor => 1,
                Count::Several => rng.usize(..4),
                Count::Rare => usize::from(rng.u8(..5) == 0),
                Count::Inside => {
                    usize::from(world.items.last().is_some_and(|it| it.family.count == Count::Rare))
                }
            };
            for number in (FIRST_NUMBER..).take(count) {
                let mut item = Item::new(vendor, family, number);
                if family.count == Count::Inside {
                    item.holder = world.items.last().map(|holder| holder.root.clone());
                    (vendor.put)(&world.sim, &item, &item.roll(rng));
                } else if let Some(mut resource) = world.populate(&mut item, is_among(large), rng) {
                    resource["target"] =
                        if world.has_twin && rng.bool() { TWIN } else { LAB }.into();
                    resources.push(resource);
                } else if is_among(claimed) {
                    kept.extend(world.decide_on_stray(&mut item, rng));
                }
                world.items.push(item);
            }
        }
        let live_value = vendor.live_value.filter(|_| rng.bool());
        if let Some((text, expression)) = live_value {
            resources[0]["id"] = "first".into();
            let configs =
                resources.iter_mut().filter_map(|it| it.get_mut("config")?.as_object_mut());
            for value in configs.flat_map(|it| it.values_mut()).filter(|it| *it == text) {
                *value = expression.into();
                world.has_live_values = true;
            }
        }
        rng.shuffle(&mut resources);
        let scopes =
            Vec::from_iter(claimed.map(|uri| json!({"target": LAB, "uri": uri, "keep": kept})));
        world.manifest = json!({"resources": resources, "scopes": scopes});
        if world.has_live_values {
            world.manifest = json!({"format": 2, "resources": resources, "scopes": scopes});
        }
        world
    }

    /// A small world, with nothing but what the others refer to.
    pub(crate) fn generate_peer(vendor: &'static Vendor, rng: &mut Rng) -> Self {
        let (mut world, mut resources) = (Self::empty(vendor, false, rng), Vec::new());
        for family in vendor.families.iter().filter(|it| it.count == Count::Anchor) {
            let mut item = Item::new(vendor, family, FIRST_NUMBER);
            resources.extend(world.populate(&mut item, false, rng));
            world.items.push(item);
        }
        for resource in &mut resources {
            resource["target"] = PEER.into();
        }
        world.manifest = json!({"resources": resources});
        world
    }

    fn empty(vendor: &'static Vendor, is_pair: bool, rng: &mut Rng) -> Self {
        let mut options = Options::default();
        options.without_tls = rng.u8(..16) > 0;
        options.pair = is_pair;
        let sim = Simulator::start(vendor.name, &options).expect("a simulator");
        let mut target = sim.target().clone();
        (vendor.prepare)(&sim, &mut target);
        let (items, manifest) = (Vec::new(), json!({}));
        Self {
            vendor,
            sim,
            target,
            items,
            manifest,
            prunes: false,
            is_large: false,
            has_twin: false,
            has_live_values: false,
        }
    }

    /// What is in a claimed scope but not in the manifest is kept, in use, or to be pruned.
    /// Returns its entry of `keep`, if it gets one.
    fn decide_on_stray(&self, item: &mut Item, rng: &mut Rng) -> Option<String> {
        match rng.u8(..4) {
            0 => {
                let mut spellings = (self.vendor.spellings)(item);
                spellings.extend([format!("*{}*", item.name), item.uri.clone()]);
                return rng.choice(spellings);
            }
            1 => (self.vendor.mention)(&self.sim, item),
            _ => item.want = Want::Absent,
        }
        None
    }

    /// A holder and what lies in it, if there is such a pair now.
    pub(crate) fn something_held(&self) -> Option<(&Item, &Item)> {
        let state = (self.vendor.tree)(&self.sim.store());
        let inner =
            self.items.iter().find(|it| it.holder.is_some() && state.at(&it.root).is_some())?;
        Some((self.owner(inner.holder.as_ref()?)?, inner))
    }

    pub(crate) fn is_synced(&self) -> bool {
        let status = || self.sim.console("GET", "/mgmt/tm/cm/sync-status", None).1.to_string();
        match self.sim.peer() {
            Some(second) => second.store() == self.sim.store(),
            None => self.target["device_group"].is_null() || status().contains("In Sync"),
        }
    }

    /// Decides what is live and what is wanted. Returns the manifest's resource, if there is one.
    fn populate(&self, item: &mut Item, is_mostly_right: bool, rng: &mut Rng) -> Option<Value> {
        let put = |item: &Item, config: &Value| (self.vendor.put)(&self.sim, item, config);
        let is_anchor = item.family.count == Count::Anchor;
        let exists = rng.u8(..if is_anchor || is_mostly_right { 10 } else { 3 }) > 0;
        if exists {
            put(item, &item.roll(rng));
        }
        match rng.u8(..if is_mostly_right { 30 } else { 6 }) {
            0 if !is_anchor => return None,
            1 if !is_anchor => {
                item.want = Want::Absent;
                return Some(json!({"uri": item.uri, "state": "absent"}));
            }
            _ => {}
        }
        let mut config = item.roll(rng);
        let removable = item.family.removable.filter(|_| rng.u8(..3) == 0);
        if let Some((parent, name)) = removable.and_then(|(_, pointer)| pointer.rsplit_once('/')) {
            config.pointer_mut(parent).and_then(Value::as_object_mut).map(|it| it.remove(name));
        }
        if exists && rng.u8(..10) < if is_mostly_right { 9 } else { 3 } {
            put(item, &config);
        }
        let removed = removable.map(|(_, pointer)| item.path(pointer));
        item.want = Want::Present { config: Tree::of(&config), removed };
        let mut resource = (self.vendor.declare)(item, &config);
        resource["uri"] = item.uri.clone().into();
        resource["remove"] = json!(Vec::from_iter(removable.map(|(path, _)| path)));
        Some(resource)
    }

    /// Plays another administrator, who creates, changes or deletes something. Returns its name.
    pub(crate) fn meddle(&self, rng: &mut Rng) -> &str {
        let item = &self.items[rng.usize(..self.items.len())];
        if rng.u8(..6) == 0 {
            self.sim.console("DELETE", &format!("{}{}", self.vendor.api_root, item.uri), None);
        } else {
            (self.vendor.put)(&self.sim, item, &item.roll(rng));
        }
        &item.name
    }

    /// Lets the operations that are under way end.
    pub(crate) fn settle(&self) {
        self.sim.skip(LONGEST_OPERATION);
        self.sim.console("GET", "/", None);
    }

    /// The item that a path lies in.
    pub(crate) fn owner(&self, path: &[String]) -> Option<&Item> {
        self.items.iter().find(|item| path.starts_with(&item.root))
    }

    /// The item at a URI, whichever API version it names.
    pub(crate) fn at(&self, uri: &str) -> Option<&Item> {
        let root = (self.vendor.root)(uri);
        self.items.iter().find(|item| item.root == root)
    }
}

impl Item {
    fn new(vendor: &Vendor, family: &'static Family, number: usize) -> Self {
        let name = format!("{}{number}", family.stem);
        let uri = family.uri.replace("{}", &name);
        Self {
            family,
            name,
            number,
            root: (vendor.root)(&uri),
            uri,
            holder: None,
            want: Want::Nothing,
        }
    }

    fn roll(&self, rng: &mut Rng) -> Value {
        (self.family.config)(rng, &self.name, self.number)
    }

    pub(crate) fn path(&self, pointer: &str) -> Path {
        self.root.iter().cloned().chain(pointer.split('/').skip(1).map(Into::into)).collect()
    }

    /// Where a state is not what the manifest wants.
    pub(crate) fn faults(&self, state: &Tree) -> Vec<Path> {
        match (&self.want, state.at(&self.root)) {
            (Want::Nothing, _) | (Want::Absent, None) => Vec::new(),
            (Want::Absent, Some(_)) | (Want::Present { .. }, None) => vec![self.root.clone()],
            (Want::Present { config, removed }, have) => {
                let mut found = differences(&self.root, have, Some(config), self.family.reach);
                found.extend(removed.clone().filter(|path| state.at(path).is_some()));
                found
            }
        }
    }

    pub(crate) fn is_right(&self, state: &Tree) -> bool {
        self.faults(state).is_empty()
    }

    /// What has to happen to it in a state, in the plan's words.
    pub(crate) fn action(&self, state: &Tree) -> &'static str {
        match (&self.want, state.at(&self.root)) {
            _ if self.is_right(state) => "none",
            (Want::Absent, _) => "delete",
            (_, None) => "create",
            (_, Some(_)) => "update",
        }
    }
}
