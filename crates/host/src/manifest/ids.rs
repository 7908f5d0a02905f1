//! Positions among a manifest's targets and entries, which cannot be mistaken for each other.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TargetId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntryId(pub usize);

pub(crate) trait Id: Copy {
    fn at(position: usize) -> Self;
    fn position(self) -> usize;
}

impl Id for TargetId {
    fn at(position: usize) -> Self {
        Self(position)
    }

    fn position(self) -> usize {
        self.0
    }
}

impl Id for EntryId {
    fn at(position: usize) -> Self {
        Self(position)
    }

    fn position(self) -> usize {
        self.0
    }
}

/// A list with one value for each id.
#[derive(Clone)]
pub(crate) struct Per<I, T>(Vec<T>, PhantomData<I>);

pub(crate) type PerTarget<T> = Per<TargetId, T>;
pub(crate) type PerEntry<T> = Per<EntryId, T>;

impl<I: Id, T> Per<I, T> {
    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::at)
    }

    pub(crate) fn with_ids(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.0)
    }

    pub(crate) fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Per<I, U> {
        self.0.iter().map(convert).collect()
    }
}

impl<I, T> Default for Per<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Per<I, T> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        Self(values.into_iter().collect(), PhantomData)
    }
}

impl<I, T> IntoIterator for Per<I, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<I, T> Deref for Per<I, T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for Per<I, T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for Per<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.position()]
    }
}

impl<I: Id, T> IndexMut<I> for Per<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.position()]
    }
}
