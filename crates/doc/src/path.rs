//! The one path syntax, for rules, `remove`, dispositions and output.

use std::fmt::Write;

use crate::glob::Glob;

/// As deep as a document can be.
const MOST_STEPS: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// A member, in any spelling that the object's `names` rule allows.
    Name(String),
    /// A member in just this spelling.
    ExactName(String),
    /// `*`, or a name with wildcards.
    Names(Glob),
    /// `[key]` or `[position]`.
    Key(String),
    /// `[*]`.
    AnyElement,
    /// Any one member or element.
    AnyOne,
    /// `**`.
    AnyDepth,
}

/// Reads a path. The leading `/` is optional. A failure says what is wrong.
pub fn parse(text: &str) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    let mut rest = text.strip_prefix('/').unwrap_or(text);
    let mut expects_name = !rest.starts_with('[');
    while !rest.is_empty() {
        if expects_name {
            let (name, is_quoted) = word(&mut rest, b"/[]\"")?;
            steps.push(match &*name {
                _ if is_quoted => Step::Name(name),
                "" => return Err("it has an empty name".into()),
                "**" => Step::AnyDepth,
                _ if name.contains('*') => Step::Names(Glob::new(&name)),
                _ => Step::Name(name),
            });
            expects_name = false;
        } else if let Some(after) = rest.strip_prefix('/') {
            rest = after;
            expects_name = true;
        } else if let Some(after) = rest.strip_prefix('[') {
            rest = after;
            let (key, is_quoted) = word(&mut rest, b"]\"")?;
            rest = rest.strip_prefix(']').ok_or("a `[` has no `]`")?;
            steps.push(match &*key {
                // It would be taken for a `wanted_position`.
                _ if key.starts_with('\0') => return Err("a key starts with a zero byte".into()),
                _ if is_quoted => Step::Key(key),
                "*" => Step::AnyElement,
                "" => return Err("`[]` names no element; `[*]` is any element".into()),
                _ if key.contains('*') => return Err("a key with `*` needs double quotes".into()),
                _ => Step::Key(key),
            });
        } else {
            return Err("a name that holds any of / [ ] * \" needs double quotes".into());
        }
        if steps.len() > MOST_STEPS {
            return Err(format!("it has more than {MOST_STEPS} steps"));
        }
    }
    Ok(steps)
}

/// Takes a JSON string, or bare text up to one of `stops`, off the front of `rest`.
fn word(rest: &mut &str, stops: &[u8]) -> Result<(String, bool), String> {
    if !rest.starts_with('"') {
        let (word, after) = rest.split_at(first_of(stops, rest).unwrap_or(rest.len()));
        *rest = after;
        return Ok((word.to_owned(), false));
    }
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let word = strings.next().and_then(Result::ok).ok_or("a quoted name is not a JSON string")?;
    *rest = &rest[strings.byte_offset()..];
    Ok((word, true))
}

/// The key under which a kind's rule finds a wanted element by position, even in a keyed list.
/// No user can type it.
pub fn wanted_position(position: usize) -> String {
    format!("\0{position}")
}

pub fn push_name(path: &mut String, name: &str) {
    path.push('/');
    push_word(path, name, b"/[]*\"");
}

pub fn push_key(path: &mut String, key: &str) {
    path.push('[');
    push_word(path, key, b"]*\"");
    path.push(']');
}

fn push_word(path: &mut String, word: &str, reserved: &[u8]) {
    if word.is_empty() || first_of(reserved, word).is_some() {
        // Writing to a string cannot fail.
        let _ = write!(path, "{}", serde_json::Value::from(word));
    } else {
        path.push_str(word);
    }
}

#[inline(always)]
fn first_of(signs: &[u8], text: &str) -> Option<usize> {
    text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && signs.contains(&byte))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_key_may_hold_slashes() {
        let steps = [Step::Name("members".into()), Step::Key("/a/b:80".into()), Step::AnyDepth];
        assert_eq!(parse("/members[/a/b:80]/**").unwrap(), steps);
    }

    #[test]
    fn malformed_paths_are_refused() {
        for path in
            ["/a[", "/a[]", "/a//b", "/a]", "/\"a", "/a[b*]", "/a[b]c", "/a\"b\"", "/a[\u{0}1]"]
        {
            assert!(parse(path).is_err(), "{path}");
        }
    }

    proptest! {
        #[test]
        fn what_is_written_reads_back(name in r#"[a/\[\]*"\\ é]{0,5}"#, key in r#"[a/\[\]*"\\ é]{0,5}"#) {
            let mut path = String::new();
            push_name(&mut path, &name);
            push_key(&mut path, &key);
            prop_assert_eq!(parse(&path), Ok(vec![Step::Name(name), Step::Key(key)]));
        }
    }
}
