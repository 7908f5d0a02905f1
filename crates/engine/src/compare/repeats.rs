//! Refusing a wanted list that names one element twice.

use foldhash::HashMap;

use super::join::Pairs;
use super::key::{Bucket, ListKey};
use super::pairing::Sides;
use super::trail::At;
use super::{Flow, Walk};
use crate::custom::Side;
use crate::doc::Node;
use crate::rules::fact::Unique;

/// In a longer list, keys are compared as they are spelled: their meaning costs a normaliser's
/// call for each element, and a plan that adds one element would pay it for all.
const MOST_COMPARED_BY_MEANING: usize = 1_000;

impl Walk<'_> {
    /// A key that the live list repeats as often is no mistake: the service allows it.
    pub(super) fn refuse_repeated_keys(
        &self,
        sides: Sides<'_>,
        key: &ListKey<'_>,
        pairs: &Pairs,
        at: &At<'_>,
    ) -> Flow {
        let must_be_unique = |element: Node<'_>| match &at.facts().unique {
            Unique::Yes => true,
            Unique::No => false,
            Unique::With(member) => at.place.element().facts().names.get(element, member).is_some(),
        };
        let is_new = |position: usize| pairs.partner(position).is_none();
        let has_suspects = pairs.unpaired_wanted().any(|it| must_be_unique(sides.wanted.at(it)));
        if sides.wanted.len() < 2 || !has_suspects || key.is_ignored() {
            return Ok(());
        }
        let mut first_with = HashMap::default();
        for (position, element) in sides.wanted.iter().enumerate() {
            let hash = if sides.wanted.len() <= MOST_COMPARED_BY_MEANING {
                let (Bucket::Joined(meaning) | Bucket::Fields(meaning)) =
                    key.bucket(element, Side::Want, self.scalars)?;
                Some(std::hash::BuildHasher::hash_one(&self.hashes, meaning).into())
            } else {
                key.raw_hash(element, &self.hashes)
            };
            let first = *first_with.entry(hash).or_insert(position);
            if first != position
                && (is_new(first) || is_new(position))
                && must_be_unique(element)
                && key.is_same_wanted(sides.wanted.at(first), element, self.scalars)?
            {
                let label = key.label(element, Side::Want, self.scalars).unwrap_or_default();
                let (first, second) = (first + 1, position + 1);
                let message =
                    format!("elements {first} and {second} are both `{label}`; keep one of them");
                return Err(self.fail(message, at));
            }
        }
        Ok(())
    }
}
