//! `${source:name}`. Values are made up here: no file or variable is read.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/host/src/expand/placeholder.rs"]
mod placeholder;

use placeholder::{escape_placeholders, replace};
use serde_json::Value;

const SOURCES: [&str; 3] = ["env:", "file:", "var:"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    // What `import` writes is read back as the text that it stands for.
    let mut escaped = Value::from(text);
    escape_placeholders(&mut escaped);
    let read = replace(escaped.as_str().unwrap(), |_, name| panic!("`{name}` was looked up"));
    assert_eq!(read.as_deref(), Ok(text));

    // Each value is the whole input, placeholders and all, and must come through untouched.
    let replaced = replace(text, |source, name| Some(format!("<{source}|{name}|{text}>")));
    // The second implementation knows no near misses, which are refused or escaped.
    let has_others =
        text.split("${").skip(1).any(|after| !SOURCES.iter().any(|it| after.starts_with(it)));
    if !has_others {
        assert_eq!(replaced.ok(), by_character(text));
    }
});

/// The same, one character at a time.
fn by_character(text: &str) -> Option<String> {
    let source_at = |rest: &str| {
        let after = rest.strip_prefix("${")?;
        SOURCES.into_iter().find(|source| after.starts_with(source))
    };
    let (mut result, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        if let Some(source) = source_at(rest) {
            let (name, after) = rest[2 + source.len()..].split_once('}')?;
            result += &format!("<{source}|{name}|{text}>");
            rest = after;
        } else {
            let is_escape = first == '$' && source_at(&rest[1..]).is_some();
            result.push(first);
            rest = &rest[first.len_utf8() + usize::from(is_escape)..];
        }
    }
    Some(result)
}
