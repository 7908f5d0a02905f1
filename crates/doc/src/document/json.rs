//! JSON to slots.
//!
//! serde_json cannot report a number's spelling without a feature that changes how every other
//! crate in a program deserialises, so this parser is our own. A property test holds it to
//! serde_json's verdict.

use super::encoding::position_after;
use super::{Doc, MAX_DEPTH, Node, Shape, Slot};
use crate::Problem;

/// A failure hands the source back, so that its cause can be looked for.
pub(super) fn parse(name: &str, source: String) -> Result<Doc, (Problem, String)> {
    let mut doc = Doc::named(name);
    // Pages that are never written cost nothing, and a guess this high is rarely outgrown.
    doc.slots.packed.reserve(source.len() / 6 + 1);
    let mut parser = Parser { source: &source, doc, decoded: String::new() };
    let parsed = parser.value(0, 0).map(|end| parser.skip_space(end));
    let Parser { mut doc, decoded, .. } = parser;
    let (offset, expected) = match parsed {
        Ok(end) if end == source.len() => {
            // The guess may have been backed by a huge page. A small document is soon dropped.
            if end > 1 << 20 {
                doc.slots.packed.shrink_to_fit();
            }
            doc.source_length = end;
            doc.text = source;
            doc.text.reserve_exact(decoded.len());
            doc.text.push_str(&decoded);
            return Ok(doc);
        }
        Ok(end) => (end, "the end of the document"),
        Err(failure) => failure,
    };
    let found = if offset >= source.len() { ", but the document ends" } else { "" };
    let position = position_after(&source.as_bytes()[..offset.min(source.len())]);
    let problem = Problem::new(format!("invalid JSON: expected {expected}{found}"));
    Err((problem.at(name, Some(position)), source))
}

impl<'a> Node<'a> {
    /// Each element just as it is written. `None` unless this is a list of objects that was read from JSON.
    #[doc(hidden)]
    pub fn written_objects(self) -> Option<Vec<&'a str>> {
        let doc = self.doc();
        if self.shape() != Shape::List || doc.source_length == 0 {
            return None;
        }
        let mut starts = Vec::new();
        for element in self.elements() {
            let slot =
                Some(doc.slots.get(element.index())).filter(|it| it.shape == Shape::Object)?;
            starts.push(slot.start as usize);
        }
        let mut objects = Vec::new();
        for pair in starts.windows(2) {
            objects.push(doc.text[pair[0]..pair[1]].trim_end_matches(|it| it != '}'));
        }
        // A slot does not say where its value ends, so the last one is read again.
        if let Some(start) = starts.last() {
            let source = &doc.text[*start..];
            let end =
                Parser { source, doc: Doc::named(""), decoded: String::new() }.value(0, 0).ok()?;
            objects.push(&source[..end]);
        }
        Some(objects)
    }
}

/// The offset after what was read, or an offset and what should have stood there.
type Parsed = Result<usize, (usize, &'static str)>;

struct Parser<'a> {
    source: &'a str,
    doc: Doc,
    /// The strings that had escapes. They will follow the source.
    decoded: String,
}

impl Parser<'_> {
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.source.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn skip_space(&self, mut at: usize) -> usize {
        while matches!(self.byte(at), b' ' | b'\n' | b'\r' | b'\t') {
            at += 1;
        }
        at
    }

    /// The offset after `byte`, if that comes next. Replies have no space, so that is tried first.
    #[inline(always)]
    fn after(&self, byte: u8, at: usize) -> Option<usize> {
        let is_at = |at: usize| (self.source.as_bytes().get(at) == Some(&byte)).then_some(at + 1);
        is_at(at).or_else(|| is_at(self.skip_space(at)))
    }

    #[cold]
    fn expected(&self, what: &'static str, at: usize) -> (usize, &'static str) {
        (self.skip_space(at), what)
    }

    #[inline(always)]
    fn value(&mut self, at: usize, depth: usize) -> Parsed {
        if let Some(start) = self.after(b'"', at) {
            return self.string(start);
        }
        let at = self.skip_space(at);
        match self.byte(at) {
            b'{' | b'[' if depth >= MAX_DEPTH => Err((at, "at most 128 levels of nesting")),
            b'{' => self.object(at, depth + 1),
            b'[' => self.list(at, depth + 1),
            b't' => self.word(at, "true", Shape::Boolean),
            b'f' => self.word(at, "false", Shape::Boolean),
            b'n' => self.word(at, "null", Shape::Null),
            _ => {
                let rest = self.source.as_bytes().get(at..).unwrap_or_default();
                let length = number_length(rest).ok_or((at, "a value"))?;
                self.doc.slots.push(Slot::new(Shape::Number, at, length));
                Ok(at + length)
            }
        }
    }

    fn object(&mut self, start: usize, depth: usize) -> Parsed {
        let slot = self.doc.open(Shape::Object, start);
        let mut at = start + 1;
        if let Some(end) = self.after(b'}', at) {
            return Ok(end);
        }
        loop {
            at =
                self.after(b'"', at).ok_or_else(|| self.expected("a name in double quotes", at))?;
            at = self.string(at)?;
            at = self.after(b':', at).ok_or_else(|| self.expected("`:`", at))?;
            at = self.value(at, depth)?;
            let Some(next) = self.after(b',', at) else { break };
            at = next;
        }
        self.doc.close(slot);
        self.after(b'}', at).ok_or_else(|| self.expected("`,` or `}`", at))
    }

    fn list(&mut self, start: usize, depth: usize) -> Parsed {
        let slot = self.doc.open(Shape::List, start);
        let mut at = start + 1;
        if let Some(end) = self.after(b']', at) {
            return Ok(end);
        }
        loop {
            at = self.value(at, depth)?;
            let Some(next) = self.after(b',', at) else { break };
            at = next;
        }
        self.doc.close(slot);
        self.after(b']', at).ok_or_else(|| self.expected("`,` or `]`", at))
    }

    fn word(&mut self, at: usize, word: &str, shape: Shape) -> Parsed {
        if !self.source.as_bytes()[at..].starts_with(word.as_bytes()) {
            return Err((at, "a value"));
        }
        self.doc.slots.push(Slot::new(shape, at, word.len()));
        Ok(at + word.len())
    }

    #[inline(always)]
    fn string(&mut self, start: usize) -> Parsed {
        let end = plain_text_end(self.source.as_bytes(), start);
        if self.source.as_bytes().get(end) != Some(&b'"') {
            return self.escaped_string(start);
        }
        self.doc.slots.push(Slot::new(Shape::Text, start, end - start));
        Ok(end + 1)
    }

    #[cold]
    fn escaped_string(&mut self, start: usize) -> Parsed {
        let (mut first, mut is_plain) = (self.decoded.len(), true);
        let (mut copied, mut end) = (start, plain_text_end(self.source.as_bytes(), start));
        while self.byte(end) == b'\\' {
            // Most escapes, as in an ETag, stand for the character that follows.
            is_plain &= matches!(self.byte(end + 1), b'"' | b'\\' | b'/');
            if is_plain {
                self.decoded.push_str(&self.source[copied..end]);
                copied = end + 1;
            }
            end = plain_text_end(self.source.as_bytes(), end + 2);
        }
        if self.byte(end) != b'"' {
            return Err((end, "a closing `\"`"));
        }
        if is_plain {
            self.decoded.push_str(&self.source[copied..end]);
        } else {
            let text: String = serde_json::from_str(&self.source[start - 1..=end])
                .map_err(|_| (start, "valid escapes in this string"))?;
            self.decoded.replace_range(first.., &text);
        }
        let length = self.decoded.len() - first;
        // Each child of an Azure resource repeats its parent's ETag.
        let (earlier, text) = self.decoded.split_at(first);
        if earlier.ends_with(text) {
            self.decoded.truncate(first);
            first -= length;
        }
        self.doc.slots.push(Slot::new(Shape::Text, self.source.len() + first, length));
        Ok(end + 1)
    }
}

/// The offset of the first quote, backslash or control character, found many bytes at a time.
#[inline(always)]
fn plain_text_end(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    #[cfg(target_arch = "x86_64")]
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        match stops_in(chunk) {
            0 => at += chunk.len(),
            stops => return at + stops.trailing_zeros() as usize,
        }
    }
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*chunk);
        let stops = (equal(word, b'"') | equal(word, b'\\') | below(word, b' ')) & (ONES << 7);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while bytes.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')) {
        at += 1;
    }
    at
}

/// A bit for each quote, backslash and control character.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[allow(unsafe_code, reason = "every benchmark spends much of its time here")]
fn stops_in(chunk: &[u8; 16]) -> i32 {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 has SSE2, and the load takes the chunk's 16 bytes at any alignment.
    unsafe {
        let bytes = _mm_loadu_si128(chunk.as_ptr().cast());
        let quotes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b'"' as i8));
        let backslashes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b'\\' as i8));
        let controls = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1F)));
        _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(quotes, backslashes), controls))
    }
}

/// The length of the JSON number that `bytes` starts with.
#[inline(always)]
pub(super) fn number_length(bytes: &[u8]) -> Option<usize> {
    let digits = |from: usize| {
        let mut end = from;
        while bytes.get(end).is_some_and(u8::is_ascii_digit) {
            end += 1;
        }
        (end > from).then_some(end)
    };
    let mut at = usize::from(bytes.first() == Some(&b'-'));
    at = if bytes.get(at) == Some(&b'0') { at + 1 } else { digits(at)? };
    if bytes.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    if matches!(bytes.get(at), Some(b'e' | b'E')) {
        at = digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_objects_of_a_list_are_given_as_they_are_written() {
        let objects = [r#"{ "a": "}\"" }"#, "{}", r#"{"b":[{"c":1.10}],"d":"\u00e9"}"#];
        let json = format!(r#"{{"list": [ {} ] , "after": {{}}}}"#, objects.join(" ,\n"));
        let doc = Doc::from_json("", json).unwrap();
        assert_eq!(doc.root().get("list").unwrap().written_objects().unwrap(), objects);

        let of = |doc: Doc| doc.root().written_objects().map(|it| it.len());
        assert_eq!(of(Doc::from_json("", "[]").unwrap()), Some(0));
        assert_eq!(of(Doc::from_json("", "[{}, 1]").unwrap()), None);
        assert_eq!(of(Doc::from(&serde_json::json!([{}]))), None);
    }
}
