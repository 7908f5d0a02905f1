//! Two resources that would undo each other's writes.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use trueup_sdk::Declared;

use crate::context::Context;
use crate::path::{Path, Step};
use crate::snmp::COMMUNITIES;
use crate::tree;

/// What a resource's `config` lays claim to.
pub(crate) struct Claims {
    path: Path,
    /// It removes whatever it does not mention.
    owns_everything: bool,
    /// The leaves that it sets, apart from keys.
    leaves: Vec<Path>,
    /// The list entries and values that it mentions.
    entries: Vec<Path>,
    /// The ids of the lists from which it removes other entries.
    whole_lists: HashSet<String>,
    /// The ids of `leaves` and `entries`.
    ids: HashSet<String>,
    /// For the id of each place, the first of those that is or lies in it.
    first_within: OnceCell<HashMap<String, usize>>,
}

impl Claims {
    pub(crate) fn of(resource: &Declared) -> Option<Self> {
        let path = Path::parse(&resource.location.uri).ok()?;
        let replaces = !Context::decode(&resource.location.context).merges;
        let (mut leaves, mut entries, mut whole_lists) = (Vec::new(), Vec::new(), HashSet::new());
        tree::walk(&path, &resource.config, |node, value| {
            if node.0.last().is_some_and(Step::is_entry) {
                let is_inside = node.0.len() > path.0.len() || resource.location.is_container;
                whole_lists.extend(node.holder_ids().pop().filter(|_| replaces && is_inside));
                entries.push(node.clone());
            } else if tree::text(value).is_some_and(|text| !is_key(node, &text)) {
                leaves.push(node.clone());
            }
        });
        // An empty container says that all in it is to go.
        let says_anything = resource.config.as_object().is_some_and(|it| !it.is_empty());
        let owns_everything = replaces && says_anything && !resource.is_narrowed;
        let ids = leaves.iter().chain(&entries).map(Path::id).collect();
        let first_within = OnceCell::new();
        Some(Self { path, owns_everything, leaves, entries, whole_lists, ids, first_within })
    }

    /// The first path of these that `inner` manages too.
    pub(crate) fn overlap(&self, inner: &Declared) -> Option<String> {
        let is_absent = Context::decode(&inner.location.context).is_absent;
        let inner = Self::of(inner)?;
        let contested = if is_absent {
            self.first_within(&inner.path)
        } else if inner.ids.is_empty() {
            // It only says that the entry is there, as for `protect`.
            let is_entry = inner.path.0.last().is_some_and(Step::is_entry);
            let is_dropped = self.owns_everything || self.is_in_whole_list(&inner.path);
            let is_inside = inner.path.0.len() > self.path.0.len();
            (is_entry && is_inside && is_dropped && self.first_within(&inner.path).is_none())
                .then_some(&inner.path)
        } else {
            let is_same_place = self.path.id() == inner.path.id();
            self.contested(&inner).or_else(|| is_same_place.then(|| inner.contested(self))?)
        };
        Some(show(contested?, self.path.0.len().saturating_sub(1)))
    }

    fn first_within(&self, place: &Path) -> Option<&Path> {
        let all = || self.entries.iter().chain(&self.leaves);
        let index = self.first_within.get_or_init(|| {
            let mut index = HashMap::new();
            for (at, path) in all().enumerate() {
                for id in path.holder_ids().into_iter().chain([path.id()]) {
                    index.entry(id).or_insert(at);
                }
            }
            index
        });
        all().nth(*index.get(&place.id())?)
    }

    fn contested<'c>(&self, other: &'c Self) -> Option<&'c Path> {
        if self.owns_everything {
            return other.leaves.first().or(other.entries.first());
        }
        let set_twice = other.leaves.iter().find(|leaf| self.ids.contains(&leaf.id()));
        let mut all = other.entries.iter().chain(&other.leaves);
        set_twice.or_else(|| all.find(|path| self.is_in_whole_list(path)))
    }

    /// Whether it is or lies in an entry that these remove from its list.
    fn is_in_whole_list(&self, path: &Path) -> bool {
        let holders = path.holder_ids();
        let inside = holders.iter().skip(1).cloned().chain([path.id()]);
        let mut steps = holders.iter().zip(inside);
        steps.any(|(list, entry)| self.whole_lists.contains(list) && !self.ids.contains(&entry))
    }
}

/// Resources that only merge can clash over nothing but a leaf that both set.
pub(crate) fn rivals(namesakes: &[Declared]) -> Option<Vec<(usize, usize)>> {
    let (mut first_to_set, mut pairs) = (HashMap::new(), Vec::new());
    for (at, resource) in namesakes.iter().enumerate() {
        let claims = Claims::of(resource)?;
        if claims.owns_everything || !claims.whole_lists.is_empty() {
            return None;
        }
        let firsts = claims.leaves.iter().map(|leaf| *first_to_set.entry(leaf.id()).or_insert(at));
        pairs.extend(firsts.filter(|first| *first != at).map(|first| (first, at)));
    }
    pairs.dedup();
    Some(pairs)
}

/// Whether a leaf only repeats the key of its entry, beside `config` or inside it.
fn is_key(leaf: &Path, text: &str) -> bool {
    let mut holders = leaf.0.iter().rev().skip(1).skip_while(|step| step.local() == "config");
    holders.next().is_some_and(|entry| entry.keys.iter().any(|key| key == text))
}

fn show(path: &Path, skipped: usize) -> String {
    let is_secret = path.after(COMMUNITIES).is_some();
    let show_step = |step: &Step| match &step.keys[..] {
        [] => format!("/{}", step.name),
        _ if is_secret => format!("/{}[*]", step.name),
        keys => format!("/{}[{}]", step.name, keys.join(",")),
    };
    path.0.iter().skip(skipped).map(show_step).collect()
}
