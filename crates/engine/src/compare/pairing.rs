//! Deciding which live element each wanted element stands for, in linear time.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use super::index::Index;
use super::join::{Hash, Hashes, Pairs, taking_part};
use super::key::{Bucket, ListKey};
use super::named::NamedKeys;
use super::trail::{At, Element};

use super::{Stop, Walk};
use crate::custom::Side;
use crate::doc::{Node, Nodes, Shape};
use crate::form::one_or_many;
use crate::rules::Place;
use crate::rules::fact::{Order, Unmentioned};
use crate::sorting::Sorting;

/// The two sides of one list.
#[derive(Clone, Copy)]
pub(super) struct Sides<'l> {
    pub wanted: &'l Nodes<'l>,
    pub live: &'l Nodes<'l>,
    pub named: &'l NamedKeys,
}

/// A scalar, or a list of them, that every wanted element has, and the names that lead to it.
struct Leaf<'l> {
    path: Vec<&'l str>,
    place: Place<'l>,
}

impl Walk<'_> {
    pub(super) fn pair<'l>(
        &mut self,
        sides: Sides<'l>,
        at: &At<'l>,
    ) -> Result<(Option<ListKey<'l>>, Pairs), Stop> {
        let mut pairs = Pairs::new(sides.wanted.len(), sides.live.len());
        if let Some((key, live)) = self.choose_key(sides, at) {
            let hash_of_wanted = |position| key.raw_hash(sides.wanted.at(position), &self.hashes);
            // Most keys are spelled alike on both sides, and never reach a normaliser.
            if pairs.join_unique(hash_of_wanted, live) {
                self.pair_equal(sides, &mut pairs, at)?;
            }
            self.pair_by_meaning_of_key(sides, &key, &mut pairs)?;
            // A key that is ignored still says which element is which, but may differ.
            if key.is_ignored() {
                self.pair_equal(sides, &mut pairs, at)?;
            }
            self.refuse_repeated_keys(sides, &key, &pairs, at)?;
            return Ok((Some(key), pairs));
        }
        let is_ordered = at.facts().order != Some(Order::Set);
        if is_ordered && sides.wanted.len() == sides.live.len() {
            for position in 0..sides.wanted.len() {
                if self.are_equal(sides, position, position, at) {
                    pairs.pair(position, position);
                }
            }
        }
        self.pair_equal(sides, &mut pairs, at)?;
        if !is_ordered {
            self.repair_set(sides, &mut pairs, at);
        } else if pairs.could_pair_more()
            && at.place.element().facts().unmentioned != Some(Unmentioned::Keep)
        {
            self.pair_changed(sides, &mut pairs, at);
        }
        Ok((None, pairs))
    }

    /// The first key that both sides carry throughout, or else the first that `want` does. It comes
    /// with the live side by that key.
    fn choose_key<'l>(&self, sides: Sides<'l>, at: &At<'l>) -> Option<(ListKey<'l>, Index)> {
        let sample = sides.live.iter().chain(sides.wanted.iter()).next()?;
        let mut second_best = None;
        for key in ListKey::candidates(at.place, sample) {
            if !sides.wanted.iter().all(|element| key.is_in(element)) {
                continue;
            }
            let hash_of_live = |position| key.raw_hash(sides.live.at(position), &self.hashes);
            let live = Index::new(sides.live.len(), hash_of_live);
            if live.is_whole {
                return Some((key, live));
            }
            second_best = second_best.or(Some((key, live)));
        }
        second_best
    }

    fn pair_by_meaning_of_key(
        &self,
        sides: Sides<'_>,
        key: &ListKey<'_>,
        pairs: &mut Pairs,
    ) -> Result<(), String> {
        if !pairs.could_pair_more() {
            return Ok(());
        }
        // Keeping a joined key spares its normaliser two more calls for each pair.
        let mut joined = [sides.wanted, sides.live]
            .map(|side| vec![None; if key.is_joined() { side.len() } else { 0 }]);
        let (wanted, live) = hash_unpaired(sides, pairs, |element, side, position| {
            Ok(match key.bucket(element, side, self.scalars)? {
                Bucket::Fields(bucket) => self.hashes.hash_one(bucket),
                Bucket::Joined(whole) => {
                    self.hashes.hash_one(joined[side as usize][position].insert(whole))
                }
            })
        })?;
        pairs.join(taking_part(&wanted), &live, |wanted, live| {
            match joined[0].get(wanted).and_then(Option::as_ref) {
                Some(whole) => Ok(joined[1][live].as_ref() == Some(whole)),
                None => key.is_same(sides.wanted.at(wanted), sides.live.at(live), self.scalars),
            }
        })
    }

    /// Pairs elements between which there is no difference: identical ones, then the rest.
    fn pair_equal(
        &mut self,
        sides: Sides<'_>,
        pairs: &mut Pairs,
        at: &At<'_>,
    ) -> Result<(), String> {
        if !pairs.could_pair_more() {
            return Ok(());
        }
        let (wanted, live) =
            hash_unpaired(sides, pairs, |element, _, _| Ok(self.hash_whole(element)))?;
        pairs.join(taking_part(&wanted), &live, |wanted, live| {
            Ok::<_, String>(sides.wanted.at(wanted).is_identical(sides.live.at(live)))
        })?;
        if !pairs.could_pair_more() {
            return Ok(());
        }
        let unpaired = pairs.unpaired_wanted().map(|position| sides.wanted.at(position));
        let leaves = common_leaves(unpaired, at.place.element());
        let (wanted, live) = hash_unpaired(sides, pairs, |element, side, _| {
            self.hash_leaves(element, side, &leaves)
        })?;
        // An element that says little fits many live ones, so it chooses last.
        let mut wanted: Vec<_> = taking_part(&wanted).collect();
        wanted.order_by_key(|(position, _)| Reverse(sides.wanted.at(*position).descendants()));
        pairs.join(wanted, &live, |wanted, live| Ok(self.are_equal(sides, wanted, live, at)))
    }

    pub(super) fn are_equal(
        &mut self,
        sides: Sides<'_>,
        position: usize,
        live: usize,
        at: &At<'_>,
    ) -> bool {
        let (want, have) = (sides.wanted.at(position), sides.live.at(live));
        let element = Element::new(want, Side::Want, position, None);
        want.is_identical(have) || {
            let at = at.element(element, sides.named, self.scalars);
            !self.differs(|walk| walk.value(want, Some(have), &at))
        }
    }

    fn hash_whole(&self, node: Node<'_>) -> u64 {
        match node.shape() {
            Shape::Object => node
                .members()
                .map(|(name, value)| self.hashes.hash_one((name, self.hash_whole(value))))
                .fold(1, u64::wrapping_add),
            Shape::List => node
                .elements()
                .fold(2, |hash, it| self.hashes.hash_one((hash, self.hash_whole(it)))),
            _ => self.hashes.hash_one(node.bytes()),
        }
    }

    fn hash_leaves(
        &self,
        element: Node<'_>,
        side: Side,
        leaves: &[Leaf<'_>],
    ) -> Result<u64, String> {
        leaves.iter().try_fold(0, |hash, leaf| {
            let facts = leaf.place.facts();
            let value = leaf.find_in(element).filter(|value| !facts.is_unset(*value));
            let value = value.or(facts.default.as_ref().map(|default| default.root()));
            let scalars = value.into_iter().flat_map(one_or_many);
            let buckets = scalars.map(|it| self.scalars.bucket(&facts.comparisons, it, side));
            let mut buckets = buckets.collect::<Result<Vec<_>, _>>()?;
            buckets.sort_unstable();
            buckets.dedup();
            Ok(self.hashes.hash_one((hash, buckets)))
        })
    }
}

fn hash_unpaired(
    sides: Sides<'_>,
    pairs: &Pairs,
    mut hash: impl FnMut(Node<'_>, Side, usize) -> Result<u64, String>,
) -> Result<(Hashes, Hashes), String> {
    let (mut wanted, mut live) = (vec![None; sides.wanted.len()], vec![None; sides.live.len()]);
    for position in pairs.unpaired_wanted() {
        wanted[position] = Some(Hash::from(hash(sides.wanted.at(position), Side::Want, position)?));
    }
    for position in pairs.unpaired_live() {
        live[position] = Some(Hash::from(hash(sides.live.at(position), Side::Have, position)?));
    }
    Ok((wanted, live))
}

/// The compared scalars that all of `elements` have. Equal elements agree on each of them.
fn common_leaves<'l>(
    mut elements: impl Iterator<Item = Node<'l>>,
    place: Place<'l>,
) -> Vec<Leaf<'l>> {
    const MOST_LEAVES: usize = 32;
    let mut leaves = Vec::new();
    if let Some(first) = elements.next() {
        collect_leaves(first, Leaf { path: Vec::new(), place }, &mut leaves);
    }
    leaves.truncate(MOST_LEAVES);
    for element in elements {
        leaves.retain(|leaf| leaf.find_in(element).is_some());
    }
    leaves
}

fn collect_leaves<'l>(node: Node<'l>, here: Leaf<'l>, leaves: &mut Vec<Leaf<'l>>) {
    let facts = here.place.facts();
    if !facts.is_plain
        || facts.is_read_only(node)
        || facts.is_write_only
        || facts.comparator.is_some()
    {
        return;
    }
    for (name, value) in node.members() {
        let path = here.path.iter().copied().chain([name]).collect();
        collect_leaves(value, Leaf { path, place: here.place.member(name) }, leaves);
    }
    let element = here.place.element().facts();
    let is_whole_list = element.is_plain
        && element.unmentioned.is_none()
        && element.comparisons == facts.comparisons;
    if is_leaf(node) && (!node.is_container() || is_whole_list) {
        leaves.push(here);
    }
}

impl Leaf<'_> {
    fn find_in<'n>(&self, element: Node<'n>) -> Option<Node<'n>> {
        let names = self.place.facts().names;
        let value = self.path.iter().try_fold(element, |node, name| names.get(node, name));
        value.filter(|value| is_leaf(*value))
    }
}

fn is_leaf(node: Node<'_>) -> bool {
    !node.is_null() && one_or_many(node).all(|it| !it.is_container())
}
