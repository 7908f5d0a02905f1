//! Which live element a changed one is, in a list that has no key.
//!
//! A wanted element gets the settings that it leaves out from its partner. So a doubtful match is
//! no match: the plan then shows one element removed and one added.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::RandomState;
use foldhash::{HashMap, HashSet};

use crate::doc::{Node, Nodes, Shape};
use crate::scalar::is_number;

/// A value that more elements than this hold says too little, and would make the work quadratic.
const MOST_HOLDERS: usize = 32;

/// One scalar of an element.
struct Feature {
    /// A hash of the names that lead to it.
    field: u64,
    /// A hash of those and its value.
    value: u64,
    /// Neither a number nor a flag, so it may be a name.
    is_word: bool,
}

/// The features of each element of a list.
struct Profiles {
    features: Vec<Feature>,
    /// Where each element's features start, and then where the last one's end.
    starts: Vec<usize>,
    /// Each feature's value with its element's position, sorted.
    holders: Vec<(u64, usize)>,
}

pub(super) struct Likeness {
    wanted: Profiles,
    live: Profiles,
}

impl Likeness {
    pub(super) fn new(wanted: &Nodes<'_>, live: &Nodes<'_>, hashes: &RandomState) -> Self {
        Self { wanted: Profiles::new(wanted, hashes), live: Profiles::new(live, hashes) }
    }

    /// The live element that shares more with this one than any other does, and the reverse.
    pub(super) fn counterpart(&self, wanted: usize) -> Option<usize> {
        let live = self.live.closest_to(self.wanted.of(wanted))?;
        let is_mutual = self.wanted.closest_to(self.live.of(live)) == Some(wanted);
        (is_mutual && !self.is_named_otherwise(wanted, live)).then_some(live)
    }

    /// Whether nothing could go from one element to another if these two were taken for the same.
    pub(super) fn is_harmless_pair(&self, wanted: usize, live: usize) -> bool {
        let wanted = self.wanted.of(wanted);
        let fields: HashSet<_> = wanted.iter().map(|it| it.field).collect();
        let values: HashSet<_> = wanted.iter().map(|it| it.value).collect();
        let (mut passes_on, mut is_contradicted) = (false, false);
        for feature in self.live.of(live) {
            if !self.live.is_held_by_all(feature) && !values.contains(&feature.value) {
                let is_mentioned = fields.contains(&feature.field);
                is_contradicted |= is_mentioned;
                passes_on |= !is_mentioned;
            }
        }
        !(passes_on && is_contradicted)
    }

    /// Two hosts can have one port. Where a word differs, only a word can say that they are one.
    fn is_named_otherwise(&self, wanted: usize, live: usize) -> bool {
        let live = self.live.of(live);
        let fields: HashSet<_> = live.iter().map(|it| it.field).collect();
        let values: HashSet<_> = live.iter().map(|it| it.value).collect();
        let (mut shares_a_word, mut differs_in_a_word) = (false, false);
        for feature in self.wanted.of(wanted).iter().filter(|it| it.is_word) {
            if values.contains(&feature.value) {
                shares_a_word |= self.live.len() == 1 || !self.live.is_held_by_all(feature);
            } else {
                differs_in_a_word |= fields.contains(&feature.field);
            }
        }
        differs_in_a_word && !shares_a_word
    }
}

impl Profiles {
    fn new(elements: &Nodes<'_>, hashes: &RandomState) -> Self {
        let mut profiles = Self { features: Vec::new(), starts: vec![0], holders: Vec::new() };
        let mut features = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            if element.shape() == Shape::Object {
                collect(element, 0, hashes, &mut features);
            }
            features.sort_unstable_by_key(|it| it.value);
            features.dedup_by_key(|it| it.value);
            profiles.holders.extend(features.iter().map(|feature| (feature.value, position)));
            profiles.features.append(&mut features);
            profiles.starts.push(profiles.features.len());
        }
        profiles.holders.sort_unstable_by_key(|(value, _)| *value);
        profiles
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn of(&self, position: usize) -> &[Feature] {
        &self.features[self.starts[position]..self.starts[position + 1]]
    }

    fn holders_of(&self, feature: &Feature) -> &[(u64, usize)] {
        let later = &self.holders[self.holders.partition_point(|it| it.0 < feature.value)..];
        &later[..later.partition_point(|it| it.0 == feature.value)]
    }

    fn is_held_by_all(&self, feature: &Feature) -> bool {
        self.holders_of(feature).len() == self.len()
    }

    /// The one element that has most of these features. A tie has no answer.
    fn closest_to(&self, features: &[Feature]) -> Option<usize> {
        let mut shared = HashMap::<usize, usize>::default();
        for feature in features {
            let holders = self.holders_of(feature);
            if holders.len() <= MOST_HOLDERS {
                for (_, holder) in holders {
                    *shared.entry(*holder).or_default() += 1;
                }
            }
        }
        let most = *shared.values().max()?;
        shared.retain(|_, count| *count == most);
        if shared.len() == 1 { shared.into_keys().next() } else { None }
    }
}

fn collect(node: Node<'_>, field: u64, hashes: &RandomState, features: &mut Vec<Feature>) {
    match node.shape() {
        Shape::Null => {}
        Shape::Object => {
            for (name, value) in node.members() {
                let field = hashes.hash_one((field, lower_case(name)));
                collect(value, field, hashes, features);
            }
        }
        Shape::List => node.elements().for_each(|it| collect(it, field, hashes, features)),
        shape => {
            // Services change the case of what they are sent.
            let text = lower_case(node.text());
            let is_word = shape == Shape::Text && !is_number(&text);
            features.push(Feature { field, value: hashes.hash_one((field, text)), is_word });
        }
    }
}

fn lower_case(text: &str) -> Cow<'_, str> {
    match text.bytes().any(|it| it.is_ascii_uppercase()) {
        true => text.to_ascii_lowercase().into(),
        false => text.into(),
    }
}
