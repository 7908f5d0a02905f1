//! Pieces of secrets, as an error may echo them: cut short, or in another case.

use std::collections::HashSet;
use std::ops::Range;

/// How many bytes of a secret give it away. A long one, such as a connection string, has ordinary
/// words in it, so it takes more.
const PIECE: usize = 8;
const PIECE_OF_LONG: usize = 16;
const LONGEST_SHORT: usize = 40;
/// Only the ends of a longer secret are looked for, since that is what a cut leaves.
const LONGEST_WHOLE: usize = 512;
/// A run of letters alone that is shorter than this is more likely a word than an echo.
const SHORTEST_WORDLESS: usize = 12;

#[derive(Default)]
pub(super) struct Echoes(HashSet<Box<[u8]>>);

impl Echoes {
    pub(super) fn add(&mut self, secret: &str) {
        let secret = secret.trim().to_ascii_lowercase().into_bytes();
        let size = if secret.len() > LONGEST_SHORT { PIECE_OF_LONG } else { PIECE };
        let half = secret.len().min(LONGEST_WHOLE);
        for end in [&secret[..half], &secret[secret.len() - half..]] {
            self.0.extend(end.windows(size).map(Box::from));
        }
    }

    /// The runs of `text` that are made of pieces.
    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let folded = text.to_ascii_lowercase();
        let mut runs: Vec<Range<usize>> = Vec::new();
        for start in 0..folded.len() {
            let is_piece = |size: &usize| {
                folded.as_bytes().get(start..start + size).is_some_and(|it| self.0.contains(it))
            };
            let Some(size) = [PIECE_OF_LONG, PIECE].into_iter().find(is_piece) else { continue };
            match runs.last_mut() {
                Some(run) if start <= run.end => run.end = run.end.max(start + size),
                _ => runs.push(start..start + size),
            }
        }
        let whole_characters = |run: Range<usize>| {
            text.floor_char_boundary(run.start)..text.ceil_char_boundary(run.end)
        };
        let is_telling = |run: &Range<usize>| {
            run.len() >= SHORTEST_WORDLESS
                || !text[run.clone()].chars().all(|it| it.is_alphabetic() || it == ' ')
        };
        runs.into_iter().map(whole_characters).filter(is_telling).collect()
    }
}
