//! SKUs and kinds, which Azure rewrites and lets change only in some directions.

use serde_json::Value;
use trueup_sdk::{Answer, Field};

use super::exclusive::is_pooled;
use super::fields::is_empty;

pub(super) fn of_storage(field: &Field) -> Answer {
    let class = |sku: &Value| {
        let name = folded(sku);
        (name.starts_with("premium"), name.ends_with("zrs"))
    };
    if field.live().is_null() || class(field.wanted()) == class(field.live()) {
        return Answer::Default;
    }
    let why = "An account cannot move between Standard and Premium, or between zonal and not.";
    Answer::NotUpdatable(why.into())
}

pub(super) fn kind_of_storage(field: &Field) -> Answer {
    match (folded(field.live()).as_str(), folded(field.wanted()).as_str()) {
        ("", _) | ("storage" | "blobstorage", "storagev2") => Answer::Default,
        _ => Answer::NotUpdatable("An account's kind can only be upgraded to StorageV2.".into()),
    }
}

/// `app` is returned as `app,linux` on a Linux plan.
pub(super) fn kind_of_site(field: &Field) -> Answer {
    let (wanted, live) = (folded(field.wanted()), folded(field.live()));
    let is_live = |word: &str| live.split(',').any(|live| live.trim() == word.trim());
    if wanted.split(',').all(is_live) { Answer::Same } else { Answer::Default }
}

/// The number of instances survives a move to another SKU.
pub(super) fn of_plan(field: &Field) -> Answer {
    renamed(field, true)
}

/// `S2` is returned as `Standard`, and `GP_Gen5_4` as `GP_Gen5` with a capacity of 4.
pub(super) fn of_database(field: &Field) -> Answer {
    let name = folded(&field.wanted()["name"]);
    let stays_in_pool = is_pooled(&folded(&field.live()["name"]))
        && !is_empty(&field.want["properties"]["elasticPoolId"]);
    if stays_in_pool && !name.is_empty() && !is_pooled(&name) {
        let why = "A database in a pool has the pool's SKU. To leave it, drop `elasticPoolId`.";
        return Answer::NotUpdatable(why.into());
    }
    if name != folded(&field.have["properties"]["currentServiceObjectiveName"]) {
        let leaves_cores_open =
            name.rsplit_once('_').is_some_and(|(_, last)| last.parse::<u32>().is_err());
        return renamed(field, leaves_cores_open);
    }
    let mut members = field.wanted().as_object().into_iter().flatten();
    let is_same = members.all(|(member, value)| {
        member == "name" || value.is_null() || folded(value) == folded(&field.live()[member])
    });
    if is_same { Answer::Same } else { Answer::Default }
}

/// A SKU with a new name is sent without the tier, size and family of the old one.
fn renamed(field: &Field, keeps_capacity: bool) -> Answer {
    let (Value::Object(wanted), live) = (field.wanted(), field.live()) else {
        return Answer::Default;
    };
    let name = folded(&field.wanted()["name"]);
    if live.is_null() || name.is_empty() || name == folded(&live["name"]) {
        return Answer::Default;
    }
    let mut sku = wanted.clone();
    sku.retain(|_, value| !value.is_null());
    if let Some(capacity) = live.get("capacity").filter(|_| keeps_capacity) {
        sku.entry("capacity").or_insert_with(|| capacity.clone());
    }
    Answer::Value(sku.into())
}

/// A scalar as lower-case text; empty if it is absent.
fn folded(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.to_lowercase(),
        other => other.to_string(),
    }
}
