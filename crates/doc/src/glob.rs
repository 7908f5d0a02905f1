//! Wildcards in names, values and URIs.

use std::borrow::Cow;

use crate::bytes::same_bytes;
use crate::members::Names;

/// Text in which `*` stands for any run of characters, and `\*` for an asterisk.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Glob {
    /// What stands between the wildcards.
    pieces: Vec<String>,
}

impl Glob {
    /// Any text is a pattern.
    pub fn new(pattern: &str) -> Self {
        let mut pieces = vec![String::new()];
        for (index, between_escapes) in pattern.split("\\*").enumerate() {
            let mut parts = between_escapes.split('*');
            if let Some(last) = pieces.last_mut() {
                last.push_str(if index > 0 { "*" } else { "" });
                last.extend(parts.next());
            }
            pieces.extend(parts.map(str::to_owned));
        }
        Self { pieces }
    }

    /// Whether the whole of `text` fits.
    #[inline]
    pub fn matches(&self, text: &str) -> bool {
        let is = |piece: &str, part: &str| same_bytes(piece.as_bytes(), part.as_bytes());
        let [first, middle @ .., last] = &self.pieces[..] else { return is(&self.pieces[0], text) };
        let inside = text.split_at_checked(first.len()).and_then(|(start, rest)| {
            let (inside, end) = rest.split_at_checked(rest.len().checked_sub(last.len())?)?;
            (is(first, start) && is(last, end)).then_some(inside)
        });
        let after = |rest: &'_ str, piece: &str| {
            // `contains` needs no setting up, and mostly says no.
            rest.contains(piece).then(|| Some(rest.find(piece)? + piece.len()))?
        };
        inside.is_some_and(|inside| {
            middle.iter().try_fold(0, |at, piece| Some(at + after(&inside[at..], piece)?)).is_some()
        })
    }

    /// The byte that each text which fits ends in, unless that can be any.
    pub fn last_byte(&self) -> Option<u8> {
        self.pieces.last()?.bytes().last()
    }

    pub fn to_lowercase(&self) -> Self {
        Self { pieces: self.pieces.iter().map(|piece| piece.to_lowercase()).collect() }
    }

    /// How many characters are spelled out: the more, the more specific.
    pub fn literal_length(&self) -> usize {
        self.pieces.iter().map(String::len).sum()
    }
}

/// A URI path in which `*` stays within a segment and `**` is any number of segments.
/// Case does not count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UriGlob {
    /// `None` is `**`.
    segments: Vec<Option<Glob>>,
    specificity: (usize, usize),
}

impl UriGlob {
    pub fn new(pattern: &str) -> Self {
        let segment = |text: &Cow<'_, str>| (text != "**").then(|| Glob::new(text));
        let segments: Vec<_> = Self::split(pattern).iter().map(segment).collect();
        let fixed = segments.iter().flatten();
        let specificity = (fixed.clone().map(Glob::literal_length).sum(), fixed.count());
        Self { segments, specificity }
    }

    /// A URI in the form that `matches` takes.
    pub fn split(uri: &str) -> Vec<Cow<'_, str>> {
        /// Enough for most URIs.
        const USUAL_SEGMENTS: usize = 12;
        let path = uri.split_once('?').map_or(uri, |(path, _)| path);
        let mut segments = Vec::with_capacity(USUAL_SEGMENTS);
        for segment in path.split('/').filter(|segment| !segment.is_empty()) {
            segments.push(Names::Insensitive.fold(segment));
        }
        segments
    }

    pub fn matches(&self, uri: &[Cow<'_, str>]) -> bool {
        let (_, fixed_segments) = self.specificity;
        let has_fixed_length = fixed_segments == self.segments.len();
        if uri.len() < fixed_segments || has_fixed_length && uri.len() > fixed_segments {
            return false;
        }
        let (mut pattern_at, mut uri_at, mut retry) = (0, 0, None);
        while uri_at < uri.len() {
            match (self.segments.get(pattern_at), retry) {
                (Some(None), _) => {
                    pattern_at += 1;
                    retry = Some((pattern_at, uri_at + 1));
                }
                (Some(Some(glob)), _) if glob.matches(&uri[uri_at]) => {
                    pattern_at += 1;
                    uri_at += 1;
                }
                (_, Some(resume)) => {
                    (pattern_at, uri_at) = resume;
                    retry = Some((pattern_at, uri_at + 1));
                }
                (_, None) => return false,
            }
        }
        self.segments[pattern_at..].iter().all(Option::is_none)
    }

    /// A segment that each matching URI has. The last is the least common.
    pub fn last_fixed_segment(&self) -> Option<&str> {
        let fixed = self.segments.iter().flatten().rfind(|glob| glob.pieces.len() == 1)?;
        Some(&fixed.pieces[0])
    }

    /// Spelled-out characters first, then fixed segments.
    #[inline]
    pub fn specificity(&self) -> (usize, usize) {
        self.specificity
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_stands_for_any_run_of_characters() {
        for (pattern, text, matches) in [
            ("a*c", "abbc", true),
            ("a*c", "ac", true),
            ("ab*bc", "abc", false),
            ("*b*", "abc", true),
            ("*b*b*", "abc", false),
            ("abc", "abcd", false),
            (r"\*\**", "***", true),
            (r"\*\**", "a**", false),
        ] {
            assert_eq!(Glob::new(pattern).matches(text), matches, "{pattern} on {text}");
        }
    }

    #[test]
    fn only_a_double_star_crosses_segments() {
        for (pattern, uri, matches) in [
            ("/a/*", "/A/b?query=/c", true),
            ("/a/*", "/a/b/c", false),
            ("/a/**", "/a", true),
            ("**/b/*", "/b/x/b/y", true),
            ("**/b/*", "/b/x/c/y", false),
        ] {
            assert_eq!(UriGlob::new(pattern).matches(&UriGlob::split(uri)), matches, "{pattern}");
        }
    }
}
