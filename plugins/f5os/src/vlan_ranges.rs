//! VLAN lists that hold ranges, such as `10..12`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde_json::Value;
use trueup_sdk::{Answer, Field};

use crate::context::Context;
use crate::path::Path;
use crate::tree;

const VALID: RangeInclusive<u16> = 1..=4094;

/// Whether this is a list under the `vlan-ranges` rule, or one of its values.
pub(crate) fn is_list(path: &Path) -> bool {
    path.ends_with("trunk-vlans") || path.ends_with("mst-instance/config/vlan")
}

/// Turns the ranges in a reply into single ids, so that `remove` can name each VLAN. Returns
/// whether there were any.
pub(crate) fn spell_out(path: &Path, reply: &mut Value) -> bool {
    let mut has_ranges = false;
    tree::retain(path, reply, |list, value| {
        let items = tree::elements(value);
        if is_list(list)
            && items.iter().any(is_range)
            && let Some(ids) = expand(items)
        {
            *value = ids.into_iter().collect();
            has_ranges = true;
        }
        true
    });
    has_ranges
}

/// Compares the VLANs that two lists stand for. A change is written as single ids, since F5OS is
/// not known to take a range.
pub(crate) fn compare(field: &Field) -> Answer {
    let (wanted, live) = (tree::elements(field.wanted()), tree::elements(field.live()));
    if field.wanted().is_null() || !wanted.iter().chain(live).any(is_range) {
        return Answer::Default;
    }
    let (Some(wanted_ids), Some(live_ids)) = (expand(wanted), expand(live)) else {
        return Answer::Default;
    };
    if Context::decode(&field.context).merges {
        let missing: Vec<_> = wanted_ids.difference(&live_ids).map(|id| Value::from(*id)).collect();
        if missing.is_empty() {
            Answer::Same
        } else {
            Answer::Value([live, &missing].concat().into())
        }
    } else if wanted_ids == live_ids {
        Answer::Same
    } else {
        Answer::Value(wanted_ids.into_iter().collect())
    }
}

/// The VLANs that one id or range stands for; `None` if it is neither.
pub(crate) fn ids(item: &Value) -> Option<RangeInclusive<u16>> {
    let text = tree::text(item)?;
    let (first, last) = text.split_once("..").unwrap_or((&text, &text));
    let id = |text: &str| text.parse().ok().filter(|id| VALID.contains(id));
    Some(id(first)?..=id(last)?).filter(|range| !range.is_empty())
}

fn is_range(item: &Value) -> bool {
    item.as_str().is_some_and(|text| text.contains(".."))
}

fn expand(items: &[Value]) -> Option<BTreeSet<u16>> {
    let ranges: Option<Vec<_>> = items.iter().map(ids).collect();
    Some(ranges?.into_iter().flatten().collect())
}
