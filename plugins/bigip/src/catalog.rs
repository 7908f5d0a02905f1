//! The catalogue of types, in `types/`, and the questions that the rest of the plugin asks of it.

use std::sync::LazyLock;

use serde_json::{Map, Value};
use trueup_sdk::catalogue::{Catalogue, Field, Fields, Listing, Shape, Type};

pub(crate) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    Catalogue::new(&[
        include_str!("../types/generated.yaml"),
        include_str!("../types/curated.yaml"),
    ])
});

/// The entry for the fields that mean the same in every type.
pub(crate) const ANY: &str = "any";
const FIREWALL_RULE: &str = "firewall rule";
/// Files that are replaced together, such as a certificate and its key, share this tier.
pub(crate) const FILE_TIER: i32 = 40;
/// After the network and files, and before the pools and virtual servers that might use it.
pub(crate) const USUAL_TIER: i32 = 55;

/// What is known of a collection, which may be nothing.
pub(crate) fn type_of(collection: &str) -> &'static Type {
    static UNKNOWN: LazyLock<Type> = LazyLock::new(Type::default);
    CATALOGUE.get(collection).unwrap_or(&UNKNOWN)
}

pub(crate) fn has_stock(collection: &str) -> bool {
    CATALOGUE.has_stock(collection)
}

/// A type with an entry of its own, unless its path lies inside another's.
pub(crate) fn outermost(collection: &str) -> Option<&'static Type> {
    let mut ends = collection.match_indices('/').map(|(end, _)| end);
    ends.next()?;
    let is_outermost = !ends.any(|end| CATALOGUE.contains(&collection[..end]));
    CATALOGUE.get(collection).filter(|_| is_outermost && CATALOGUE.contains(collection))
}

/// The known collection that a path under /mgmt/tm starts with, and how many segments it takes.
pub(crate) fn find(segments: &[String]) -> Option<(usize, &'static Type)> {
    const LONGEST: usize = 5;
    let mut paths = Vec::new();
    for segment in segments.iter().take(LONGEST).take_while(|it| !it.starts_with('~')) {
        let path =
            paths.last().map_or_else(|| segment.clone(), |before| format!("{before}/{segment}"));
        if !paths.is_empty() && CATALOGUE.contains(&path) {
            return Some((paths.len() + 1, CATALOGUE.get(&path)?));
        }
        paths.push(path);
    }
    // A type of a newer release is still like the rest of its family.
    paths
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, path)| Some((at + 1, CATALOGUE.get(path)?)).filter(|_| at > 0))
}

/// The collections that a pattern such as `ltm/monitor/*` stands for.
pub(crate) fn expand(pattern: &str) -> Vec<&str> {
    match pattern.strip_suffix('*') {
        Some(family) => CATALOGUE.paths_from(family).map(|path| -> &str { path }).collect(),
        None => vec![pattern],
    }
}

/// The types whose paths start with `start`.
pub(crate) fn types_from(start: &str) -> impl Iterator<Item = (&'static str, &'static Type)> {
    CATALOGUE.paths_from(start).filter(|path| path.contains('/')).map(|path| (path, type_of(path)))
}

/// Those of them that make up a device's configuration.
pub(crate) fn listed_from(start: &str) -> Vec<&'static str> {
    types_from(start)
        .filter(|(_, facts)| facts.listed != Listing::Never)
        .map(|(path, _)| path)
        .collect()
}

/// Whether a device ships an object of this name, so that other partitions use it without a path.
pub(crate) fn is_stock_name(name: &str) -> bool {
    static NAMES: LazyLock<std::collections::HashSet<&str>> =
        LazyLock::new(|| type_of(ANY).stock.iter().map(String::as_str).collect());
    name.starts_with("_sys_") || NAMES.contains(name)
}

/// Whether an object of this name in /Common may have come with the device.
pub(crate) fn may_be_stock(pattern: &str, name: &str) -> bool {
    expand(pattern).into_iter().any(|collection| type_of(collection).may_be_stock(name))
}

/// The settings that a factory object has when it is shipped, with those that it inherits.
pub(crate) fn shipped(collection: &str, name: &str) -> Option<Map<String, Value>> {
    let own = type_of(collection).shipped.get(name)?;
    let parent =
        own.get("defaultsFrom").and_then(Value::as_str).and_then(|it| it.strip_prefix("/Common/"));
    let mut settings = parent.and_then(|parent| shipped(collection, parent)).unwrap_or_default();
    settings.extend(own.clone());
    Some(settings)
}

/// A place in an object, with what is known of its fields.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub fields: &'static Fields,
    pub is_partial: bool,
    is_firewall: bool,
}

impl Place {
    pub(crate) fn of(collection: &str) -> Self {
        let facts = type_of(collection);
        Self {
            fields: &facts.fields,
            is_partial: facts.partial,
            is_firewall: collection.starts_with("security/firewall/"),
        }
    }

    /// The object in a field, or each object in its list.
    pub(crate) fn inside(self, field: &str) -> Self {
        if self.is_firewall && field == "rules" {
            return Self {
                fields: &type_of(FIREWALL_RULE).fields,
                is_partial: true,
                is_firewall: false,
            };
        }
        static NONE: Fields = Fields::new();
        match self.fact(field, |it| Some(it).filter(|it| !it.fields.is_empty())) {
            Some(found) => {
                Self { fields: &found.fields, is_partial: found.partial, is_firewall: false }
            }
            None => Self { fields: &NONE, is_partial: true, is_firewall: false },
        }
    }

    /// What the field's own entry says, or else the one that holds for every type.
    pub(crate) fn fact<T>(
        self,
        field: &str,
        pick: impl Fn(&'static Field) -> Option<T>,
    ) -> Option<T> {
        self.fields.get(field).and_then(&pick).or_else(|| common(field).and_then(pick))
    }

    pub(crate) fn shape(self, field: &str) -> Option<Shape> {
        self.fact(field, |it| it.shape)
    }

    pub(crate) fn default(self, field: &str) -> Option<&'static Value> {
        self.fact(field, |it| it.default.as_ref())
    }

    /// The types that it names an object of. `.` is the holder's own.
    pub(crate) fn targets(self, field: &str) -> &'static [String] {
        self.fact(field, |it| Some(&it.refers_to[..]).filter(|it| !it.is_empty()))
            .unwrap_or_default()
    }

    pub(crate) fn excludes(self, field: &str) -> &'static [String] {
        self.fact(field, |it| Some(&it.excludes[..]).filter(|it| !it.is_empty()))
            .unwrap_or_default()
    }

    /// Whether its elements are objects with a `name`, which a bare name stands for.
    pub(crate) fn takes_names(self, field: &str) -> bool {
        matches!(self.shape(field), Some(Shape::Named | Shape::Subcollection))
    }

    /// Whether any field here or further in passes the test.
    pub(crate) fn has_any(self, test: &dyn Fn(Self, &str) -> bool) -> bool {
        self.fields.iter().any(|(name, field)| {
            test(self, name)
                || (!field.fields.is_empty() || self.is_firewall) && self.inside(name).has_any(test)
        })
    }
}

fn common(name: &str) -> Option<&'static Field> {
    static FIELDS: LazyLock<&Fields> = LazyLock::new(|| &type_of(ANY).fields);
    let endings =
        || FIELDS.iter().map_while(|(known, field)| Some((known.strip_prefix('*')?, field)));
    FIELDS
        .get(name)
        .or_else(|| endings().find(|(ending, _)| name.ends_with(ending)).map(|(_, field)| field))
}

/// `virtual-servers` as `virtualServers`. A number keeps a mark before it, as in `finWait_2Timeout`.
pub(crate) fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let mut spelled = words.next().unwrap_or_default().to_owned();
    for word in words {
        if word.starts_with(|it: char| it.is_ascii_digit()) {
            spelled.push('_');
        }
        let mut letters = word.chars();
        spelled.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        spelled.extend(letters);
    }
    spelled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_can_be_read_and_every_reference_leads_to_a_type() {
        CATALOGUE.check().unwrap();
        // These are known by name alone.
        let others = ["ltm/lsn-pool", "ltm/message-routing/generic/peer", "."];
        let leads_nowhere = |place: Place, field: &str| {
            let is_known = |it: &String| {
                expand(it).iter().any(|it| CATALOGUE.contains(it) || others.contains(it))
            };
            !place.targets(field).iter().all(is_known)
        };
        for path in CATALOGUE.paths_from("") {
            assert!(!Place::of(path).has_any(&leads_nowhere), "{path}");
        }
    }
}
