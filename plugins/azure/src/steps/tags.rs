//! A change of tags alone, through Resource Manager's own API for them.
//!
//! A PUT or a PATCH of the resource replaces all its tags, and most types have no etag to guard
//! that. This API merges, so it cannot lose a tag that someone adds meanwhile.

use serde_json::{Map, Value, json};
use trueup_doc::Node;
use trueup_sdk::{Action, Change, Request};

use super::text_of;
use crate::id::{ResourceId, encode, is};

const TAGS_API: &str = "providers/Microsoft.Resources/tags/default?api-version=2021-04-01";

/// `None` if anything else changes, or if the resource keeps its tags itself.
pub(super) fn merge(
    id: &ResourceId<'_>,
    change: &Change,
    body: Node<'_>,
    have: Node<'_>,
) -> Option<Vec<Request>> {
    let is_tag = |path: &String| path == "/tags" || path.starts_with("/tags/");
    let is_tags_alone = !change.paths.is_empty() && change.paths.iter().all(is_tag);
    // Resource Manager tracks just the resources that have a location.
    let is_tracked = text_of(have, "location").is_some() && !id.own().is_child();
    if change.action != Action::Update || !is_tags_alone || !is_tracked {
        return None;
    }

    let none = Map::new();
    let tags = [have, body].map(|it| it.get("tags").map(Node::to_value).unwrap_or_default());
    let [live, wanted] = tags.each_ref().map(|it| it.as_object().unwrap_or(&none));
    let value_in = |tags: &Map<String, Value>, name: &str| {
        tags.iter().find(|(other, _)| is(other, name)).and_then(|(_, value)| text(value))
    };
    let (mut set, mut removed) = (Map::new(), Map::new());
    for (name, value) in wanted {
        if let Some(value) = text(value)
            && value_in(live, name).as_ref() != Some(&value)
        {
            set.insert(name.clone(), value.into());
        }
    }
    for (name, value) in live.iter().filter(|(name, _)| value_in(wanted, name).is_none()) {
        removed.insert(name.clone(), value.clone());
    }

    let uri = encode(&format!("{}/{TAGS_API}", id.own().path));
    let mut requests = Vec::new();
    for (operation, tags) in [("Delete", removed), ("Merge", set)] {
        if !tags.is_empty() {
            let body = json!({"operation": operation, "properties": {"tags": tags}});
            requests.push(Request::new("PATCH", &uri, body));
        }
    }
    Some(requests).filter(|requests| !requests.is_empty())
}

/// A tag's value is always text.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}
