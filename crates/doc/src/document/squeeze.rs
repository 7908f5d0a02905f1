//! Dropping what only the source of a large document needed: punctuation, space and repeated names.

use super::{Doc, Slot};

/// A smaller document is not worth the time.
const FEWEST_BYTES: usize = 1 << 20;
/// With more text than this for each name and value, too little of it would go.
const MOST_BYTES_PER_SLOT: usize = 14;
/// A text that is shorter than this is looked for among the recent ones.
const WORD: usize = size_of::<u128>();
const RECENT_BITS: u32 = 10;

impl Doc {
    /// Takes less room, if it is large JSON of short values. Its problems then have no line.
    #[doc(hidden)]
    #[must_use]
    pub fn squeezed(mut self) -> Self {
        let is_worth_it = FEWEST_BYTES..=self.slots.len() * MOST_BYTES_PER_SLOT;
        if is_worth_it.contains(&self.source_length) && self.replaced.is_empty() {
            self.squeeze();
        }
        self
    }

    /// Moves each text towards the start. None is longer than it was in the source, so what is
    /// written never overtakes what is still to be read.
    fn squeeze(&mut self) {
        let mut text = std::mem::take(&mut self.text).into_bytes();
        let mut recent = vec![(u128::MAX, 0); 1 << RECENT_BITS];
        let mut end = 0;
        for index in 0..self.slots.len() {
            let (slot, mut start) = (self.slots.get(index), end);
            if !slot.is_container() {
                if let Some(word) = word_of(slot, &text) {
                    let known = &mut recent[place_of(word)];
                    if known.0 != word {
                        *known = (word, end);
                    }
                    start = known.1;
                    if start < end {
                        self.slots.move_back(index, start);
                        continue;
                    }
                }
                text.copy_within(slot.range(), end);
                end += slot.length as usize;
            }
            self.slots.move_back(index, start);
        }
        text.truncate(end);
        text.shrink_to_fit();
        self.text = String::from_utf8(text).expect("only whole texts were moved");
        self.source_length = 0;
    }
}

/// A short text and its length as one number.
#[inline]
fn word_of(slot: Slot, text: &[u8]) -> Option<u128> {
    let bytes = text[slot.start as usize..].first_chunk::<WORD>()?;
    let unused =
        (WORD as u32).checked_sub(slot.length).filter(|it| (1..WORD as u32).contains(it))?;
    Some(u128::from_le_bytes(*bytes) << (8 * unused) | u128::from(slot.length))
}

#[inline]
fn place_of(word: u128) -> usize {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let (high, low) = ((word >> u64::BITS) as u64, word as u64);
    ((high.swap_bytes() ^ low.rotate_right(24)).wrapping_mul(ODD) >> (u64::BITS - RECENT_BITS))
        as usize
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    /// Texts that repeat, start alike, need escapes, and lie on either side of each limit of length.
    fn values() -> impl Strategy<Value = Value> {
        let text = || prop_oneof!["[ab\\x00\"é]{0,3}", "a{13,17}b?", "\"?a{253,256}"];
        let scalar = prop_oneof![
            text().prop_map(Value::from),
            (0..20).prop_map(Value::from),
            any::<Option<bool>>().prop_map(Value::from),
        ];
        scalar.prop_recursive(3, 400, 20, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..20).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..20).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn every_value_stays_as_it_was(value in values()) {
            for source in [format!("{value}"), format!("{value:#}")] {
                let mut doc = Doc::from_json("", source).unwrap();
                doc.squeeze();
                prop_assert_eq!(&doc.root().to_value(), &value);
            }
        }
    }

    #[test]
    fn only_a_large_document_gives_up_its_lines() {
        let of = |elements| {
            let records =
                Value::from_iter((0..elements).map(|n| json!({"name": n, "data": "blue"})));
            let doc = Doc::from_json("", records.to_string()).unwrap().squeezed();
            assert_eq!(doc.root().to_value(), records);
            (doc.root().problem("").position, doc.text.len() < 6 * elements)
        };
        assert_eq!(of(100), (Some((1, 1)), false));
        assert_eq!(of(50_000), (None, true));
    }
}
