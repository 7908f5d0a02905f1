//! The elements of a list by the hash of their key, in eleven bytes each.

use super::join::Hash;

const EMPTY: u64 = 0;
/// Elements that are hashed before any is looked up, so that the cache misses overlap.
const BATCH: usize = 32;

pub(super) enum Found {
    Nothing,
    One(usize),
    Several,
}

/// A table with open addressing. An entry is a hash with its low bits replaced by a position, counted
/// from 1. Those bits are not lost: they chose the entry's place.
pub(super) struct Index {
    entries: Vec<u64>,
    /// The low bits. An entry that has them all stands for several elements.
    low: u64,
    /// Whether every element has a hash.
    pub is_whole: bool,
}

impl Index {
    pub(super) fn new(elements: usize, hash_of: impl Fn(usize) -> Option<Hash>) -> Self {
        let entries = vec![EMPTY; elements + elements / 3 + 1];
        let low = (elements as u64 + 2).next_power_of_two() - 1;
        let mut index = Self { entries, low, is_whole: true };
        for_each_hash(elements, hash_of, |position, hash| {
            let Some(hash) = hash else { return index.is_whole = false };
            let place = index.place_of(hash);
            let entry = &mut index.entries[place];
            *entry |= if *entry == EMPTY { hash.get() & !low | (position as u64 + 1) } else { low };
        });
        index
    }

    #[inline]
    pub(super) fn find(&self, hash: Hash) -> Found {
        match self.entries[self.place_of(hash)] & self.low {
            EMPTY => Found::Nothing,
            low if low == self.low => Found::Several,
            low => Found::One(low as usize - 1),
        }
    }

    /// Where a hash's entry is, or would be.
    #[inline]
    fn place_of(&self, hash: Hash) -> usize {
        let fraction = hash.get().rotate_right(self.low.trailing_ones());
        let mut place = ((u128::from(fraction) * self.entries.len() as u128) >> u64::BITS) as usize;
        while self.entries[place] != EMPTY && self.entries[place] ^ hash.get() > self.low {
            place = if place + 1 == self.entries.len() { 0 } else { place + 1 };
        }
        place
    }
}

/// Gives `take` each position, in order, with its hash.
#[inline]
pub(super) fn for_each_hash(
    elements: usize,
    hash_of: impl Fn(usize) -> Option<Hash>,
    mut take: impl FnMut(usize, Option<Hash>),
) {
    let mut batch = [None; BATCH];
    for start in (0..elements).step_by(BATCH) {
        let positions = start..elements.min(start + BATCH);
        for (position, hash) in positions.clone().zip(&mut batch) {
            *hash = hash_of(position);
        }
        for (position, hash) in positions.zip(&batch) {
            take(position, *hash);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use super::*;

    fn hash(key: usize) -> Hash {
        foldhash::quality::FixedState::default().hash_one(key).into()
    }

    #[test]
    fn a_list_of_any_length_tells_a_lone_key_from_a_repeated_one_and_a_missing_one() {
        for length in 0..=130 {
            // The first two elements share a key, and the sixth has none.
            let index =
                Index::new(length, |position| (position != 5).then(|| hash(position.max(1))));
            assert_eq!(index.is_whole, length <= 5);
            for key in 1..length + 20 {
                match index.find(hash(key)) {
                    Found::Several => assert!(key == 1 && length > 1),
                    Found::One(position) => assert_eq!(position, if length == 1 { 0 } else { key }),
                    Found::Nothing => assert!(key == 5 || key >= length.max(2) || length == 0),
                }
            }
        }
    }
}
