//! Facts about resource types that come from an API description, and the rules that they make.

mod fact;
mod openapi;
mod outline;
mod pack;
mod paths;
mod rule_file;
pub(crate) mod schema;

pub use openapi::rules_from_openapi;
pub(crate) use outline::outline;
use trueup_sdk::{Error, Result};

use self::fact::Fact;
use self::pack::{Block, Entry};
use self::rule_file::RuleFile;

const PACK: &str = include_str!("../../facts/types.txt");

/// Names the facts for a type as `type@version`, if either source knows the type.
pub(crate) fn name_for(resource_type: &str, api_version: &str) -> Option<String> {
    let is_known =
        find_type(resource_type).is_some() || schema::versions(resource_type).next().is_some();
    is_known.then(|| format!("{resource_type}@{api_version}").to_ascii_lowercase())
}

/// The rule file that [`name_for`] named.
pub(crate) fn rules(name: &str) -> Result<String> {
    let unknown = || Error::new(format!("no facts are named `{name}`"));
    let (resource_type, version) = name.split_once('@').ok_or_else(unknown)?;
    let mut file = RuleFile::default();
    let secrets = schema::nearest(resource_type, version).map(|(_, body)| paths::secrets(body));
    let (entries, is_borrowed) = from_sdk(name).unwrap_or_default();
    for entry in entries.into_iter().filter(|it| !is_borrowed || it.fact.holds_across_versions()) {
        let resource = (entry.resource_name != "*").then(|| format!("**/{}", entry.resource_name));
        // A secret's rule says all that there is to say of it.
        if !secrets.iter().flatten().any(|path| *path == entry.path)
            || entry.fact == Fact::CreateOnly
        {
            file.add(resource, entry.path, entry.fact);
        }
    }
    for path in secrets.into_iter().flatten() {
        file.add(None, path, Fact::Secret);
    }
    Ok(if file.is_empty() { "format: 1\nrules: []\n".into() } else { file.to_string() })
}

/// The API versions of a type that have facts.
pub(crate) fn versions(resource_type: &str) -> Vec<&'static str> {
    find_type(resource_type).iter().flat_map(Block::versions).collect()
}

/// The paths that are read-only among the facts that [`name_for`] named, borrowed or not.
pub(crate) fn read_only(name: &str) -> impl Iterator<Item = String> {
    let entries = from_sdk(name).into_iter().flat_map(|(entries, _)| entries);
    entries.filter(|it| it.fact == Fact::ReadOnly && it.resource_name == "*").map(|it| it.path)
}

fn find_type(resource_type: &str) -> Option<Block<'static>> {
    let resource_type = resource_type.to_ascii_lowercase();
    // Some types take a parameter for their last segment, as DNS does for the record type.
    let any_child = || Block::find(PACK, &format!("{}/*", resource_type.rsplit_once('/')?.0));
    Block::find(PACK, &resource_type).or_else(any_child)
}

/// The SDK's facts, and whether they are borrowed from the nearest version that it knows.
fn from_sdk(name: &str) -> Option<(Vec<Entry<'static>>, bool)> {
    let (resource_type, wanted) = name.split_once('@')?;
    let block = find_type(resource_type)?;
    let version = block.versions().find(|known| *known >= wanted).or(block.versions().last())?;
    Some((block.facts(version)?, version != wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers() -> impl Iterator<Item = Vec<&'static str>> {
        PACK.split("\n\n").filter_map(|block| Some(block.lines().next()?.split(' ').collect()))
    }

    #[test]
    fn the_pack_is_broad_and_small() {
        assert!(headers().count() >= 1000);
        assert!(PACK.len() < 5_000_000);
    }

    #[test]
    fn every_type_is_found_and_every_version_can_be_read() {
        for header in headers() {
            for version in &header[1..] {
                let name = name_for(header[0], version).unwrap();
                assert_eq!(name, format!("{}@{version}", header[0]));
                rules(&name).unwrap();
            }
        }
    }

    #[test]
    fn an_unknown_version_borrows_only_what_cannot_hide_a_change() {
        let rules =
            |version| rules(&name_for("Microsoft.KeyVault/vaults", version).unwrap()).unwrap();
        assert!(rules("2023-07-01").contains("read_only: true"));
        for unknown in ["2001-01-01", "2999-01-01"] {
            assert!(
                !rules(unknown).contains("read_only: true")
                    && rules(unknown).contains("insensitive")
            );
        }
    }

    #[test]
    fn an_unknown_type_has_no_facts() {
        for unknown in ["", "a/b", "Microsoft.KeyVault/vault", "zzz/zzz", "é/é"] {
            assert_eq!(name_for(unknown, "2023-07-01"), None);
        }
    }
}
