//! Live fields that contradict a changed one in another part of the body.

use trueup_doc::document::Edits;
use trueup_doc::{Doc, Shape};
use trueup_sdk::{Change, Notice};

use crate::id::{ResourceId, is};

const POOL_FIELDS: [&str; 2] = ["/properties/elasticPoolId", "/properties/elasticPoolName"];
const SIZE_FIELDS: [&str; 4] = [
    "/sku",
    "/properties/edition",
    "/properties/requestedServiceObjectiveId",
    "/properties/requestedServiceObjectiveName",
];

/// Takes them out of an update's body, and says so where that changes the resource.
pub(crate) fn drop_contradicted(
    id: &ResourceId<'_>,
    change: &Change,
    body: &mut Doc,
) -> Option<Notice> {
    let is_changed = |field: &str| {
        let starts = |path: &String| path.get(..field.len()).is_some_and(|it| is(it, field));
        change.paths.iter().any(starts)
    };
    if id.is_any_of(&["Microsoft.Web/connections"]) && is_changed("/properties/parameterValues") {
        take(body, "/properties/nonSecretParameterValues");
    }
    if !id.is_any_of(&["Microsoft.Sql/servers/databases"]) {
        return None;
    }
    let text = |field: &str| {
        let value = body.root().at(field).filter(|it| it.shape() == Shape::Text)?;
        Some(value.text()).filter(|it| !it.is_empty())
    };
    let joins_a_pool = POOL_FIELDS.iter().any(|field| is_changed(field) && text(field).is_some());
    let gets_own_size = is_changed("/sku") && text("/sku/name").is_some_and(|it| !is_pooled(it));
    let (fields, message): (&[&str], _) = if joins_a_pool {
        (&SIZE_FIELDS, "the database takes the pool's size in place of its own")
    } else if gets_own_size {
        (&POOL_FIELDS, "a SKU of its own takes the database out of its elastic pool")
    } else {
        return None;
    };
    let mut has_dropped = false;
    for field in fields.iter().filter(|field| !joins_a_pool || !is_changed(field)) {
        has_dropped |= take(body, field);
    }
    has_dropped.then(|| Notice::new("field-cleared", message))
}

pub(super) fn is_pooled(sku_name: &str) -> bool {
    is(sku_name, "ElasticPool")
}

/// Returns whether the field had a value.
fn take(body: &mut Doc, pointer: &str) -> bool {
    let Some(value) = body.root().at(pointer) else { return false };
    let had_value = !value.is_blank();
    let mut edits = Edits::default();
    edits.remove(value);
    edits.apply(body);
    had_value
}
