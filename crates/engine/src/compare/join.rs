//! A hash join between the elements of two lists.

use std::num::NonZeroU64;

use super::index::{Found, Index};

const NONE: u32 = u32::MAX;
/// Candidates tried for one element before it counts as unmatched. This keeps a join linear
/// even when every element has the same hash.
const MOST_TRIES: usize = 32;

/// What an element is joined on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Hash(NonZeroU64);

impl Hash {
    #[inline]
    pub(super) fn get(self) -> u64 {
        self.0.get()
    }
}

impl From<u64> for Hash {
    #[inline]
    fn from(hash: u64) -> Self {
        Self(NonZeroU64::new(hash).unwrap_or(NonZeroU64::MAX))
    }
}

/// For each element of a list, its hash if it takes part.
pub(super) type Hashes = Vec<Option<Hash>>;

/// Which live element each wanted one stands for.
pub(super) struct Pairs {
    partners: Vec<u32>,
    is_taken: Vec<bool>,
}

impl Pairs {
    pub(super) fn new(wanted: usize, live: usize) -> Self {
        Self { partners: vec![NONE; wanted], is_taken: vec![false; live] }
    }

    #[inline]
    pub(super) fn partner(&self, wanted: usize) -> Option<usize> {
        Some(self.partners[wanted]).filter(|live| *live != NONE).map(|live| live as usize)
    }

    #[inline]
    pub(super) fn is_taken(&self, live: usize) -> bool {
        self.is_taken[live]
    }

    #[inline]
    pub(super) fn pair(&mut self, wanted: usize, live: usize) {
        self.partners[wanted] = live as u32;
        self.is_taken[live] = true;
    }

    pub(super) fn unpaired_wanted(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.partners.len()).filter(|wanted| self.partners[*wanted] == NONE)
    }

    pub(super) fn unpaired_live(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.is_taken.len()).filter(|live| !self.is_taken[*live])
    }

    pub(super) fn could_pair_more(&self) -> bool {
        self.partners.contains(&NONE) && self.is_taken.contains(&false)
    }

    /// Pairs the elements whose hash only one live element has. Returns whether any hash that
    /// was looked for stood for several.
    pub(super) fn join_unique(
        &mut self,
        hash_of_wanted: impl Fn(usize) -> Option<Hash>,
        live: Index,
    ) -> bool {
        let mut has_repeats = false;
        live.find_each(self.partners.len(), hash_of_wanted, |position, found| match found {
            Found::Nothing => {}
            Found::One(only) if !self.is_taken[only] => self.pair(position, only),
            Found::One(_) | Found::Several => has_repeats = true,
        });
        has_repeats
    }

    /// Pairs each wanted element in turn with the first live one of its hash that `accepts` it.
    pub(super) fn join<E>(
        &mut self,
        wanted: impl IntoIterator<Item = (usize, Hash)>,
        live: &Hashes,
        mut accepts: impl FnMut(usize, usize) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut table = Table::new(live);
        for (position, hash) in wanted {
            let (mut previous, mut tries, mut found) = (None, 0, None);
            for entry in table.chain(hash) {
                if live[entry] == Some(hash) {
                    if accepts(position, entry)? {
                        found = Some(entry);
                    }
                    tries += 1;
                }
                if found.is_some() || tries == MOST_TRIES {
                    break;
                }
                previous = Some(entry);
            }
            if let Some(entry) = found {
                table.unlink(hash, previous, entry);
                self.pair(position, entry);
            }
        }
        Ok(())
    }
}

/// The position and hash of each element that has one.
#[inline]
pub(super) fn taking_part(hashes: &Hashes) -> impl DoubleEndedIterator<Item = (usize, Hash)> {
    hashes.iter().enumerate().filter_map(|(position, hash)| Some((position, (*hash)?)))
}

/// Chains of positions by hash, each in list order.
struct Table {
    heads: Vec<u32>,
    next: Vec<u32>,
}

impl Table {
    fn new(hashes: &Hashes) -> Self {
        let heads = vec![NONE; hashes.len().next_power_of_two()];
        let mut table = Self { heads, next: vec![NONE; hashes.len()] };
        for (entry, hash) in taking_part(hashes).rev() {
            let head = table.head(hash);
            table.next[entry] = std::mem::replace(&mut table.heads[head], entry as u32);
        }
        table
    }

    #[inline]
    fn head(&self, hash: Hash) -> usize {
        hash.get() as usize & (self.heads.len() - 1)
    }

    #[inline]
    fn chain(&self, hash: Hash) -> impl Iterator<Item = usize> {
        let entry = |link: u32| (link != NONE).then_some(link as usize);
        std::iter::successors(entry(self.heads[self.head(hash)]), move |at| entry(self.next[*at]))
    }

    fn unlink(&mut self, hash: Hash, previous: Option<usize>, entry: usize) {
        let head = self.head(hash);
        match previous {
            Some(previous) => self.next[previous] = self.next[entry],
            None => self.heads[head] = self.next[entry],
        }
    }
}
