//! One stable sort for all that is not hot.
//!
//! The standard library's is compiled anew for each type and each closure, which takes a quarter
//! of a second each time. This sorts positions, and so is compiled once.

use std::cmp::Ordering;

/// As `sort`, `sort_by` and `sort_by_key`.
pub trait Sorting<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted(self.len(), &|one, other| compare(&self[one], &self[other]));
        rearrange(sources, &mut |one, other| self.swap(one, other));
    }
}

/// For each position, the position of the item that belongs there.
#[inline(never)]
fn sorted(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|one, other| compare(*one, *other));
    sources
}

/// Follows each cycle of `sources` once.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn it_agrees_with_the_standard_stable_sort(mut items: Vec<(u8, u8)>) {
            let mut expected = items.clone();
            expected.sort_by_key(|(key, _)| key % 8);
            items.order_by_key(|(key, _)| key % 8);
            prop_assert_eq!(items, expected);
        }
    }
}
