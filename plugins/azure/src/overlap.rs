//! Values that a parent and its child resource would both manage.

use serde_json::Value;
use trueup_sdk::Declared;

use crate::id::{Level, ResourceUri, is};

/// A value of a parent that a child resource stands for.
pub(crate) struct Shared {
    /// The parent's field.
    field: String,
    /// That field, or the child's element if it is a list of children.
    pub path: String,
}

/// The path in `outer` that `inner` manages too.
pub(crate) fn find(outer: &Declared, inner: &Declared) -> Option<String> {
    if outer.location.id == inner.location.id {
        return outer.common_path(inner);
    }
    let id = ResourceUri::parse(&inner.location.uri).ok()?.id;
    let below = id.lineage().skip_while(|level| level.key() != outer.location.id).nth(1);
    let child = below.filter(|level| level.is_child() && level.key() == inner.location.id)?;
    let is_managed = |shared: &Shared| !outer.ignored.iter().any(|path| is(path, &shared.path));
    let shared = shared_with(&outer.config, child, &inner.config);
    shared.into_iter().find(is_managed).map(|shared| shared.field)
}

/// What in a parent's config stands for this child.
pub(crate) fn shared_with(parent: &Value, child: &Level<'_>, child_config: &Value) -> Vec<Shared> {
    let properties = &parent["properties"];
    if is(child.collection, "config") {
        // A web app's `config` children are windows on its `siteConfig`.
        let mut names = vec![child.name];
        if is(child.name, "web") {
            let settings = child_config["properties"].as_object().into_iter().flatten();
            names = settings.filter(|(_, it)| !it.is_null()).map(|(name, _)| &**name).collect();
        }
        let given = names.into_iter().filter_map(|name| member(&properties["siteConfig"], name));
        let fields = given.map(|(name, _)| format!("/properties/siteConfig/{name}"));
        return fields.map(|field| Shared { path: field.clone(), field }).collect();
    }
    let is_pool = is(child.collection, "agentPools");
    let list = if is_pool { "agentPoolProfiles" } else { child.collection };
    let Some((name, Value::Array(elements))) = member(properties, list) else { return Vec::new() };
    // A cluster's own list leaves alone the pools that it does not name.
    let is_it = |pool: &Value| pool["name"].as_str().is_none_or(|name| is(name, child.name));
    if is_pool && !elements.iter().any(is_it) {
        return Vec::new();
    }
    let field = format!("/properties/{name}");
    vec![Shared { path: format!("{field}[{}]", child.name), field }]
}

fn member<'v>(object: &'v Value, name: &str) -> Option<(&'v String, &'v Value)> {
    object.as_object()?.iter().find(|(found, value)| is(found, name) && !value.is_null())
}
