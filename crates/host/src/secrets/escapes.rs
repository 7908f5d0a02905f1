//! Undoing the escapes in which a secret may come back, while keeping track of where it stood.

use std::ops::Range;

/// One way to escape text.
#[derive(Clone, Copy)]
pub(super) struct Escaping {
    lead: char,
    /// Given what follows the lead: the character that is meant, and how many bytes spell it.
    read: fn(&str) -> Option<(char, usize)>,
}

pub(super) const ESCAPINGS: [Escaping; 3] = [
    Escaping { lead: '\\', read: backslash },
    Escaping { lead: '%', read: percent },
    Escaping { lead: '&', read: entity },
];

pub(super) struct Unescaped {
    pub text: String,
    /// Where each escape ends: in `text`, and in the original.
    ends: Vec<(usize, usize)>,
}

impl Escaping {
    /// `None` if the text has no such escape.
    pub(super) fn undo(self, original: &str) -> Option<Unescaped> {
        let (mut text, mut ends, mut copied) = (String::new(), Vec::new(), 0);
        for (at, _) in original.match_indices(self.lead) {
            let escape = (at >= copied).then(|| (self.read)(&original[at + 1..])).flatten();
            if let Some((character, length)) = escape {
                text += &original[copied..at];
                text.push(character);
                copied = at + 1 + length;
                ends.push((text.len(), copied));
            }
        }
        (copied > 0).then(|| Unescaped { text: text + &original[copied..], ends })
    }
}

impl Unescaped {
    pub(super) fn in_original(&self, span: Range<usize>) -> Range<usize> {
        let original = |at: usize| {
            let before = &self.ends[..self.ends.partition_point(|(end, _)| *end <= at)];
            before.last().map_or(at, |(end, original)| original + at - end)
        };
        original(span.start)..original(span.end)
    }
}

/// As JSON, Python, Rust and Tcl write them.
fn backslash(rest: &str) -> Option<(char, usize)> {
    let first = rest.chars().next()?;
    let numbered = match first {
        'u' if rest.starts_with("u{") => {
            until(&rest[2..], '}').and_then(|it| Some((number(it, 16)?, it.len() + 3)))
        }
        'u' => utf16(rest),
        'x' => rest.get(1..3).and_then(|digits| Some((number(digits, 16)?, 3))),
        _ => None,
    };
    let named = [('n', '\n'), ('r', '\r'), ('t', '\t'), ('b', '\u{8}'), ('f', '\u{C}')];
    let named = named.into_iter().find(|(name, _)| *name == first);
    numbered.or(Some((named.map_or(first, |(_, it)| it), first.len_utf8())))
}

fn utf16(rest: &str) -> Option<(char, usize)> {
    let unit = |lead: &str, at: usize| {
        u16::from_str_radix(rest.get(at..)?.strip_prefix(lead)?.get(..4)?, 16).ok()
    };
    let character = char::decode_utf16([unit("u", 0)?].into_iter().chain(unit("\\u", 5))).next()?;
    character.ok().map(|it| (it, 6 * it.len_utf16() - 1))
}

fn percent(rest: &str) -> Option<(char, usize)> {
    let first = u8::from_str_radix(rest.get(..2)?, 16).ok()?;
    let length = 3 * (first.leading_ones() as usize).max(1) - 1;
    let spelled = format!("%{}", rest.get(..length)?);
    let decoded = percent_encoding::percent_decode_str(&spelled).decode_utf8().ok()?;
    decoded.parse().ok().map(|character| (character, length))
}

/// As HTML and XML write them.
fn entity(rest: &str) -> Option<(char, usize)> {
    let name = until(rest, ';')?;
    let character = match name.split_at_checked(1)? {
        ("#", digits) => match digits.strip_prefix(['x', 'X']) {
            Some(digits) => number(digits, 16)?,
            None => number(digits, 10)?,
        },
        _ => {
            let named = [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\'')];
            named.into_iter().find(|(known, _)| *known == name)?.1
        }
    };
    Some((character, name.len() + 1))
}

/// What comes before `end`, if that is near.
fn until(text: &str, end: char) -> Option<&str> {
    const LONGEST: usize = 10;
    text.char_indices().take(LONGEST).find(|(_, it)| *it == end).map(|(at, _)| &text[..at])
}

fn number(digits: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}
