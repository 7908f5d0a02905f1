//! Reading the lists inside an object, whichever way they are spelled.

use serde_json::Value;

use crate::scope::is_unset;

/// A list field's elements. A reply keeps those of a subcollection inside its reference.
pub(crate) fn list<'v>(holder: &'v Value, field: &str) -> &'v [Value] {
    let items = || holder[format!("{field}Reference")]["items"].as_array();
    holder[field].as_array().or_else(items).map_or(&[], Vec::as_slice)
}

/// Whether a field is the one for a subcollection, as `virtualServers` is for `virtual-servers`.
pub(crate) fn is_field_of(field: &str, subcollection: &str) -> bool {
    field.eq_ignore_ascii_case(&subcollection.replace('-', ""))
}

/// The object that an element names, as far as it says: a full path or a bare name.
pub(crate) fn name(element: &Value) -> Option<String> {
    let name = element.as_str().or_else(|| element["name"].as_str())?;
    Some(join_path(element["partition"].as_str(), element["subPath"].as_str(), name))
}

/// Whether a flag is on, however it is spelled; `None` if it is no flag.
pub(crate) fn flag(value: &Value) -> Option<bool> {
    match value.as_str() {
        Some("true" | "yes") => Some(true),
        Some("false" | "no") => Some(false),
        _ => value.as_bool(),
    }
}

pub(crate) fn is_on(value: &Value) -> bool {
    flag(value) == Some(true)
}

/// Whether a value is none of the device's spellings of "not set".
pub(crate) fn is_set(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::String(text) => !is_unset(text),
        Value::Array(elements) => !elements.is_empty(),
        _ => true,
    }
}

/// As much of a path as its parts give. A name that is a full path needs no more.
pub(crate) fn join_path(partition: Option<&str>, folder: Option<&str>, name: &str) -> String {
    if name.starts_with('/') {
        return name.to_owned();
    }
    match (partition, folder) {
        (Some(partition), Some(folder)) => ["/", partition, "/", folder, "/", name].concat(),
        (Some(partition), None) => ["/", partition, "/", name].concat(),
        (None, Some(folder)) => [folder, "/", name].concat(),
        (None, None) => name.to_owned(),
    }
}
