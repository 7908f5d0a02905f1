//! From a resource's URI and method to how it is compared and written.

use serde_json::Value;
use trueup_sdk::{Address, BodyForm, Error, Location, Result};

use crate::context::{ALLOW_OUTAGE, Context};
use crate::path::{Path, encode};
use crate::snmp::COMMUNITIES;
use crate::{order, spelling};

pub(crate) fn locate(address: &Address) -> Result<Location> {
    let path = Path::parse(&address.uri)?;
    if address.is_absent && path.0.is_empty() {
        return Err(Error::new("the whole datastore cannot be absent; name a part of it"));
    }
    if address.is_absent {
        spelling::check(&path)?;
    }
    // A delete takes everything at the URI, whatever method the resource names.
    let method =
        if address.is_absent { "DELETE" } else { address.method.as_deref().unwrap_or("PUT") };
    let merges = method == "PATCH";
    let context = Context {
        merges,
        is_absent: address.is_absent,
        allows_outage: address.options.get(ALLOW_OUTAGE) == Some(&Value::Bool(true)),
        ..Context::default()
    };

    let query = query(&address.uri)?;
    let mut location = Location::new(&(path.uri() + query));
    location.collection = path.above_entries().map(|holder| holder.uri() + query);
    location.id = path.id();
    location.parents = path.holder_ids();
    location.tier = order::tier(&path);
    location.method = method.into();
    location.update = if merges { BodyForm::Wanted } else { BodyForm::Whole };
    // A body holds the URI's last step as its top member.
    location.model_path = path.parent().model_path();
    location.is_container = match &path.0[..] {
        [.., last] if last.is_entry() => false,
        // An entry's `config` is missing only if the entry is, and then no default holds.
        [.., holder, last] if holder.is_entry() && last.local() == "config" => address.is_absent,
        _ => true,
    };
    location.context = context.encode();
    if let Some(community) = path.key_in(COMMUNITIES) {
        location.secrets = vec![community.into(), encode(community)];
    }
    Ok(location)
}

/// The query to read with, `?` included. One that hides configuration would blind the comparison.
fn query(uri: &str) -> Result<&str> {
    let Some(start) = uri.find('?').filter(|start| start + 1 < uri.len()) else { return Ok("") };
    let shows_everything = |parameter: &&str| {
        ["content=config", "content=all"].contains(parameter)
            || parameter.starts_with("with-defaults=")
    };
    match uri[start + 1..].split('&').find(|parameter| !shows_everything(parameter)) {
        None => Ok(&uri[start..]),
        Some(parameter) => Err(Error::new(format!(
            "`{parameter}` in the uri may hide settings that a write would then remove; \
             drop it, and narrow the comparison with `config_query`"
        ))),
    }
}
