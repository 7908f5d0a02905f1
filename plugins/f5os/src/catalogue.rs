//! How the tree divides into resources, and who makes each of them.

use std::sync::LazyLock;

use serde_json::{Value, json};
use trueup_doc::sorting::Sorting;
use trueup_sdk::Origin;
use trueup_sdk::catalogue::{Catalogue, Listing, Naming, Type};

use crate::path::{Path, local};
use crate::tree;

pub(crate) const ACCOUNTS: &str = "system/aaa/authentication/users/user";

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Catalogue::new(&[include_str!("../types.yaml")]));

/// One resource, or a list of them.
pub(crate) struct Part {
    pub path: Path,
    pub facts: &'static Type,
}

/// In the order in which they are created.
static PARTS: LazyLock<Vec<Part>> = LazyLock::new(|| {
    let part = |names| Some(Part { path: Path::of(names), facts: CATALOGUE.get(names)? });
    let mut parts: Vec<_> = CATALOGUE.paths_from("").filter_map(part).collect();
    parts.order_by_key(Part::tier);
    parts
});

impl Part {
    pub(crate) fn tier(&self) -> i32 {
        self.facts.tier.unwrap_or(0)
    }

    pub(crate) fn is_list(&self) -> bool {
        self.facts.naming != Naming::Singleton
    }

    /// Whether `path` is this part, lies in it or holds it.
    pub(crate) fn meets(&self, path: &Path) -> bool {
        self.path.0.iter().zip(&path.0).all(|(own, other)| own.local() == other.local())
    }
}

pub(crate) fn all() -> &'static [Part] {
    &PARTS
}

/// Those that make up a device's configuration.
pub(crate) fn parts() -> impl Iterator<Item = &'static Part> {
    PARTS.iter().filter(|part| part.facts.listed != Listing::Never)
}

/// The part that `path` is, or lies in.
pub(crate) fn part_of(path: &Path) -> Option<&'static Part> {
    PARTS.iter().find(|part| part.path.0.len() <= path.0.len() && part.meets(path))
}

/// What a device comes with, by each leaf's last names and, where it matters, its value.
const AS_SHIPPED: [(&str, Option<&str>); 20] = [
    ("name", None),
    ("interface/config/type", None),
    ("interface/config/enabled", Some("true")),
    ("interface/config/description", Some("")),
    ("tpid", Some("TPID_0X8100")),
    ("forward-error-correction", Some("auto")),
    ("hold-time/config/up", Some("0")),
    ("hold-time/config/down", Some("0")),
    ("port-speed", None),
    ("auto-negotiate", Some("true")),
    ("duplex-mode", Some("FULL")),
    ("rolename", None),
    ("role/config/gid", None),
    ("role/config/description", None),
    ("sw-component/config/description", None),
    ("sw-component/config/severity", Some("INFORMATIONAL")),
    ("slot-num", None),
    ("slot/enabled", Some("true")),
    ("slot/partition", Some("default")),
    ("timezone-name", Some("Etc/UTC")),
];

/// The origin of what always exists. It is the factory's until someone changes it.
fn settings_origin(path: &Path, reply: &Value) -> Origin {
    let mut is_changed = false;
    tree::walk(path, reply, |leaf, value| {
        let text = tree::text(value);
        let is_shipped = |(names, shipped): &(&str, Option<&str>)| {
            leaf.ends_with(names) && shipped.is_none_or(|it| text.as_deref().map(local) == Some(it))
        };
        is_changed |= !value.is_object() && !AS_SHIPPED.iter().any(is_shipped);
    });
    if is_changed { Origin::Settings } else { Origin::Factory }
}

/// Who made the entry at `path`. `username` is the account in use, which must outlive a prune.
pub(crate) fn entry_origin(path: &Path, entry: &Value, username: &str) -> Origin {
    let Some(step) = path.0.last() else { return Origin::Factory };
    let key = step.keys.first().map_or("", String::as_str);
    let config = |name| tree::member(tree::member(entry, "config")?, name)?.as_str();
    let settings = || settings_origin(path, &json!({ &step.name: [entry] }));
    let is_lag = config("type").map(local) == Some("ieee8023adLag");
    let Some(Part { facts, .. }) = part_of(path).filter(|part| !part.facts.may_be_stock(key))
    else {
        return Origin::Factory;
    };
    match (step.local(), key) {
        // Its name is a secret, so no import can list it.
        ("community", _) => Origin::Settings,
        _ if facts.listed != Listing::Prunable => settings(),
        ("interface", _) if path.after("interfaces").is_some() && !is_lag => Origin::Settings,
        ("mgmt-vlan", "untagged") => Origin::Settings,
        ("partition", "default") if config("iso-version").is_some() => Origin::Settings,
        ("partition", "default") => Origin::Factory,
        // Each tenant gets an account for its console.
        _ if path.is(ACCOUNTS) && config("role") == Some("tenant-console") => Origin::Factory,
        _ if path.is(ACCOUNTS) && key == username => Origin::Settings,
        _ => Origin::User,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_can_be_read_and_every_reference_leads_to_a_list() {
        CATALOGUE.check().unwrap();
        for list in all()
            .iter()
            .flat_map(|part| part.facts.fields.values())
            .flat_map(|field| &field.refers_to)
        {
            assert!(all().iter().any(|part| part.is_list() && part.path.is(list)), "{list}");
        }
    }
}
