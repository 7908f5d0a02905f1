//! Values that a parent and its child resource would both manage.

use serde_json::Value;
use trueup_sdk::Declared;

use crate::id::{ResourceUri, is};

/// The path in `outer` that `inner` manages too.
pub(crate) fn find(outer: &Declared, inner: &Declared) -> Option<String> {
    if outer.location.id == inner.location.id {
        return outer.common_path(inner);
    }
    let id = ResourceUri::parse(&inner.location.uri).ok()?.id;
    let below = id.lineage().skip_while(|level| level.key() != outer.location.id).nth(1);
    let child = below.filter(|level| level.is_child() && level.key() == inner.location.id)?;
    let properties = &outer.config["properties"];

    if is(child.collection, "config") {
        // A web app's `config` children are windows on its `siteConfig`.
        let site_config = &properties["siteConfig"];
        let (name, _) = if is(child.name, "web") {
            let settings = inner.config["properties"].as_object()?;
            let mut managed = settings.iter().filter(|(_, value)| !value.is_null());
            managed.find_map(|(name, _)| member(site_config, name))?
        } else {
            member(site_config, child.name)?
        };
        return Some(format!("/properties/siteConfig/{name}"));
    }
    if is(child.collection, "agentPools") {
        // A cluster's own list leaves alone the pools that it does not name.
        let (name, pools) = member(properties, "agentPoolProfiles")?;
        let is_it = |pool: &Value| pool["name"].as_str().is_none_or(|name| is(name, child.name));
        return pools.as_array()?.iter().any(is_it).then(|| format!("/properties/{name}"));
    }
    let (name, list) = member(properties, child.collection)?;
    list.is_array().then(|| format!("/properties/{name}"))
}

fn member<'v>(object: &'v Value, name: &str) -> Option<(&'v String, &'v Value)> {
    object.as_object()?.iter().find(|(found, value)| is(found, name) && !value.is_null())
}
