//! Pairing what is left of a list that has no key, once equal elements have been paired.

use std::cell::LazyCell;

use super::Walk;
use super::join::Pairs;
use super::likeness::Likeness;
use super::pairing::Sides;
use super::trail::{At, Element};
use super::unmentioned::{Extra, extra_element};
use crate::custom::Side;
use crate::doc::Shape;

/// Repairing a set tries every pair, so it runs only on this few.
const MOST_LEFTOVERS: usize = 32;

impl Walk<'_> {
    /// In a set, a wanted element may have taken the only live one that another fits. Likewise a
    /// scalar that repeats another in meaning shares its partner.
    pub(super) fn repair_set(&mut self, sides: Sides<'_>, pairs: &mut Pairs, at: &At<'_>) {
        if sides.wanted.len().max(sides.live.len()) > MOST_LEFTOVERS {
            return;
        }
        for wanted in pairs.unpaired_wanted().collect::<Vec<_>>() {
            for other in 0..sides.wanted.len() {
                let Some(taken) =
                    pairs.partner(other).filter(|it| self.are_equal(sides, wanted, *it, at))
                else {
                    continue;
                };
                let free =
                    pairs.unpaired_live().find(|free| self.are_equal(sides, other, *free, at));
                if free.is_some() || !sides.wanted.at(wanted).is_container() {
                    if let Some(free) = free {
                        pairs.pair(other, free);
                    }
                    pairs.pair(wanted, taken);
                    break;
                }
            }
        }
    }

    /// In an ordered list, a changed object stands for the live one that it has most in common
    /// with. Failing that, position decides: for objects, only if the list keeps its length and
    /// no setting could go from one element to another.
    pub(super) fn pair_changed(&mut self, sides: Sides<'_>, pairs: &mut Pairs, at: &At<'_>) {
        let mut is_candidate = vec![false; sides.live.len()];
        for position in pairs.unpaired_live() {
            let node = sides.live.at(position);
            let element = at.element(
                Element::new(node, Side::Have, position, None),
                sides.named,
                self.scalars,
            );
            is_candidate[position] = extra_element(node, at.facts()) == Extra::Configured
                && self.is_visible(node, &element);
        }
        let is_object = |wanted: &usize| sides.wanted.at(*wanted).shape() == Shape::Object;
        let objects: Vec<_> = pairs.unpaired_wanted().filter(is_object).collect();
        let likeness = LazyCell::new(|| Likeness::new(sides.wanted, sides.live, &self.hashes));
        for wanted in objects {
            if let Some(live) = likeness.counterpart(wanted).filter(|it| is_candidate[*it]) {
                pairs.pair(wanted, live);
            }
        }

        let keeps_length = pairs.unpaired_wanted().count()
            == pairs.unpaired_live().filter(|it| is_candidate[*it]).count();
        let mut next = 0;
        for wanted in 0..sides.wanted.len() {
            if let Some(live) = pairs.partner(wanted) {
                next = live + 1;
                continue;
            }
            let is_free = |live: usize| live < sides.live.len() && !pairs.is_taken(live);
            while is_free(next) && !is_candidate[next] {
                next += 1;
            }
            if !is_free(next) || is_object(&wanted) && !keeps_length {
                continue;
            }
            if !is_object(&wanted) || likeness.is_harmless_pair(wanted, next) {
                pairs.pair(wanted, next);
            }
            next += 1;
        }
    }
}
