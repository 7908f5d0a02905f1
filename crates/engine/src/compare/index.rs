//! The elements of a list by the hash of their key, in eleven bytes each.

use std::hint::black_box;
use std::ops::Range;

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
        for positions in batches(elements) {
            for (position, hash) in positions.clone().zip(index.warm(positions, &hash_of)) {
                match hash {
                    Some(hash) => index.add(position, hash),
                    None => index.is_whole = false,
                }
            }
        }
        index
    }

    /// Gives `take` each position of another list, with what is found for it.
    pub(super) fn find_each(
        &self,
        elements: usize,
        hash_of: impl Fn(usize) -> Option<Hash>,
        mut take: impl FnMut(usize, Found),
    ) {
        for positions in batches(elements) {
            for (position, hash) in positions.clone().zip(self.warm(positions, &hash_of)) {
                take(position, hash.map_or(Found::Nothing, |hash| self.find(hash)));
            }
        }
    }

    /// Hashes a batch, and brings the entries that it needs into the cache.
    #[inline]
    fn warm(
        &self,
        positions: Range<usize>,
        hash_of: impl Fn(usize) -> Option<Hash>,
    ) -> [Option<Hash>; BATCH] {
        let mut hashes = [None; BATCH];
        for (position, hash) in positions.zip(&mut hashes) {
            *hash = hash_of(position);
        }
        if self.entries.len() > BATCH {
            let entries = hashes.iter().flatten().map(|hash| self.entries[self.home_of(*hash)]);
            black_box(entries.fold(0, u64::wrapping_add));
        }
        hashes
    }

    #[inline]
    fn add(&mut self, position: usize, hash: Hash) {
        let place = self.place_of(hash);
        self.entries[place] |= match self.entries[place] {
            EMPTY => hash.get() & !self.low | (position as u64 + 1),
            _ => self.low,
        };
    }

    #[inline]
    fn find(&self, hash: Hash) -> Found {
        match self.entries[self.place_of(hash)] & self.low {
            EMPTY => Found::Nothing,
            low if low == self.low => Found::Several,
            low => Found::One(low as usize - 1),
        }
    }

    #[inline]
    fn home_of(&self, hash: Hash) -> usize {
        let fraction = hash.get().rotate_right(self.low.trailing_ones());
        ((u128::from(fraction) * self.entries.len() as u128) >> u64::BITS) as usize
    }

    /// Where a hash's entry is, or would be.
    #[inline]
    fn place_of(&self, hash: Hash) -> usize {
        let mut place = self.home_of(hash);
        while self.entries[place] != EMPTY && self.entries[place] ^ hash.get() > self.low {
            place = if place + 1 == self.entries.len() { 0 } else { place + 1 };
        }
        place
    }
}

fn batches(elements: usize) -> impl Iterator<Item = Range<usize>> {
    (0..elements).step_by(BATCH).map(move |start| start..elements.min(start + BATCH))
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
