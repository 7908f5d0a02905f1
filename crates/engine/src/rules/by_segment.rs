//! Rules by a segment that their URIs must have, so that a resource need not try them all.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Rules;
use crate::glob::UriGlob;

/// It holds positions among the rules that it was made from.
#[derive(Default)]
pub(crate) struct BySegment {
    needing: HashMap<String, Vec<usize>>,
    /// A bit for each rule, which is set if it needs no segment in particular.
    others: Vec<u64>,
}

impl BySegment {
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut index = Self { others: vec![0; rules.0.len().div_ceil(64)], ..Self::default() };
        for (position, rule) in rules.0.iter().enumerate() {
            if rule.resources.is_empty() {
                mark(&mut index.others, position);
            }
            for segment in rule.resources.iter().map(UriGlob::last_fixed_segment) {
                match segment {
                    Some(it) => index.needing.entry(it.to_owned()).or_default().push(position),
                    None => mark(&mut index.others, position),
                }
            }
        }
        index
    }

    /// The rules that may apply to a URI, in their order.
    pub(crate) fn candidates(&self, uri: &[Cow<'_, str>]) -> Vec<usize> {
        let mut bits = self.others.clone();
        for needing in uri.iter().filter_map(|segment| self.needing.get(&**segment)) {
            for position in needing {
                mark(&mut bits, *position);
            }
        }
        let mut positions =
            Vec::with_capacity(bits.iter().map(|it| it.count_ones() as usize).sum());
        for (index, mut word) in bits.into_iter().enumerate() {
            while word != 0 {
                positions.push(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
        positions
    }
}

fn mark(bits: &mut [u64], position: usize) {
    bits[position / 64] |= 1 << (position % 64);
}
