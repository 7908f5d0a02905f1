//! Who put an object on the device.

use serde_json::Value;
use trueup_sdk::catalogue::Listing;
use trueup_sdk::{Notice, Origin};

use crate::object::{Object, split_leaf};
use crate::scope::{COMMON, is_unset};
use crate::steps::policy;
use crate::{catalog, element};

/// `body` needs only the fields that a listing selects. Other tools' objects are not told apart here.
pub(crate) fn of(object: &Object, body: &Value) -> Origin {
    let collection = &*object.collection;
    let (folder, name) = split_leaf(&object.name);
    // Whatever lies in a stock folder came with it.
    let is_stock = match object.name.strip_prefix("/Common/").map(|path| path.split_once('/')) {
        Some(Some((top, _))) => catalog::may_be_stock("sys/folder", top),
        Some(None) => object.facts().may_be_stock(name),
        None => !object.name.starts_with('/') && object.facts().may_be_stock(&object.name),
    };
    let has_parent = body["defaultsFrom"].as_str().is_some_and(|parent| !is_unset(parent));
    // A database key that no saved configuration holds is the device's own.
    let is_as_shipped = object.is_a("sys/db")
        && (body["value"] == body["defaultValue"] || body["scfConfig"] == "false")
        || object.is_a("sys/provision") && body["level"] == "none";
    let is_factory = is_stock
        || is_as_shipped
        || is_derived(collection) && folder == "/Common" && !has_parent && !body.is_null()
        // It comes and goes with its partition.
        || object.is_a("sys/folder") && folder.is_empty()
        || collection == "ltm/policy" && !policy::is_published(object)
        || element::is_on(&body["ephemeral"]);

    let is_prunable = match object.inside.last() {
        Some((part, _)) => part == "members" || part == "rules",
        None => !(object.is_a("sys/folder") && name == "Drafts"),
    };
    // A family's factory objects are known only for the types that have an entry.
    let is_known = catalog::CATALOGUE.contains(collection);
    if is_factory {
        Origin::Factory
    } else if is_prunable && is_known && object.facts().listed == Listing::Prunable {
        Origin::User
    } else {
        Origin::Settings
    }
}

/// Whether objects of this type take their defaults from a parent.
pub(crate) fn is_derived(collection: &str) -> bool {
    ["/monitor/", "/profile/", "/persistence/"].iter().any(|family| collection.contains(family))
}

/// Whether a factory profile has a setting of its own that it was not shipped with. A monitor
/// that came with the device cannot be changed.
pub(crate) fn is_edited(object: &Object, body: &Value, parent: Option<&Value>) -> bool {
    let shipped =
        object.name_in_common().and_then(|name| catalog::shipped(&object.collection, name));
    let is_own = |field: &str| parent.is_none_or(|parent| parent[field] != body[field]);
    !object.collection.contains("/monitor/")
        && shipped
            .iter()
            .flatten()
            .any(|(field, usual)| is_own(field) && differs(usual, &body[field]))
}

/// Whether a live value is not what was shipped. What only one release has does not count.
pub(crate) fn differs(shipped: &Value, live: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match (shipped, live) {
        (_, Value::Null) => false,
        (Value::Object(shipped), _) => {
            shipped.iter().any(|(field, usual)| differs(usual, &live[field]))
        }
        (Value::Array(shipped), Value::Array(live)) if shipped.len() == live.len() => {
            shipped.iter().any(|usual| live.iter().all(|element| differs(usual, element)))
        }
        _ if !element::is_set(shipped) && !element::is_set(live) => false,
        // Some releases show a list as words in braces.
        (Value::Array(words), Value::String(text)) | (Value::String(text), Value::Array(words)) => {
            let listed: Vec<_> = text.split([' ', '{', '}']).filter(|it| !it.is_empty()).collect();
            listed.len() != words.len()
                || !words.iter().all(|word| listed.iter().any(|it| word == it))
        }
        _ => text(shipped) != text(live),
    }
}

/// Whether an object belongs to one unit of a pair, and is not synced.
pub(crate) fn is_per_unit(object: &Object, traffic_group: Option<&str>) -> bool {
    object.facts().per_unit
        || object.is_a("net/self") && traffic_group.is_none_or(|it| it.ends_with("local-only"))
}

/// Another tool that manages an object.
pub(crate) struct Owner {
    code: &'static str,
    pub name: String,
}

impl Owner {
    pub(crate) fn notice(&self) -> Notice {
        Notice::new(
            self.code,
            format!("this belongs to {}, whose next run may undo a change", self.name),
        )
    }
}

/// Another tool that manages the object, and would undo a change to it.
pub(crate) fn other_owner(
    object: &Object,
    app_service: &Value,
    partition_description: &str,
) -> Option<Owner> {
    let path = [&object.name, "/"].concat();
    let is_as3 = partition_description.contains("AS3")
        && object.partition() != Some(COMMON)
        && object.name != COMMON
        || path.starts_with("/Common/Shared/");
    let in_iapp_folder = || {
        let folders = if object.is_a("sys/folder") { &path } else { &object.name };
        folders.rsplit_once(".app/").map(|(iapp, _)| iapp)
    };
    let iapp = app_service.as_str().filter(|it| !is_unset(it)).or_else(in_iapp_folder);
    let (code, name) = match iapp {
        Some(iapp) => ("owned-by-iapp", format!("the iApp {iapp}")),
        None if is_as3 => ("owned-by-as3", "AS3".to_owned()),
        None => return None,
    };
    Some(Owner { code, name })
}
