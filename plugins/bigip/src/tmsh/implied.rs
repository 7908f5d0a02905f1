//! The objects that a text takes for granted: partitions and folders, and what a device makes by itself.

use foldhash::HashSet;
use trueup_sdk::{Configured, Origin};

use super::{Entry, Text, words};
use crate::object::{Object, split_leaf};
use crate::scope::{COMMON, Scope};
use crate::steps::references::without_port;

pub(super) fn resources(text: &Text<'_>) -> Vec<Configured> {
    let (mut resources, mut added, mut folders) =
        (Vec::new(), HashSet::default(), HashSet::default());
    let mut add = |uri: String, origin, line| {
        if !text.positions.contains_key(&uri) && added.insert(uri.clone()) {
            let mut configured = Configured::default();
            (configured.uri, configured.origin, configured.line) = (uri, origin, line);
            configured.is_implied = true;
            resources.push(configured);
        }
    };
    for entry in &text.entries {
        let Ok(object) = &entry.object else { continue };
        if folders.insert(split_leaf(&object.name).0) {
            for uri in
                object.parents().into_iter().filter(|uri| !uri.ends_with("/partition/Common"))
            {
                add(uri, Origin::Settings, entry.stanza.line);
            }
        }
        for uri in made_on_demand(entry, object) {
            add(uri, Origin::Factory, entry.stanza.line);
        }
    }
    resources
}

fn made_on_demand(entry: &Entry<'_>, object: &Object) -> Vec<String> {
    let (collection, names) = match &*object.collection {
        "ltm/virtual" => (
            "ltm/virtual-address",
            Vec::from_iter(entry.stanza.value("destination").map(without_port)),
        ),
        "ltm/pool" => {
            ("ltm/node", members(entry.stanza.inside).into_iter().map(without_port).collect())
        }
        "ltm/snatpool" => ("ltm/snat-translation", members(entry.stanza.inside)),
        _ => return Vec::new(),
    };
    let scope = Scope::new(object.partition().unwrap_or(COMMON));
    names.into_iter().map(|name| Object::new(collection, &scope.own_path(name)).uri()).collect()
}

fn members(inside: &str) -> Vec<&str> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for word in words::of(inside).skip_while(|word| *word != "members").skip(1) {
        match word {
            "{" => depth += 1,
            "}" if depth > 1 => depth -= 1,
            _ if word == "}" || depth == 0 => break,
            name if depth == 1 => names.push(name),
            _ => {}
        }
    }
    names
}
