//! Booleans, as each field of the device spells them.

use serde_json::{Map, Value};
use trueup_sdk::catalogue::Shape;

use crate::catalog::Place;
use crate::element::{flag, is_on};

/// A word for true, and one for false. The first is the commonest.
const WORDS: [[&str; 2]; 5] = [
    ["enabled", "disabled"],
    ["yes", "no"],
    ["true", "false"],
    ["on", "off"],
    ["enable", "disable"],
];

/// Whether a live value is one of those words.
pub(super) fn is_word(live: &Value) -> bool {
    WORDS.as_flattened().iter().any(|word| live == word)
}

/// What to send for a boolean: the word that the live value uses, or else the field's known one.
pub(super) fn spell(place: Place, field: &str, is_true: bool, live: &Value) -> Value {
    let known = place.fact(field, |it| it.words.as_ref()).map(|[yes, no]| [&**yes, &**no]);
    let in_use = known.iter().chain(&WORDS).find(|words| words.iter().any(|word| live == word));
    let words = in_use.copied().or(known);
    if live.is_boolean() || words.is_none() && place.shape(field) == Some(Shape::Flag) {
        return is_true.into();
    }
    let [yes, no] = words.unwrap_or(WORDS[0]);
    if is_true { yes } else { no }.into()
}

/// Of flags that come in pairs, leaves the true half.
pub(super) fn settle_pairs(place: Place, fields: &mut Map<String, Value>, live: &Value) {
    let is_flag = |field: &str| place.shape(field) == Some(Shape::Flag);
    let mut pairs = Vec::new();
    for one in fields.keys().filter(|field| is_flag(field)) {
        if let [other] = place.excludes(one)
            && is_flag(other)
            && !pairs.iter().any(|(known, _): &(String, _)| known == other)
        {
            pairs.push((one.clone(), other));
        }
    }
    for (one, other) in pairs {
        let is_a_word = |half: &str| {
            live[half].is_string() || place.fact(half, |it| it.words.as_ref()).is_some()
        };
        if is_a_word(&one) || is_a_word(other) {
            continue;
        }
        let is_one = match [&one, other].map(|half| fields.get(half).and_then(flag)) {
            [None, None] => continue,
            // One of the two was only carried over from the live element.
            [Some(first), Some(second)] if first == second => !is_on(&live[&one]),
            [Some(is_one), _] => is_one,
            [None, Some(is_other)] => !is_other,
        };
        let (kept, dropped) = if is_one { (&one, other) } else { (other, &one) };
        fields.shift_remove(dropped);
        fields.insert(kept.clone(), true.into());
    }
}
