//! Passing over the elements of a long list in which the walk could find nothing.
//!
//! The elements of one list are mostly laid out alike. So the rules are consulted for one pair,
//! and any pair of the same layout then only has its values compared.

use crate::bytes::same_bytes;
use crate::doc::{Node, Shape};
use crate::rules::fact::Unmentioned;
use crate::rules::{Facts, Place};
use crate::scalar::{Comparison, is_digits};

/// A shorter list is quicker to walk.
const FEWEST_ELEMENTS: usize = 16;
/// In names and values. Making a layout takes quadratic time.
const LARGEST_ELEMENT: usize = 256;
/// After this many pairs in a row that had to be walked, the rest are taken to be like them.
const MOST_MISSES: u32 = 16;

/// Knows a pair in which each wanted value is a scalar that is live as it is written, and no rule
/// would report any part.
pub(super) struct PlainRecords<'p> {
    element: Place<'p>,
    explains: bool,
    layout: Option<Layout<'p>>,
    misses: u32,
}

impl<'p> PlainRecords<'p> {
    /// `None` if every pair has to be walked.
    pub(super) fn new(list: Place<'p>, elements: usize, explains: bool) -> Option<Self> {
        (elements >= FEWEST_ELEMENTS && !list.names_a_key()).then(|| Self {
            element: list.element(),
            explains,
            layout: None,
            misses: 0,
        })
    }

    #[inline]
    pub(super) fn are_same(&mut self, want: Node<'p>, have: Node<'p>) -> bool {
        if self.misses == MOST_MISSES {
            return false;
        }
        if self.layout.as_ref().is_some_and(|layout| layout.is_met_by(want, have)) {
            self.misses = 0;
            return true;
        }
        self.misses += 1;
        // One miss is most likely a change, and more are another layout.
        if self.misses == 1 && self.layout.is_none() || self.misses.is_multiple_of(3) {
            self.layout = Layout::of(want, have, self.element, self.explains);
        }
        false
    }
}

struct Layout<'p> {
    want: Frame<'p>,
    have: Frame<'p>,
    /// Each wanted scalar, and its live namesake.
    scalars: Vec<[Spot; 2]>,
    /// Whether a number that is spelled as text has to be reported as the same.
    explains: bool,
}

/// One side of a layout, less the scalars that are compared.
struct Frame<'p> {
    element: Node<'p>,
    /// With the number of names and values inside. The element itself is the first.
    values: Vec<(Spot, usize)>,
    /// With how far into the element each is.
    names: Vec<(usize, &'p str)>,
}

/// How far into an element a value is, and its shape.
#[derive(Clone, Copy)]
struct Spot(usize, Shape);

impl<'p> Layout<'p> {
    /// `None` if the walk might find something in such a pair, even with its scalars alike.
    fn of(want: Node<'p>, have: Node<'p>, place: Place<'_>, explains: bool) -> Option<Self> {
        let frame = |element| Frame { element, values: Vec::new(), names: Vec::new() };
        let mut layout =
            Self { want: frame(want), have: frame(have), scalars: Vec::new(), explains };
        let is_small = want.descendants().max(have.descendants()) <= LARGEST_ELEMENT;
        (is_small && layout.add_objects(want, have, place)).then_some(layout)
    }

    fn add_objects(&mut self, want: Node<'p>, have: Node<'p>, place: Place<'_>) -> bool {
        let facts = place.facts();
        if [want.shape(), have.shape()] != [Shape::Object; 2]
            || facts.is_read_only(want)
            || !has_no_special_case(facts)
        {
            return false;
        }
        self.want.add_object(want);
        self.have.add_object(have);
        for (name, wanted) in want.members() {
            let mut namesakes = have.members().filter(|(other, _)| *other == name);
            let (Some((_, live)), None) = (namesakes.next(), namesakes.next()) else {
                return false;
            };
            let inner = place.member(name);
            let is_plain = if wanted.is_container() {
                inner.facts().read_from.is_none() && self.add_objects(wanted, live, inner)
            } else {
                self.add_scalars(wanted, live, inner.facts())
            };
            if !is_plain {
                return false;
            }
        }
        for (name, live) in have.members().filter(|(name, _)| want.get(name).is_none()) {
            if place.may_remove() && !is_passed_over(live, place.member(name).facts()) {
                return false;
            }
            self.have.values.push((self.have.spot(live), live.descendants()));
        }
        true
    }

    fn add_scalars(&mut self, want: Node<'p>, have: Node<'p>, facts: &Facts) -> bool {
        self.scalars.push([self.want.spot(want), self.have.spot(have)]);
        match (want.shape(), have.shape()) {
            (Shape::Null, _) => false,
            (wanted, live) if wanted == live => facts.is_plain,
            (Shape::Text, Shape::Number) | (Shape::Number, Shape::Text) => {
                !self.explains
                    && has_no_special_case(facts)
                    && facts.masks.is_none()
                    && facts.read_from.is_none()
                    && facts.comparisons.contains(&Comparison::NumberOrText)
            }
            _ => false,
        }
    }

    fn is_met_by(&self, want: Node<'_>, have: Node<'_>) -> bool {
        if !self.want.has_values(want) || !self.have.has_values(have) {
            return false;
        }
        for &[Spot(wanted_at, wanted_shape), Spot(live_at, live_shape)] in &self.scalars {
            let (wanted, live) = (inside(want, wanted_at), inside(have, live_at));
            let is_same = wanted.shape() == wanted_shape
                && live.shape() == live_shape
                && same_bytes(wanted.bytes(), live.bytes())
                && (wanted_shape == live_shape || is_digits(wanted.bytes()));
            if !is_same {
                return false;
            }
        }
        // With every value in its place, what stands between them is names.
        self.want.has_names(want) && self.have.has_names(have)
    }
}

impl<'p> Frame<'p> {
    fn spot(&self, value: Node<'_>) -> Spot {
        Spot(value.index() - self.element.index(), value.shape())
    }

    fn add_object(&mut self, object: Node<'p>) {
        self.values.push((self.spot(object), object.descendants()));
        for (name, _) in object.raw_members() {
            self.names.push((self.spot(name).0, name.text()));
        }
    }

    #[inline(always)]
    fn has_values(&self, element: Node<'_>) -> bool {
        for &(Spot(at, shape), descendants) in &self.values {
            let value = inside(element, at);
            if value.shape() != shape || value.descendants() != descendants {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn has_names(&self, element: Node<'_>) -> bool {
        for &(at, name) in &self.names {
            if !inside(element, at).spells(name) {
                return false;
            }
        }
        true
    }
}

#[inline(always)]
fn inside(element: Node<'_>, offset: usize) -> Node<'_> {
    Node::new(element.doc(), element.index() + offset)
}

/// Whether two values here that are not identical are compared in the usual way.
fn has_no_special_case(facts: &Facts) -> bool {
    facts.is_plain && !facts.is_write_only && facts.comparator.is_none()
}

/// Whether a member that only the live side has is never reported, even where a rule removes others.
fn is_passed_over(live: Node<'_>, facts: &Facts) -> bool {
    facts.is_read_only(live)
        && facts.read_from.is_none()
        && facts.unmentioned != Some(Unmentioned::Forbid)
}
