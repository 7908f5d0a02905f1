//! A vendor's types, as data.
//!
//! A catalogue is YAML files in layers, each a mapping from a type's path to a [`Type`]. A later
//! layer adds to an earlier one, key by key. An entry whose path ends in `/*` speaks for each type
//! directly under that path. An entry is parsed only when it is first asked for.
//!
//! ```yaml
//! ltm/profile/request-log:
//!   stock: [request-log]
//!   fields:
//!     requestLogPool: {refers_to: [ltm/pool]}
//!     requestLogging: {words: [enabled, disabled], default: disabled}
//! ```

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::{Map, Value};
use trueup_doc::Doc;
use trueup_doc::sorting::Sorting;

use crate::{Error, Result};

/// Types by their paths.
pub struct Catalogue {
    entries: foldhash::HashMap<&'static str, Entry>,
    /// In order.
    paths: Vec<&'static str>,
}

#[derive(Default)]
struct Entry {
    /// Each with the position of its layer.
    texts: Vec<(usize, &'static str)>,
    parsed: OnceLock<Result<Type>>,
}

/// What holds for all resources of one type.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Type {
    /// How a resource is named.
    pub naming: Naming,
    /// Lower tiers are created first.
    pub tier: Option<i32>,
    /// The target needs one of these modules to have the type.
    pub modules: Vec<String>,
    /// What an import and a prune make of it.
    pub listed: Listing,
    /// The names of the resources that the vendor ships. A final `*` stands for any ending.
    pub stock: Vec<String>,
    /// The settings that some of those have when they are shipped, by name.
    pub shipped: BTreeMap<String, Map<String, Value>>,
    /// Whether its resources belong to one unit of a pair, and not to both.
    pub per_unit: bool,
    /// Its fields.
    pub fields: Fields,
    /// Whether `fields` may well lack some.
    pub partial: bool,
}

/// Fields by their names.
pub type Fields = BTreeMap<String, Field>;

/// How a type names its resources.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Naming {
    /// By a path that starts with a partition.
    #[default]
    Partitioned,
    /// By a name alone.
    Bare,
    /// It is one resource, which always exists.
    Singleton,
}

/// What an import and a prune make of a type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Listing {
    /// It is imported, and never pruned.
    #[default]
    Kept,
    /// It is imported, and may be pruned.
    Prunable,
    /// It only reports, or holds what no manifest could bring about.
    Never,
}

/// What holds for one field.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Field {
    /// What a new resource gets.
    pub default: Option<Value>,
    /// Its words for true and for false.
    pub words: Option<[String; 2]>,
    /// The types that it names a resource of. `.` is its own resource's type.
    pub refers_to: Vec<String>,
    /// The fields beside it that have to be cleared when it is set.
    pub excludes: Vec<String>,
    /// Whether its value must never be shown.
    pub secret: bool,
    /// Whether only the target sets it.
    pub read_only: bool,
    /// Whether it belongs to one unit of a pair.
    pub per_unit: bool,
    /// Whether it says that an operator has taken the resource out of service.
    pub in_service: bool,
    /// What it holds.
    pub shape: Option<Shape>,
    /// If users often write this name but the type has no such field: what to write instead.
    pub instead: Option<String>,
    /// The fields of its object, or of each object in its list.
    pub fields: Fields,
    /// Whether `fields` may well lack some.
    pub partial: bool,
}

/// What a field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shape {
    /// A number.
    Number,
    /// True, or nothing at all.
    Flag,
    /// An object.
    Object,
    /// A list of scalars.
    List,
    /// A list of objects that each have a `name`.
    Named,
    /// The same, where each element is also a resource of its own.
    Subcollection,
}

impl Catalogue {
    /// Finds the entries of each layer. One starts at a line that is not indented.
    pub fn new(layers: &[&'static str]) -> Self {
        let mut entries = foldhash::HashMap::<_, Entry>::default();
        for (layer, text) in layers.iter().enumerate() {
            for entry in split(text) {
                if let Some((path, text)) = split_key(entry) {
                    entries.entry(path).or_default().texts.push((layer, text));
                }
            }
        }
        let mut paths = Vec::from_iter(entries.keys().copied());
        paths.sort_unstable();
        Self { entries, paths }
    }

    /// The type at `path`, or else what holds for its whole family.
    pub fn get(&self, path: &str) -> Option<&Type> {
        let (path, entry) = self.entries.get_key_value(path).or_else(|| self.family_of(path))?;
        self.parsed(path, entry).as_ref().ok()
    }

    /// Whether the vendor ships any resource of a type. This mostly spares parsing its entry.
    pub fn has_stock(&self, path: &str) -> bool {
        let entries = self.entries.get(path).into_iter().chain(self.family_of(path).map(|it| it.1));
        let mut texts = entries.flat_map(|entry| &entry.texts);
        texts.any(|(_, text)| text.contains("stock"))
            && self.get(path).is_some_and(|it| !it.stock.is_empty())
    }

    /// Whether the type has an entry of its own.
    pub fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    /// The paths that start with `start`, in order. Families are left out.
    pub fn paths_from<'c>(&'c self, start: &'c str) -> impl Iterator<Item = &'static str> + 'c {
        let later = &self.paths[self.paths.partition_point(|path| *path < start)..];
        let paths = later.iter().copied().take_while(move |path| path.starts_with(start));
        paths.filter(|path| !path.ends_with('*'))
    }

    /// Parses every entry. One that fails would otherwise be taken for unknown, so call it in a test.
    pub fn check(&self) -> Result<()> {
        for path in &self.paths {
            self.parsed(path, &self.entries[path]).as_ref().map_err(Clone::clone)?;
        }
        Ok(())
    }

    fn family_of(&self, path: &str) -> Option<(&&'static str, &Entry)> {
        self.entries.get_key_value(&*format!("{}/*", path.rsplit_once('/')?.0))
    }

    fn parsed<'c>(&'c self, path: &str, entry: &'c Entry) -> &'c Result<Type> {
        entry.parsed.get_or_init(|| {
            let family = self.family_of(path).filter(|_| !path.ends_with('*'));
            let mut texts = family.map(|(_, family)| family.texts.clone()).unwrap_or_default();
            texts.extend(&entry.texts);
            // Within a layer, the family stays before the type.
            texts.order_by_key(|(layer, _)| *layer);

            let invalid = |cause: String| Error::new(format!("the catalogue's {path}: {cause}"));
            let mut merged = Value::Object(Map::new());
            for (_, text) in texts {
                for doc in Doc::parse(path, text).map_err(|it| invalid(it.to_string()))? {
                    merge(&mut merged, doc.root().to_value());
                }
            }
            serde_json::from_value(merged).map_err(|error| invalid(error.to_string()))
        })
    }
}

impl Type {
    /// Whether the vendor may ship a resource of this name.
    pub fn may_be_stock(&self, name: &str) -> bool {
        self.stock.iter().any(|stock| match stock.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => stock == name,
        })
    }
}

/// Help for a name that is not one of `known`, such as "did you mean ...?".
pub fn nearest<'k>(written: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    trueup_doc::form::suggest(written, known)
}

fn split(text: &str) -> Vec<&str> {
    let (mut entries, mut start) = (Vec::new(), 0);
    for (end, _) in text.match_indices('\n') {
        if !text[end + 1..].starts_with([' ', '\n']) {
            entries.push(&text[start..=end]);
            start = end + 1;
        }
    }
    entries
}

/// A path may hold colons, but none before a space or a line break. `None` for a comment.
fn split_key(entry: &str) -> Option<(&str, &str)> {
    let is_end = |at: &usize| entry[at + 1..].starts_with([' ', '\n']);
    let end = entry.match_indices(':').map(|(at, _)| at).find(is_end)?;
    (!entry.starts_with('#')).then(|| (entry[..end].trim_matches('"'), &entry[end + 1..]))
}

/// Objects are merged, and lists of `stock` joined. A null takes a key out again.
fn merge(base: &mut Value, layer: Value) {
    match (base, layer) {
        (Value::Object(base), Value::Object(layer)) => {
            for (key, value) in layer {
                match (base.get_mut(&key), value) {
                    (_, Value::Null) => drop(base.shift_remove(&key)),
                    (Some(Value::Array(names)), Value::Array(more)) if key == "stock" => {
                        names.extend(more);
                    }
                    (Some(known), value) => merge(known, value),
                    (None, value) => drop(base.insert(key, value)),
                }
            }
        }
        (base, layer) => *base = layer,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BULK: &str =
        "a/one: {\"stock\": [\"x\"], \"fields\": {\"f\": {\"default\": 1}, \"g\": {}}}\n";
    const CURATED: &str = "# Why: a comment.\na/*: {tier: 5, stock: [y*]}\n\nm:a/b:\n  naming: bare\n\
                           a/one:\n  fields:\n    f: {secret: true}\n    g: null\n";

    #[test]
    fn a_type_is_its_layers_and_its_family_together() {
        let catalogue = Catalogue::new(&[BULK, CURATED]);
        catalogue.check().unwrap();
        let one = catalogue.get("a/one").unwrap();
        assert_eq!((one.tier, one.fields.len()), (Some(5), 1));
        assert!(one.fields["f"].secret && one.fields["f"].default == Some(1.into()));
        assert!(one.may_be_stock("x") && one.may_be_stock("yz") && !one.may_be_stock("xz"));
        assert_eq!(catalogue.get("a/other").unwrap().tier, Some(5));
        assert_eq!(catalogue.get("m:a/b").unwrap().naming, Naming::Bare);
        assert_eq!(Vec::from_iter(catalogue.paths_from("a/")), ["a/one"]);
    }

    #[test]
    fn a_misspelt_key_is_found() {
        let error = Catalogue::new(&["a/b: {teir: 1}\n"]).check().unwrap_err();
        assert!(error.message.contains("a/b") && error.message.contains("teir"));
    }
}
