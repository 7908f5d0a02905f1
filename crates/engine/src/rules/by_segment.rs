//! Rules by a segment that their URIs must have, so that a resource need not try them all.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Rules;
use crate::glob::UriGlob;

/// It holds positions among the rules that it was made from.
#[derive(Default)]
pub(crate) struct BySegment {
    needing: HashMap<String, Vec<usize>>,
    /// Those that need no segment in particular.
    others: Vec<usize>,
}

impl BySegment {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut index = Self::default();
        for (position, rule) in rules.0.iter().enumerate() {
            if rule.resources.is_empty() {
                index.others.push(position);
            }
            for segment in rule.resources.iter().map(UriGlob::last_fixed_segment) {
                match segment {
                    Some(it) => index.needing.entry(it.to_owned()).or_default().push(position),
                    None => index.others.push(position),
                }
            }
        }
        index
    }

    /// The rules that may apply to a URI, in their order.
    pub(crate) fn candidates(&self, uri: &[Cow<'_, str>]) -> Vec<usize> {
        let mut positions = self.others.clone();
        for needing in uri.iter().filter_map(|segment| self.needing.get(&**segment)) {
            positions.extend(needing);
        }
        positions.sort();
        positions.dedup();
        positions
    }
}
