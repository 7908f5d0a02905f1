//! What is generated for each vendor, and how its simulator's store is read.
//!
//! Values are generated as the simulator stores them, so that plain equality can judge them.

mod azure;
mod bigip;
mod f5os;

use fastrand::Rng;
use serde_json::{Value, json};
use trueup_sim::{Held, Simulator};

use crate::tree::{Path, Reach, Tree};
use crate::world::Item;

pub(crate) const VENDORS: [&Vendor; 3] = [&bigip::VENDOR, &f5os::VENDOR, &azure::VENDOR];

pub(crate) struct Vendor {
    pub name: &'static str,
    /// What is referred to comes first.
    pub families: &'static [Family],
    /// Readies a new simulator, and the target's settings.
    pub prepare: fn(&Simulator, &mut Value),
    pub tree: fn(&Value) -> Tree,
    /// Where the resource at a URI lies in that tree.
    pub root: fn(&str) -> Path,
    /// The keys of a manifest's resource that wants this configuration.
    pub declare: fn(&Item, &Value) -> Value,
    /// Creates a resource, or merges into it, as another administrator. It may be refused.
    pub put: fn(&Simulator, &Item, &Value),
    /// Other ways to write an item's URI in `keep`.
    pub spellings: fn(&Item) -> Vec<String>,
    /// Names an item in something that no manifest or scope has, in a field that is no reference.
    pub mention: fn(&Simulator, &Item),
    /// A group that the simulator syncs to.
    pub device_group: Option<&'static str>,
    /// A wanted text, and an expression that reads the same from the first resource.
    pub live_value: Option<(&'static str, &'static str)>,
    /// What the API puts in front of a manifest's URI.
    pub api_root: &'static str,
    pub purpose: fn(&Held) -> Purpose,
    /// Whether a change lasts only once it is saved.
    pub needs_saving: bool,
    /// The simulator's faults that make it too busy to answer, and its others.
    pub throttles: &'static [&'static str],
    pub quirks: &'static [&'static str],
    /// Those of a system that is still starting when the run does.
    pub starting: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It changes the configuration: a write, or a commit.
    Write,
    Save,
    Other,
}

/// Resources of one type.
pub(crate) struct Family {
    /// The URI, with `{}` for the name.
    pub uri: &'static str,
    /// A name is this and a number.
    pub stem: &'static str,
    /// Rolls a configuration for the resource of this name and number.
    pub config: fn(&mut Rng, &str, usize) -> Value,
    pub reach: Reach,
    pub count: Count,
    /// The collection, if a manifest may claim it.
    pub scope: Option<&'static str>,
    /// What `remove` may name: as a manifest's path, and as a pointer into the configuration.
    pub removable: Option<(&'static str, &'static str)>,
    /// Whether the API refuses a write that is based on an old read.
    pub has_etag: bool,
    /// A pointer to what an update may change for a while, in a series of requests.
    pub interrupted: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Count {
    /// Just one, which others refer to, so every manifest wants it.
    Anchor,
    Several,
    /// Now and then one, as it takes time.
    Rare,
    /// One in the rare one before it, if that is there. It belongs to someone else.
    Inside,
}

const FAMILY: Family = Family {
    uri: "",
    stem: "",
    config: |_, _, _| Value::Null,
    reach: Reach::Lists,
    count: Count::Several,
    scope: None,
    removable: None,
    has_etag: false,
    interrupted: None,
};

fn one_of<T: Into<Value> + Copy>(rng: &mut Rng, choices: &[T]) -> Value {
    choices[rng.usize(..choices.len())].into()
}

fn word(rng: &mut Rng) -> Value {
    one_of(rng, &["red", "green", "blue"])
}

/// `always`, and about half of the members of `perhaps`.
fn with_some(rng: &mut Rng, mut always: Value, perhaps: Value) -> Value {
    for (name, value) in perhaps.as_object().into_iter().flatten().filter(|_| rng.bool()) {
        always[name] = value.clone();
    }
    always
}

/// Up to three elements, in any order.
fn some_elements(rng: &mut Rng, element: impl Fn(&mut Rng, usize) -> Value) -> Value {
    let mut numbers: Vec<_> = (1..=3).filter(|_| rng.u8(..3) > 0).collect();
    rng.shuffle(&mut numbers);
    json!(numbers.into_iter().map(|number| element(rng, number)).collect::<Vec<_>>())
}

/// A tree of a store that is keyed by URI. Where `inline` gives a collection a place in its parent,
/// its children are moved there, as a manifest has them.
fn nested(store: &Value, inline: impl Fn(&str) -> Option<&'static str>) -> Tree {
    let mut resources = store.as_object().cloned().unwrap_or_default();
    for (uri, body) in store.as_object().into_iter().flatten() {
        let [name, collection, parent] = uri.rsplitn(3, '/').collect::<Vec<_>>()[..] else {
            continue;
        };
        let Some(pointer) = inline(collection) else { continue };
        let mut child = body.clone();
        child["name"] = name.replace('~', "/").into();
        let list = pointer.split('/').fold(&mut resources[parent], |value, name| &mut value[name]);
        match list.as_array_mut() {
            Some(list) => list.push(child),
            None => *list = json!([child]),
        }
        resources.swap_remove(uri);
    }
    Tree::List(resources.iter().map(|(uri, body)| (uri.clone(), Tree::of(body))).collect())
}
