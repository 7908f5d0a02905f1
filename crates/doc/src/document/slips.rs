//! What people leave in a file by accident, named so that they can find it.

use crate::Problem;

/// What comes along when text is copied from a page or a chat, or when files are joined.
const INVISIBLE: [(char, &str); 7] = [
    ('\u{A0}', "a non-breaking space"),
    ('\u{202F}', "a non-breaking space"),
    ('\u{200B}', "a zero-width space"),
    ('\u{2060}', "a zero-width space"),
    ('\u{200E}', "a direction mark"),
    ('\u{3000}', "a full-width space"),
    ('\u{FEFF}', "a byte-order mark"),
];
const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

/// The parser often fails a line after the cause, and cannot see what was pasted by accident.
pub(super) fn likely_yaml_fix(source: &str, line: usize) -> String {
    let mut near = source.lines().take(line).skip(line.saturating_sub(2));
    let fix = near.find_map(|line| match line.trim_start_matches(' ') {
        line if line.starts_with('\t') => Some("indent with spaces, not tabs".into()),
        line => line_fix(line).or_else(|| line.chars().find_map(character_fix)),
    });
    fix.unwrap_or("check the indentation, and quote text that holds `: `, ` #` or `{`".into())
}

/// Adds the likely fix to a problem that the JSON parser found.
pub(super) fn explain_json(problem: Problem, source: &str) -> Problem {
    let Some((line, column)) = problem.position else { return problem };
    let start: usize = source.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    let Some((before, rest)) = source.split_at_checked(start + column as usize - 1) else {
        return problem;
    };
    let word = rest.split([',', '}', ']', ' ', '\r', '\n']).next().unwrap_or_default();
    let fix = match rest.chars().next() {
        Some('/' | '#') => comment().help,
        Some('}' | ']') if before.trim_end().ends_with(',') => Some("remove the last comma".into()),
        Some('\'') => Some("use double quotes".into()),
        Some('\0') => Some(NUL_FIX.into()),
        Some(_) if check_json_word(word).is_err() => {
            Some(format!("`{word}` is not JSON; write a number or null, or quote it"))
        }
        Some('H') if rest.starts_with("HTTP/") => Some("remove the HTTP headers".into()),
        first => line_fix(rest).or_else(|| character_fix(first?)),
    };
    Problem { help: fix.or(problem.help), ..problem }
}

pub(super) const NUL_FIX: &str =
    "the file is damaged, or is UTF-16 without a byte-order mark; save it as UTF-8";

fn line_fix(line: &str) -> Option<String> {
    let fixes = [
        ("```", "remove the Markdown fence"),
        ("//", "remove the comment, or start it with `#` in YAML"),
        ("<<<<<<<", "resolve the merge conflict"),
        ("=======", "resolve the merge conflict"),
        (">>>>>>>", "resolve the merge conflict"),
    ];
    fixes.iter().find(|(start, _)| line.starts_with(start)).map(|(_, fix)| (*fix).to_owned())
}

fn character_fix(character: char) -> Option<String> {
    if CURLY_QUOTES.contains(&character) {
        return Some("replace the curly quotes with straight ones".into());
    }
    Some(format!("remove {} from it", invisible(character)?))
}

fn invisible(character: char) -> Option<String> {
    let (_, name) = INVISIBLE.iter().find(|(known, _)| *known == character)?;
    Some(format!("{name} (U+{:04X})", u32::from(character)))
}

/// A key that looks like another would be sent as a new field, and the real one left unmanaged.
pub(super) fn check_bare_key(key: &str) -> Result<(), Problem> {
    let ends = [key.chars().next(), key.chars().next_back()];
    let found = match ends.map(|end| end.filter(|it| !it.is_ascii())) {
        [None, None] => None,
        [Some(first), Some(last)] if [first, last].iter().all(|it| CURLY_QUOTES.contains(it)) => {
            Some("curly quotes".into())
        }
        ends => ends.into_iter().flatten().find_map(invisible),
    };
    found.map_or(Ok(()), |found| {
        Err(Problem::new(format!("this key starts or ends with {found}"))
            .help("type it again, or put it in straight quotes if it is meant"))
    })
}

/// Whether unquoted text holds what JavaScript takes for a comment.
pub(super) fn holds_comment(bare: &str) -> bool {
    let is_after_scheme = |at: usize| bare[..at].ends_with(':');
    let starts_word = |at: usize| !bare[..at].ends_with(|it: char| it.is_alphabetic() || it == '/');
    let is_after_literal = |at: usize| ["true", "false", "null"].contains(&&bare[..at]);
    bare.find("//")
        .is_some_and(|at| !is_after_scheme(at) && starts_word(at) || is_after_literal(at))
        // By itself, `/*` is a path.
        || bare.contains(' ') && bare.split(' ').any(|word| word == "/*" || word == "*/")
        || bare.contains("/*") && bare.contains("*/ ")
}

pub(super) fn comment() -> Problem {
    Problem::new("this holds a `//` or `/*` comment, which neither JSON nor YAML has")
        .help("remove the comment")
}

/// What Python and JavaScript print where JSON has no word. YAML would read it as text.
pub(super) fn check_json_word(bare: &str) -> Result<(), Problem> {
    if !["NaN", "Infinity", "-Infinity", "None", "undefined"].contains(&bare) {
        return Ok(());
    }
    Err(Problem::new(format!("`{bare}` is not JSON")).help("write a number or null, or quote it"))
}

/// As in `{ciphers: A,B}` or `{ratio:2}`, which YAML reads as keys that are null.
pub(super) fn key_without_colon() -> Problem {
    Problem::new("this stands between `{` and `}` as a key, and has no `: ` and no value")
        .help("quote a value that holds a comma, and put a space after each key's colon")
}
