//! Passing over the elements of a long list in which the walk could find nothing.

use crate::doc::{Node, Shape};
use crate::rules::{Facts, Place};

/// After this many pairs in a row that had to be walked, the rest are taken to be like them.
const MOST_MISSES: u32 = 16;

/// Knows an element that has only scalars, is live just as it is wanted, and has no rule that
/// would report any part of it.
pub(super) struct PlainRecords<'p> {
    element: Place<'p>,
    /// The last element whose names were found to be plain.
    model: Option<Node<'p>>,
    misses: u32,
}

impl<'p> PlainRecords<'p> {
    /// Without `may_skip`, it knows none.
    pub(super) fn new(list: Place<'p>, may_skip: bool) -> Self {
        let misses = if may_skip && !list.names_a_key() { 0 } else { MOST_MISSES };
        Self { element: list.element(), model: None, misses }
    }

    #[inline]
    pub(super) fn are_same(&mut self, want: Node<'p>, have: Node<'_>) -> bool {
        if self.misses == MOST_MISSES {
            return false;
        }
        let is_same = want.shape() == Shape::Object
            && (self.is_like_model(want, have)
                || self.adopt(want) && self.is_like_model(want, have));
        self.misses = if is_same { 0 } else { self.misses + 1 };
        is_same
    }

    #[inline]
    fn is_like_model(&self, want: Node<'_>, have: Node<'_>) -> bool {
        let Some(model) = self.model else { return false };
        let size = model.descendants();
        if want.descendants() != size || have.descendants() != size || have.shape() != Shape::Object
        {
            return false;
        }
        let mut members = model.raw_members().zip(want.raw_members()).zip(have.raw_members());
        members.all(|(((plain, _), (name, wanted)), (live_name, live))| {
            let is_scalar = !wanted.is_container() && !wanted.is_null();
            is_scalar
                && name.is_identical(plain)
                && name.is_identical(live_name)
                && wanted.is_identical(live)
        })
    }

    /// Makes an element the model, if its names are plain.
    fn adopt(&mut self, want: Node<'p>) -> bool {
        let is_plain = |facts: &Facts, value| {
            facts.is_plain && !facts.is_read_only(value) && !facts.is_write_only
        };
        let has_plain_name = |(name, value): (&str, Node<'p>)| {
            !value.is_container() && is_plain(self.element.member(name).facts(), value)
        };
        let is_model = is_plain(self.element.facts(), want) && want.members().all(has_plain_name);
        if is_model {
            self.model = Some(want);
        }
        is_model
    }
}
