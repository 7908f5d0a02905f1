//! Whether a value has gained anything since it was last seen. An element that it has lost does not count.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use trueup_engine::HIDDEN;

/// The path of an element in one of the lists of `now` that `then` did not have. One with no
/// settings of its own is often written as just its name, and so scalars count too.
pub(crate) fn new_element(then: &Value, now: &Value) -> Option<String> {
    match now {
        Value::Object(members) => members
            .iter()
            .find_map(|(name, now)| Some(format!("/{name}{}", new_element(&then[name], now)?))),
        Value::Array(elements) => {
            let known: HashSet<_> = elements_of(then).iter().map(label).collect();
            let mut labels = elements.iter().map(label);
            labels.find(|label| !known.contains(label)).map(|label| format!("[{label}]"))
        }
        _ => None,
    }
}

/// The path of a value in `now` that `then` did not have. A secret there stands for any value.
pub(super) fn new_value(then: &Value, now: &Value) -> Option<String> {
    if then == now || then.as_str().is_some_and(|text| text.contains(HIDDEN)) {
        return None;
    }
    match now {
        Value::Null => None,
        Value::Object(members) => members
            .iter()
            .find_map(|(name, now)| Some(format!("/{name}{}", new_value(&then[name], now)?))),
        Value::Array(elements) => {
            let mut known = HashMap::<_, Vec<_>>::new();
            for element in elements_of(then) {
                known.entry(label(element)).or_default().push(element);
            }
            // Elements whose names are secrets can only be counted.
            let has_secret_labels = known.keys().any(|label| label.contains(HIDDEN));
            if has_secret_labels && elements.len() > elements_of(then).len() {
                return Some(String::new());
            }
            let is_new = |now: &&Value| match known.get(&label(now)) {
                Some(namesakes) => namesakes.iter().all(|then| new_value(then, now).is_some()),
                None => !has_secret_labels,
            };
            elements.iter().find(is_new).map(|it| format!("[{}]", label(it)))
        }
        _ => Some(String::new()),
    }
}

/// The path of a scalar in `then` that has gone back to its default, and so is not in `now`.
pub(super) fn reset_value(then: &Value, now: &Value) -> Option<String> {
    match then {
        Value::Null => None,
        Value::Object(members) => members
            .iter()
            .find_map(|(name, then)| Some(format!("/{name}{}", reset_value(then, &now[name])?))),
        Value::Array(elements) => {
            let now: HashMap<_, _> = elements_of(now).iter().map(|it| (label(it), it)).collect();
            elements.iter().find_map(|then| {
                let label = label(then);
                Some(format!("[{label}]{}", reset_value(then, now.get(&label)?)?))
            })
        }
        _ => now.is_null().then(String::new),
    }
}

fn elements_of(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// What tells an element from its siblings: itself, its name, or its first scalar member.
fn label(element: &Value) -> String {
    let scalar = match element {
        Value::Object(members) => {
            members.get("name").or(members.values().find(|it| it.is_string() || it.is_number()))
        }
        scalar => Some(scalar),
    };
    match scalar {
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_was_gained_counts() {
        let then = json!({"a": [{"name": "x", "n": 1}, {"name": "y"}], "key": HIDDEN});
        let less = json!({"a": [{"name": "x"}], "key": "any"});
        let changed = json!({"a": [{"name": "x", "n": 2}]});
        let more = json!({"a": [{"name": "z"}]});
        let found = |now| (new_value(&then, now), new_element(&then, now));
        assert_eq!(found(&less), (None, None));
        assert_eq!(found(&changed), (Some("/a[x]".into()), None));
        assert_eq!(found(&more), (Some("/a[z]".into()), Some("/a[z]".into())));
        assert_eq!(new_element(&then, &json!({"a": ["x", "z"]})), Some("/a[z]".into()));
    }
}
