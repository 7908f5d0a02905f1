//! A set of secrets, and where they stand in a text.

use std::collections::BTreeSet;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::{HashMap, HashSet};
use trueup_doc::sorting::Sorting;
use trueup_engine::HIDDEN;

use super::escapes::ESCAPINGS;

/// A secret shorter than this is hidden only where it stands as a word: inside other words it is
/// chance, and hiding it there would give it away.
const SHORTEST_INSIDE_WORDS: usize = 6;
/// An error may quote, as JSON, a JSON body that holds a URL-encoded form: three layers.
const MOST_ESCAPINGS: usize = 3;
/// How much of a long spelling is looked up before all of it is.
const HEAD: usize = 16;
const OPENINGS: usize = u64::BITS as usize;

/// Each secret in each of its spellings. Looking costs the same however many there are.
#[derive(Default)]
pub(super) struct Known {
    spellings: HashSet<String>,
    /// For each first byte, the lengths of the spellings that start with it.
    lengths: HashMap<u8, BTreeSet<usize>>,
    /// For each first byte a word, with a bit for each second byte, both modulo `OPENINGS`. Most of
    /// a text is passed over by this alone.
    openings: Vec<u64>,
    heads: HashSet<[u8; HEAD]>,
}

impl Known {
    pub(super) fn add(&mut self, secret: &str) {
        // A page's title loses its line breaks, and a form writes a space as `+`.
        let on_one_line = secret.split_whitespace().collect::<Vec<_>>().join(" ");
        if on_one_line.is_empty() || on_one_line == HIDDEN {
            return;
        }
        let plain = [secret.into(), secret.trim().into(), secret.replace(' ', "+"), on_one_line];
        self.openings.resize(OPENINGS, 0);
        for spelling in plain.into_iter().chain(in_base64(secret.trim())) {
            let first = spelling.as_bytes()[0];
            self.openings[usize::from(first) % OPENINGS] |= second_byte(&spelling, 0);
            self.lengths.entry(first).or_default().insert(spelling.len());
            self.heads.extend(spelling.as_bytes().first_chunk::<HEAD>());
            self.spellings.insert(spelling);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    pub(super) fn hide(&self, text: &mut String) {
        if !self.is_empty() {
            hide_spans(text, self.find(text, MOST_ESCAPINGS));
        }
    }

    /// Escapings are undone one at a time, since a secret may itself look like an escape.
    fn find(&self, text: &str, escapings: usize) -> Vec<Range<usize>> {
        let mut spans = Vec::new();
        for (at, byte) in text.bytes().enumerate() {
            if self.openings[usize::from(byte) % OPENINGS] & second_byte(text, at) != 0 {
                spans.extend(self.end_at(text, at).map(|end| at..end));
            }
        }
        for plainer in ESCAPINGS.iter().filter(|_| escapings > 0).filter_map(|it| it.undo(text)) {
            let found = self.find(&plainer.text, escapings - 1);
            spans.extend(found.into_iter().map(|span| plainer.in_original(span)));
        }
        spans
    }

    fn end_at(&self, text: &str, at: usize) -> Option<usize> {
        let lengths = self.lengths.get(&text.as_bytes()[at])?;
        let head = text.as_bytes()[at..].first_chunk::<HEAD>();
        let limit =
            if head.is_some_and(|head| self.heads.contains(head)) { usize::MAX } else { HEAD };
        lengths.range(..limit).rev().map(|length| at + length).find(|&end| {
            let is_in_a_word = || {
                text[..at].ends_with(char::is_alphanumeric)
                    || text[end..].starts_with(char::is_alphanumeric)
            };
            text.get(at..end).is_some_and(|it| self.spellings.contains(it))
                && (end - at >= SHORTEST_INSIDE_WORDS || !is_in_a_word())
        })
    }
}

/// The bit of the byte after the one `at`. Where there is none, any could follow.
fn second_byte(text: &str, at: usize) -> u64 {
    text.as_bytes().get(at + 1).map_or(u64::MAX, |byte| 1 << (usize::from(*byte) % OPENINGS))
}

/// By itself, and inside longer text, where it starts at one of three offsets. In both alphabets.
fn in_base64(secret: &str) -> Vec<String> {
    if secret.len() < SHORTEST_INSIDE_WORDS {
        return Vec::new();
    }
    let inside = [0, 1, 2].map(|offset| {
        let encoded = BASE64_STANDARD.encode(" ".repeat(offset) + secret);
        encoded[(8 * offset).div_ceil(6)..8 * (offset + secret.len()) / 6].to_owned()
    });
    let standard = inside.into_iter().chain([BASE64_STANDARD.encode(secret)]);
    standard.flat_map(|it| [it.replace('+', "-").replace('/', "_"), it]).collect()
}

pub(super) fn hide_spans(text: &mut String, mut spans: Vec<Range<usize>>) {
    if spans.is_empty() {
        return;
    }
    // The placeholder is taken whole, so that it survives a secret that is part of it.
    spans.extend(text.match_indices(HIDDEN).map(|(at, _)| at..at + HIDDEN.len()));
    spans.order_by_key(|span| span.start);
    let (mut result, mut copied) = (String::new(), 0);
    for Range { start, end } in spans {
        // Secrets that overlap are hidden as one.
        if let Some(before) = text.get(copied..start) {
            result += before;
            result += HIDDEN;
        }
        copied = copied.max(end);
    }
    *text = result + &text[copied..];
}
