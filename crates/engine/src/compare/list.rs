//! Lists: ordered, sets, or keyed.

use foldhash::HashSet;
use serde_json::Value;

use super::join::Pairs;
use super::key::ListKey;
use super::marks::{Fate, Outcome};
use super::named::NamedKeys;
use super::pairing::Sides;
use super::plain::PlainRecords;
use super::trail::{At, Element, Holders};
use super::{Flow, Mode, Walk};
use crate::custom::Side;
use crate::doc::{Node, Nodes, Shape};
use crate::finding::{ORDER, Verdict};
use crate::form::one_or_many;
use crate::rules::fact::{Order, Unmentioned, Updatable};
use crate::rules::{Facts, Topic};
use crate::scalar::{is_number, order_numbers};
use crate::sorting::Sorting;

/// Live elements whose cache misses are taken together.
const BATCH: usize = 128;

impl Walk<'_> {
    pub(super) fn list(&mut self, want: Node<'_>, have: Option<Node<'_>>, at: &At<'_>) -> Flow {
        let facts = at.facts();
        if let Some(marks) = &mut self.marks {
            marks.set_is_list(want);
        }
        let is_fixed = facts.updatable == Updatable::No && !self.is_creating;
        if is_fixed && self.mode != Mode::Trial && self.differs(|walk| walk.list(want, have, at)) {
            return self.change(want, have, at);
        }
        let live = have.map_or_else(|| Nodes::new(want.doc(), []), |have| elements(have, facts));
        if want.is_substituted() && want.spells("") && !want.is_container() && !live.is_empty() {
            let message = "a variable leaves this list empty; set it, or write [] to empty it";
            return Err(self.fail(message.into(), at));
        }
        self.elements(&elements(want, facts), &live, true, at)
    }

    /// Compares two sides. `removes` is what becomes of extra live elements if no rule says.
    pub(super) fn elements(
        &mut self,
        wanted: &Nodes<'_>,
        live: &Nodes<'_>,
        removes: bool,
        at: &At<'_>,
    ) -> Flow {
        let named = &NamedKeys::default();
        let sides = Sides { wanted, live, named };
        if at.place.forbids_a_member() && !live.is_empty() {
            return Err(
                self.fail("it is a list, so `remove` names its elements as [key]".into(), at)
            );
        }
        let is_among_numbers = at.place.names_a_key()
            && live.iter().chain(wanted.iter()).any(|it| is_number(it.text()));
        let (key, pairs) = self.pair(sides, at)?;
        let key = key.as_ref();
        let element =
            |node, side, position| Element { node, side, position, key, is_among_numbers };
        self.order(sides, key, &pairs, at)?;
        let changes = self.changes;
        let mut plain = PlainRecords::new(at.place, wanted.len(), self.explains())
            .filter(|_| self.marks.is_none());
        for (position, want) in wanted.iter().enumerate() {
            if position % BATCH == 0 && wanted.len() > BATCH {
                let batch = position..wanted.len().min(position + BATCH);
                live.warm(batch.filter_map(|wanted| pairs.partner(wanted)));
            }
            if let (Some(plain), Some(partner)) = (&mut plain, pairs.partner(position))
                && plain.are_same(want, live.at(partner))
            {
                continue;
            }
            let at = at.element(element(want, Side::Want, position), named, self.scalars);
            match pairs.partner(position) {
                Some(live) if let Some(key) = key.filter(|key| key.is_bare(want)) => {
                    self.bare(want, sides.live.at(live), key, &at)?;
                }
                Some(live) => self.value(want, Some(sides.live.at(live)), &at)?,
                None => self.added(want, &at)?,
            }
        }
        for position in pairs.unpaired_live() {
            let have = sides.live.at(position);
            let at = at.element(element(have, Side::Have, position), named, self.scalars);
            self.mark_have(have, Fate::Kept);
            self.unmentioned_element(have, removes, &at)?;
        }

        let is_plain_scalar = |it: Node<'_>| !it.is_container() && !it.is_null();
        let has_names = || key.is_some() || wanted.iter().chain(live.iter()).all(is_plain_scalar);
        // A comparator judges a list as a whole, so its elements may not be independent.
        let is_whole = order_counts(at.facts(), key) || at.facts().comparator.is_some();
        if self.is_undoing() && self.changes > changes && !is_whole && has_names() {
            let added = wanted.iter().enumerate().filter(|(at, _)| pairs.partner(*at).is_none());
            let paths = added.map(|(position, want)| {
                let at = at.element(element(want, Side::Want, position), named, self.scalars);
                self.removal_path(&at)
            });
            self.mark_divisible(paths.collect(), at);
        }
        Ok(())
    }

    /// An element that is only named keeps its live settings, but for those that a rule removes.
    fn bare(&mut self, want: Node<'_>, have: Node<'_>, key: &ListKey<'_>, at: &At<'_>) -> Flow {
        if let Some(marks) = &mut self.marks {
            marks.set_partner(want, Some(have));
            marks.set_outcome(want, Outcome::Live);
        }
        if !at.place.may_remove() {
            return Ok(());
        }
        let changes = self.changes;
        for (name, value) in have.members().filter(|(name, _)| !key.has_settled(name)) {
            let holders = Holders { want: None, have: Some(have) };
            self.unmentioned_member(name, value, false, holders, at)?;
        }
        if self.changes > changes {
            self.mark_have(have, Fate::Trimmed);
        }
        Ok(())
    }

    /// One finding stands for the whole element. The walk inside it is for the body's sake, and
    /// so that a comparator can refuse it.
    fn added(&mut self, want: Node<'_>, at: &At<'_>) -> Flow {
        if !at.facts().is_plain && self.settle_uncompared(want, None, at)? {
            return Ok(());
        }
        if !self.judge(Some(want), None, at)? {
            self.mark_want(want, Outcome::Omit);
            return Ok(());
        }
        if at.facts().unmentioned == Some(Unmentioned::Keep) {
            self.mark_addition(at);
        }
        let outer = (self.mode, self.is_creating);
        self.mode = Mode::Silent;
        self.is_creating = true;
        let flow = self.value(want, None, at);
        (self.mode, self.is_creating) = outer;
        flow
    }

    fn order(
        &mut self,
        sides: Sides<'_>,
        key: Option<&ListKey<'_>>,
        pairs: &Pairs,
        at: &At<'_>,
    ) -> Flow {
        let facts = at.facts();
        // An element that states its rank is placed by that, not by its position.
        let is_placed = |wanted: &usize| {
            facts.rank.as_ref().is_none_or(|rank| sides.wanted.at(*wanted).get(rank).is_none())
        };
        let is_in_order = |filter: &dyn Fn(&usize) -> bool| {
            (0..sides.wanted.len()).filter(filter).filter_map(|it| pairs.partner(it)).is_sorted()
        };
        if !order_counts(facts, key) {
            if self.explains() && !is_in_order(&|_| true) {
                let why = facts.why(if key.is_some() { Topic::Key } else { Topic::Order });
                self.record(at, Verdict::Same, (None, None), ORDER, why.map(|why| &**why));
            }
            return Ok(());
        }
        if is_in_order(&is_placed) {
            return Ok(());
        }
        self.stop_trial()?;
        let values = (
            Some(self.outline(sides.wanted, Side::Want, key, at)),
            Some(self.outline(sides.live, Side::Have, key, at)),
        );
        if at.place.element().facts().unmentioned == Some(Unmentioned::Keep) {
            let why = "The list is merged, and a merge cannot reorder it.";
            self.record(at, Verdict::NotUpdatable, values, ORDER, Some(why));
        } else {
            self.changes += 1;
            self.record(
                at,
                Verdict::Changed,
                values,
                ORDER,
                facts.why(Topic::Order).map(|it| &**it),
            );
        }
        Ok(())
    }

    /// A list by its keys, or by its values where it has no key.
    fn outline(
        &mut self,
        elements: &Nodes<'_>,
        side: Side,
        key: Option<&ListKey<'_>>,
        at: &At<'_>,
    ) -> Value {
        let show =
            |element: Node<'_>| match key.and_then(|it| it.label(element, side, self.scalars)) {
                Some(label) => label.into(),
                None => self.shown(element, side, at.place.element(), at.hint()),
            };
        elements.iter().map(show).collect()
    }
}

fn order_counts(facts: &Facts, key: Option<&ListKey<'_>>) -> bool {
    facts.rank.is_some()
        || facts.order == Some(Order::Ordered)
        || facts.order.is_none() && key.is_none()
}

/// The elements to compare: in order of rank if they have one, and once each in a set of scalars.
fn elements<'n>(list: Node<'n>, facts: &Facts) -> Nodes<'n> {
    if list.shape() == Shape::List && facts.order != Some(Order::Set) && facts.rank.is_none() {
        return Nodes::of_list(list);
    }
    let is_cleared = list.shape() != Shape::List && facts.is_unset(list);
    let mut seen = HashSet::default();
    let elements = one_or_many(list).filter(|it| {
        let may_repeat = facts.order == Some(Order::Set) && !it.is_container();
        !is_cleared && (!may_repeat || seen.insert((it.shape(), it.bytes())))
    });
    let Some(rank) = &facts.rank else { return Nodes::new(list.doc(), elements) };
    let mut elements: Vec<_> = elements.collect();
    let rank_of = |element: &Node<'n>| element.get(rank).map_or("", Node::text);
    if elements.iter().map(rank_of).all(is_number) {
        elements.order_by(|one, other| {
            order_numbers(rank_of(one), rank_of(other)).unwrap_or(std::cmp::Ordering::Equal)
        });
    }
    Nodes::new(list.doc(), elements)
}
