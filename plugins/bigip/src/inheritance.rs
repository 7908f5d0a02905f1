//! What a profile or monitor has from its `defaultsFrom` parent. A reply does not tell.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::element::is_set;

/// An object against its parent. It holds none of the object's own values, and no secret.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Inheritance {
    /// Fields with the parent's value.
    same: Vec<String>,
    /// Fields that only the parent sets, each with the value that clears it.
    cleared: Map<String, Value>,
    /// The parent's value of each field that the object sets otherwise.
    overridden: Map<String, Value>,
    /// The same for each nested object.
    nested: Vec<(String, Inheritance)>,
}

impl Inheritance {
    pub(crate) fn between(child: &Value, parent: &Value) -> Self {
        let mut found = Self::default();
        for (field, theirs) in parent.as_object().into_iter().flatten() {
            let ours = &child[field];
            if field == "defaultsFrom" || field.ends_with("Reference") {
                continue;
            }
            // An encrypted secret starts with `$`.
            if ours != theirs && !theirs.is_object() && !theirs.to_string().contains("\"$") {
                found.overridden.insert(field.clone(), theirs.clone());
            }
            if ours == theirs {
                found.same.push(field.clone());
            } else if ours.is_object() {
                found.nested.push((field.clone(), Self::between(ours, theirs)));
            } else if !is_set(ours) && is_set(theirs) && !theirs.is_boolean() {
                let blank =
                    if theirs.is_array() { Value::Array(Vec::new()) } else { "none".into() };
                found.cleared.insert(field.clone(), blank);
            }
        }
        found
    }

    pub(crate) fn parents_value(&self, field: &str) -> Option<&Value> {
        self.overridden.get(field)
    }

    pub(crate) fn inside(&self, field: &str) -> Option<&Self> {
        self.nested.iter().find(|(name, _)| name == field).map(|(_, inner)| inner)
    }

    /// Leaves what the object has to say for itself. The rest goes on following the parent.
    pub(crate) fn keep_overrides(&self, fields: &mut Map<String, Value>) {
        fields.retain(|field, _| !self.same.contains(field));
        fields.extend(self.cleared.clone());
        for (field, inheritance) in &self.nested {
            if let Value::Object(inner) = fields.entry(field).or_insert_with(|| Map::new().into()) {
                inheritance.keep_overrides(inner);
            }
        }
    }
}
