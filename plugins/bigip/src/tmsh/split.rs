//! Cutting tmsh text into its top-level objects.

use super::words;

/// The first words of tmsh's types.
const MODULES: [&str; 18] = [
    "ltm",
    "gtm",
    "net",
    "sys",
    "security",
    "apm",
    "asm",
    "auth",
    "cm",
    "cli",
    "pem",
    "wom",
    "wam",
    "ilx",
    "vcmp",
    "saas",
    "analytics",
    "api-protection",
];
/// Types whose whole body is Tcl.
const RULES: [&str; 3] = ["ltm rule ", "gtm rule ", "pem irule "];
/// Types that hold Tcl, in which a line may well look like a header.
const OTHER_SCRIPTS: [&str; 4] = [
    "cli script ",
    "sys icall script ",
    "sys application template ",
    "sys application apl-script ",
];
const MOST_DEPTH: usize = 32;
const MOST_OBJECTS: usize = 2_000_000;

/// One top-level object.
pub(super) struct Stanza<'t> {
    pub line: u32,
    /// Where it starts in the file.
    pub start: usize,
    /// Its type and name.
    pub header: &'t str,
    /// What is between its braces.
    pub inside: &'t str,
    /// All of it.
    pub text: &'t str,
}

impl<'t> Stanza<'t> {
    pub(super) fn is_rule(&self) -> bool {
        RULES.iter().any(|start| self.header.starts_with(start))
    }

    pub(super) fn is_other_script(&self) -> bool {
        OTHER_SCRIPTS.iter().any(|start| self.header.starts_with(start))
    }

    /// The word after the first `field`, without reading the rest.
    pub(super) fn value(&self, field: &str) -> Option<&'t str> {
        words::of(self.inside).skip_while(|word| *word != field).nth(1).map(words::unquoted)
    }
}

/// An error has the line, and what is wrong there.
pub(super) fn stanzas(text: &str) -> Result<Vec<Stanza<'_>>, (u32, String)> {
    if text.trim_end().contains('\r') && !text.contains('\n') {
        return Err((1, "its lines end in a bare carriage return; save it with LF or CRLF".into()));
    }
    let (mut stanzas, mut rest, mut line) = (Vec::new(), text, 1);
    loop {
        let start = skip_noise(rest);
        line += line_ends(&rest[..rest.len() - start.len()]);
        if start.is_empty() {
            break;
        }
        if stanzas.len() == MOST_OBJECTS {
            return Err((line, format!("the file has over {MOST_OBJECTS} objects; split it")));
        }
        let mut stanza = stanza(start, line).map_err(|cause| (line, cause))?;
        stanza.start = text.len() - start.len();
        rest = &start[stanza.text.len()..];
        line += line_ends(stanza.text);
        stanzas.push(stanza);
    }
    if stanzas.is_empty() && !text.contains("#TMSH-VERSION") {
        return Err((1, "the file holds no tmsh object; check that it was saved whole".into()));
    }
    Ok(stanzas)
}

fn line_ends(text: &str) -> u32 {
    text.bytes().filter(|byte| *byte == b'\n').count() as u32
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

/// Skips blank lines, comments, and the prompts and questions in what is pasted from a terminal.
fn skip_noise(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let is_noise = |line: &str| {
            ["#", "[", "tmsh ", "list ", "Display all "].iter().any(|it| line.starts_with(it))
                || line.split('{').next().is_some_and(|start| start.contains("(tmos"))
        };
        if starts_with_module(text) || !is_noise(first_line(text)) {
            return text;
        }
        text = &text[first_line(text).len()..];
    }
}

fn starts_with_module(text: &str) -> bool {
    let length = text.bytes().take_while(|it| it.is_ascii_lowercase() || *it == b'-').count();
    length > 0 && text[length..].starts_with([' ', '\t']) && MODULES.contains(&&text[..length])
}

/// Where the `{` of the header at the start of `text` is.
fn header_end(text: &str) -> Option<usize> {
    const MOST_WORDS: usize = 16;
    if !starts_with_module(text) {
        return None;
    }
    let mut tokens = words::tokens(text);
    let count = tokens.by_ref().take(MOST_WORDS).position(|it| matches!(it, "{" | "}" | "\n"))?;
    (count > 1 && text.as_bytes()[tokens.at - 1] == b'{').then(|| tokens.at - 1)
}

fn stanza(text: &str, line: u32) -> Result<Stanza<'_>, String> {
    let Some(open) = header_end(text) else {
        return Err(if text.starts_with('}') {
            "this `}` closes nothing; take it out, or add the `{` that is missing above".into()
        } else {
            "this is not the start of a tmsh object, such as `ltm pool /Common/web {`".into()
        });
    };
    let mut stanza = Stanza { line, start: 0, header: text[..open].trim_end(), inside: "", text };
    let rest = &text[open + 1..];
    let length = if stanza.is_rule() || stanza.is_other_script() {
        script_length(rest, stanza.is_rule()).ok_or(UNCLOSED)?
    } else {
        body_length(rest)?
    };
    stanza.inside = &rest[..length];
    stanza.text = &text[..open + length + 2];
    Ok(stanza)
}

const UNCLOSED: &str =
    "this object is not closed; look for a missing `}` or `\"` in it, or a file that is cut short";

/// How far the closing brace is.
fn body_length(text: &str) -> Result<usize, String> {
    let (mut tokens, mut depth) = (words::tokens(text), 1);
    while let Some(token) = tokens.next() {
        match token {
            "{" if depth == MOST_DEPTH => {
                return Err(format!("this object has over {MOST_DEPTH} levels of braces"));
            }
            "{" => depth += 1,
            "}" if depth == 1 => return Ok(tokens.at - 1),
            "}" => depth -= 1,
            "\n" if header_end(&text[tokens.at..]).is_some() => break,
            _ => {}
        }
    }
    Err(UNCLOSED.into())
}

/// The same for Tcl. Its braces count even in comments and strings, but saved files do not always
/// balance those. So a script ends only where another object or the end of the text follows.
fn script_length(text: &str, is_rule: bool) -> Option<usize> {
    let (mut depth, mut depth_in_code, mut start) = (1, 1, 0);
    for line in text.split_inclusive('\n') {
        let is_comment = line.trim_start().starts_with('#');
        let (mut is_quoted, mut is_escaped) = (false, false);
        for (column, byte) in line.bytes().enumerate() {
            let step = match byte {
                _ if is_escaped => 0,
                b'{' => 1,
                b'}' => -1,
                _ => 0,
            };
            is_quoted ^= byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            depth += step;
            depth_in_code += if is_comment || is_quoted { 0 } else { step };
            let is_balanced = depth == 0 || depth_in_code == 0;
            if step < 0 && !is_comment && (is_balanced || is_rule && column == 0) {
                let next = skip_noise(&text[start + column + 1..]);
                if header_end(next).is_some() || next.is_empty() && is_balanced {
                    return Some(start + column);
                }
            }
        }
        start += line.len();
    }
    None
}
