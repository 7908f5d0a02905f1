//! The words, braces and line ends of tmsh text.

const ENDS_A_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b' ' | b'\t' | b'\r' | b'\n' | b'{' | b'}');
        byte += 1;
    }
    table
};

/// Each word with its quotes, each brace, and `\n` for each line end. Comments are left out.
pub(super) fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0, is_line_start: false }
}

/// The same without line ends.
pub(super) fn of(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| *token != "\n")
}

pub(super) fn unquoted(word: &str) -> &str {
    let inside = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(word)
}

pub(super) struct Tokens<'t> {
    text: &'t str,
    /// Where the last token ended.
    pub at: usize,
    is_line_start: bool,
}

impl<'t> Iterator for Tokens<'t> {
    type Item = &'t str;

    #[inline]
    fn next(&mut self) -> Option<&'t str> {
        let bytes = self.text.as_bytes();
        while matches!(bytes.get(self.at)?, b' ' | b'\t' | b'\r') {
            self.at += 1;
        }
        if self.is_line_start && bytes[self.at] == b'#' {
            self.at += self.text[self.at..].find('\n')?;
        }
        let start = self.at;
        self.at = match bytes[start] {
            b'{' | b'}' | b'\n' => start + 1,
            b'"' => (end_of(bytes, start + 1, |byte| byte == b'"') + 1).min(bytes.len()),
            b'\'' if let Some(end) = closing_apostrophe(bytes, start) => end + 1,
            _ => end_of(bytes, start, |byte| ENDS_A_WORD[usize::from(byte)]),
        };
        self.is_line_start = bytes[start] == b'\n';
        Some(&self.text[start..self.at])
    }
}

/// The first byte that is an end and is not escaped.
fn end_of(bytes: &[u8], mut at: usize, is_end: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && !is_end(bytes[at]) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

/// A device writes no single quotes, but people do.
fn closing_apostrophe(bytes: &[u8], start: usize) -> Option<usize> {
    let end = end_of(bytes, start + 1, |byte| matches!(byte, b'\'' | b'\n'));
    (bytes.get(end) == Some(&b'\'')).then_some(end)
}
