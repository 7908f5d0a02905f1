//! Fields whose meaning depends on being empty, or on a sibling.

use serde_json::{Map, Value};
use trueup_sdk::{Answer, Field};

const PARTITIONS: u64 = 16;

/// Sources of one value, of which an object may hold only one. A rule says where.
const ALTERNATIVES: [&[&str]; 3] = [
    &["value", "secretRef"],
    &["value", "keyVaultUrl"],
    &["targetResource", "ARecords", "AAAARecords", "CNAMERecord"],
];

/// An empty value, or the word for one, leaves the choice to Azure.
pub(super) fn chosen_if_empty(field: &Field) -> Answer {
    if is_empty(field.wanted()) || field.wanted() == "NotSet" {
        Answer::Same
    } else {
        Answer::Default
    }
}

/// A zero leaves the choice to Azure.
pub(super) fn chosen_if_zero(field: &Field) -> Answer {
    if *field.wanted() == 0 || field.wanted() == "0" { Answer::Same } else { Answer::Default }
}

/// Setting one source of a value clears the others.
pub(super) fn one_source(field: &Field) -> Answer {
    if is_empty(field.wanted()) {
        return Answer::Default;
    }
    let is_own = |name: &&str| name.eq_ignore_ascii_case(&field.name);
    let groups = ALTERNATIVES.iter().filter(|group| group.iter().any(is_own));
    let others: Vec<_> =
        groups.flat_map(|it| it.iter().copied()).filter(|it| !is_own(it)).collect();
    clearing(field, &others)
}

/// Azure refuses `addressPrefix` beside `addressPrefixes`, so setting one clears the other.
pub(super) fn one_form(field: &Field) -> Answer {
    let name = &field.name;
    let plural = if name.contains("Prefix") { "es" } else { "s" };
    let other = name.strip_suffix(plural).map_or_else(|| format!("{name}{plural}"), str::to_owned);
    if is_empty(field.wanted()) { Answer::Default } else { clearing(field, &[&other]) }
}

/// Azure refuses user-assigned identities beside a type that has none.
pub(super) fn identity_type(field: &Field) -> Answer {
    match field.wanted().as_str() {
        Some(kinds) if !kinds.to_ascii_lowercase().contains("userassigned") => {
            clearing(field, &["userAssignedIdentities"])
        }
        _ => Answer::Default,
    }
}

/// A version may be returned with the further numbers of the build that Azure chose.
pub(super) fn version_prefix(field: &Field) -> Answer {
    let sides = field.live().as_str().zip(field.wanted().as_str());
    let rest = sides.and_then(|(live, wanted)| live.strip_prefix(wanted));
    if rest.is_some_and(|it| it.starts_with('.')) { Answer::Same } else { Answer::Default }
}

/// A size is sent for one partition, and returned for all of them.
pub(super) fn partitioned_size(field: &Field) -> Answer {
    let total = field.wanted().as_u64().and_then(|size| size.checked_mul(PARTITIONS));
    let is_total = total.is_some_and(|total| *field.live() == total);
    if is_total && field.have["enablePartitioning"] == true {
        Answer::Same
    } else {
        Answer::Default
    }
}

/// Writes the field, and clears the live siblings that the user left out.
pub(super) fn clearing(field: &Field, siblings: &[&str]) -> Answer {
    let mut fields = Map::from_iter([(field.name.clone(), field.wanted().clone())]);
    for &sibling in siblings {
        if !is_empty(&field.have[sibling]) && field.want[sibling].is_null() {
            fields.insert(sibling.into(), Value::Null);
        }
    }
    if fields.len() > 1 { Answer::Fields(fields) } else { Answer::Default }
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(elements) => elements.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => value.is_null() || value == "",
    }
}
