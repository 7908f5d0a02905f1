//! Configuration as a plain tree, and where two trees differ. It knows no vendor's spellings.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// The members that identify a list's elements, in every generated resource.
const KEYS: [&str; 4] = ["name", "vlan-id", "address", "hostname"];

pub(crate) type Path = Vec<String>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Tree {
    Leaf(String),
    /// Exists only through what it holds.
    Fields(BTreeMap<String, Tree>),
    /// By key. Each element comes and goes as a whole.
    List(BTreeMap<String, Tree>),
}

/// What counts as a difference, besides a wanted value that is not there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Nothing,
    /// Another element in a list that is mentioned.
    Lists,
    Everything,
}

impl Tree {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Object(members) => {
                let member = |(name, value): (&String, _)| (local(name).into(), Self::of(value));
                Self::Fields(members.iter().map(member).collect())
            }
            Value::Array(elements) => {
                let key = |it: &Value| text(KEYS.iter().find_map(|key| it.get(key)).unwrap_or(it));
                Self::List(elements.iter().map(|it| (key(it), Self::of(it))).collect())
            }
            scalar => Self::Leaf(text(scalar)),
        }
    }

    pub(crate) fn at(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |tree, name| tree.children()?.get(name))
    }

    /// The leaves and elements that differ between two states.
    pub(crate) fn changes_to(&self, later: &Self) -> Vec<Path> {
        differences(&[], Some(self), Some(later), Reach::Everything)
    }

    fn children(&self) -> Option<&BTreeMap<String, Self>> {
        match self {
            Self::Leaf(_) => None,
            Self::Fields(children) | Self::List(children) => Some(children),
        }
    }
}

/// The leaves and elements at or below `path` in which `have` falls short of `want`.
pub(crate) fn differences(
    path: &[String],
    have: Option<&Tree>,
    want: Option<&Tree>,
    reach: Reach,
) -> Vec<Path> {
    if have == want {
        return Vec::new();
    }
    let sides = || have.into_iter().chain(want);
    if sides().any(|it| it.children().is_none()) {
        return vec![path.to_vec()];
    }
    let is_list = sides().any(|it| matches!(it, Tree::List(_)));
    let is_closed = reach == Reach::Everything || is_list && reach == Reach::Lists;
    let names: BTreeSet<_> = sides().filter_map(Tree::children).flat_map(BTreeMap::keys).collect();
    let mut found = Vec::new();
    for name in names {
        let [have, want] = [have, want].map(|side| side?.children()?.get(name));
        if have == want || want.is_none() && !is_closed {
            continue;
        }
        let path = [path, std::slice::from_ref(name)].concat();
        if is_list && (have.is_none() || want.is_none()) {
            found.push(path);
        } else {
            found.extend(differences(&path, have, want, reach));
        }
    }
    found
}

/// Whether one path lies in the other.
pub(crate) fn overlap(one: &[String], other: &[String]) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// A name without its YANG module.
pub(crate) fn local(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, name)| name)
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_reach_decides_whether_what_is_not_mentioned_differs() {
        let have = json!({"note": "x", "list": [{"name": "a", "ratio": 1}, {"name": "b"}]});
        let want = json!({"tags": {"new": 1}, "list": [{"name": "a", "ratio": 2}, {"name": "c"}]});
        let found = |reach| {
            let found = differences(&[], Some(&Tree::of(&have)), Some(&Tree::of(&want)), reach);
            found.iter().map(|path| path.join("/")).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(found(Reach::Nothing), "list/a/ratio list/c tags/new");
        assert_eq!(found(Reach::Lists), "list/a/ratio list/b list/c tags/new");
        assert_eq!(found(Reach::Everything), "list/a/ratio list/b list/c note tags/new");
    }
}
