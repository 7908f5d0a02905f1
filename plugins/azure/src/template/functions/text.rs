//! Functions of strings. Positions count UTF-16 units, as they do in .NET.

use trueup_sdk::hashes;

use super::super::fault::{Result, check_size};
use super::super::value::{Data, Value};
use super::{Function, MANY, format};

pub(super) const FUNCTIONS: &[Function] = &[
    ("string", 1..=1, |it| Ok(it[0].spelled().into())),
    ("format", 1..=MANY, |it| Ok(format::format(it[0].text()?, &it[1..])?.into())),
    ("toLower", 1..=1, |it| Ok(recase(it[0].text()?, char::to_lowercase).into())),
    ("toUpper", 1..=1, |it| Ok(upper(it[0].text()?).into())),
    ("trim", 1..=1, |it| Ok(it[0].text()?.trim().into())),
    ("startsWith", 2..=2, |it| Ok(upper(it[0].text()?).starts_with(&upper(it[1].text()?)).into())),
    ("endsWith", 2..=2, |it| Ok(upper(it[0].text()?).ends_with(&upper(it[1].text()?)).into())),
    ("like", 2..=2, |it| Ok(is_like(&upper(it[0].text()?), &upper(it[1].text()?)).into())),
    ("substring", 1..=3, substring),
    ("padLeft", 2..=3, pad_left),
    ("replace", 3..=3, replace),
    ("split", 2..=2, split),
    ("join", 2..=2, join),
    ("guid", 1..=MANY, |it| Ok(hashes::guid(&texts(it)?).into())),
    ("uniqueString", 1..=MANY, |it| Ok(hashes::unique_string(&texts(it)?).into())),
];

fn texts(values: &[Value]) -> Result<Vec<String>> {
    values.iter().map(|it| it.text().map(str::to_owned)).collect()
}

/// A letter whose other case is two letters, such as `ß`, stays.
fn recase<I: ExactSizeIterator<Item = char>>(text: &str, change: fn(char) -> I) -> String {
    let one = |letter| Some(change(letter)).filter(|it| it.len() == 1)?.next();
    text.chars().map(|letter| one(letter).unwrap_or(letter)).collect()
}

fn upper(text: &str) -> String {
    recase(text, char::to_uppercase)
}

pub(super) fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// Where a part first or last stands, in any case.
pub(super) fn position(text: &str, part: &str, is_last: bool) -> Option<usize> {
    let (text, part) = (upper(text), upper(part));
    let at = if is_last { text.rfind(&part) } else { text.find(&part) }?;
    let position = text[..at].encode_utf16().count();
    // Nothing is last found at the last character, and not after it.
    Some(if part.is_empty() { position.saturating_sub(1) } else { position })
}

fn is_like(text: &str, pattern: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return text == pattern };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = text.strip_prefix(start).and_then(|it| it.strip_suffix(end));
    let rest = inside.and_then(|inside| {
        middle
            .split('*')
            .try_fold(inside, |rest, part| Some(&rest[rest.find(part)? + part.len()..]))
    });
    rest.is_some()
}

fn substring(arguments: &[Value]) -> Result<Value> {
    let units = units(arguments[0].text()?);
    let start = arguments.get(1).map_or(Ok(0), Value::int)?;
    let end = match arguments.get(2) {
        Some(length) => start.saturating_add(length.int()?),
        None => units.len() as i64,
    };
    let range = usize::try_from(start).ok().zip(usize::try_from(end).ok());
    let part = range.and_then(|(start, end)| units.get(start..end));
    Ok(String::from_utf16_lossy(part.ok_or("the start and length lie outside the string")?).into())
}

fn pad_left(arguments: &[Value]) -> Result<Value> {
    let text = match arguments[0].data {
        Data::Int(int) => int.to_string(),
        _ => arguments[0].text()?.to_owned(),
    };
    let width = usize::try_from(arguments[1].int()?).map_err(|_| "the length is negative")?;
    let padding = arguments.get(2).map_or(Ok(" "), Value::text)?;
    if padding.chars().count() != 1 {
        return Err("the padding must be one character".into());
    }
    check_size(width)?;
    Ok((padding.repeat(width.saturating_sub(units(&text).len())) + &text).into())
}

fn replace(arguments: &[Value]) -> Result<Value> {
    let (text, old, new) = (arguments[0].text()?, arguments[1].text()?, arguments[2].text()?);
    if old.is_empty() {
        return Err("the string to replace is empty".into());
    }
    check_size(text.matches(old).count().saturating_mul(new.len()))?;
    Ok(text.replace(old, new).into())
}

fn split(arguments: &[Value]) -> Result<Value> {
    let text = arguments[0].text()?;
    let mut delimiters = texts(arguments[1].list().unwrap_or(&arguments[1..]))?;
    check_size(text.len().saturating_mul(arguments[1].size) / 64)?;
    if delimiters.is_empty() {
        return Ok(text.split(char::is_whitespace).map(Value::from).collect());
    }
    delimiters.retain(|it| !it.is_empty());
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in text.char_indices() {
        let found = delimiters.iter().find(|it| at >= start && text[at..].starts_with(*it));
        if let Some(delimiter) = found {
            pieces.push(Value::from(&text[start..at]));
            start = at + delimiter.len();
            check_size(pieces.len() * size_of::<Value>())?;
        }
    }
    pieces.push(text[start..].into());
    Ok(pieces.into())
}

fn join(arguments: &[Value]) -> Result<Value> {
    let (elements, delimiter) = (arguments[0].list()?, arguments[1].text()?);
    check_size(elements.len().saturating_mul(delimiter.len()))?;
    Ok(Vec::from_iter(elements.iter().map(Value::spelled)).join(delimiter).into())
}
