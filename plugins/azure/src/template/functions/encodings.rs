//! JSON, base 64 and URIs.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{
    AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode,
};

use super::super::fault::Result;
use super::super::json;
use super::super::value::Value;
use super::Function;

const NOT_IN_COMPONENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const NOT_IN_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub(super) const FUNCTIONS: &[Function] = &[
    ("json", 1..=1, |it| json::parse(it[0].text()?)),
    ("base64", 1..=1, |it| Ok(BASE64_STANDARD.encode(it[0].text()?).into())),
    ("base64ToString", 1..=1, |it| Ok(from_base64(it[0].text()?)?.into())),
    ("base64ToJson", 1..=1, |it| json::parse(&from_base64(it[0].text()?)?)),
    ("dataUri", 1..=1, |it| Ok(data_uri(&it[0]).into())),
    ("dataUriToString", 1..=1, |it| Ok(from_data_uri(it[0].text()?)?.into())),
    ("uri", 2..=2, |it| Ok(resolve(it[0].text()?, it[1].text()?)?.into())),
    ("uriComponent", 1..=1, |it| Ok(escape(it[0].text()?, NOT_IN_COMPONENT).into())),
    ("uriComponentToString", 1..=1, |it| Ok(unescape(&it[0].text()?.replace('+', " ")).into())),
];

fn escape(text: &str, set: &'static AsciiSet) -> String {
    utf8_percent_encode(text, set).to_string()
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn from_base64(text: &str) -> Result<String> {
    let bytes = BASE64_STANDARD.decode(String::from_iter(text.split_whitespace()));
    Ok(String::from_utf8_lossy(&bytes.map_err(|_| "the text is not base 64")?).into())
}

fn data_uri(value: &Value) -> String {
    let media_type = if value.text().is_ok() { "text/plain" } else { "application/json" };
    let content = value.text().map_or_else(|_| value.to_json().to_string(), str::to_owned);
    format!("data:{media_type};charset=utf-8;base64,{}", BASE64_STANDARD.encode(content))
}

fn from_data_uri(uri: &str) -> Result<String> {
    let parts = uri.strip_prefix("data:").and_then(|it| it.split_once(','));
    let (header, content) = parts.ok_or("the text is not a data URI")?;
    if header.ends_with(";base64") { from_base64(content) } else { Ok(unescape(content)) }
}

fn split_before<'t>(text: &'t str, marks: &[char]) -> (&'t str, &'t str) {
    text.split_at(text.find(marks).unwrap_or(text.len()))
}

/// The scheme, the authority and the rest.
fn absolute(uri: &str) -> Option<(&str, &str, &str)> {
    let (scheme, rest) = uri.split_once("://")?;
    let is_scheme = scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it));
    let (authority, rest) = split_before(rest, &['/', '?', '#']);
    is_scheme.then_some((scheme, authority, rest))
}

/// RFC 3986, section 5.
fn resolve(base: &str, relative: &str) -> Result<String> {
    let (scheme, authority, rest) = absolute(base.trim()).ok_or("the base is not a whole URI")?;
    let relative = relative.trim();
    let (path, _) = split_before(rest, &['?', '#']);
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let whole = match relative.chars().next() {
        _ if absolute(relative).is_some() => relative.to_owned(),
        _ if relative.starts_with("//") => format!("{scheme}:{relative}"),
        Some('/') => format!("{scheme}://{authority}{relative}"),
        Some('?') => format!("{scheme}://{authority}{path}{relative}"),
        Some('#') | None => {
            format!("{scheme}://{authority}{}{relative}", split_before(rest, &['#']).0)
        }
        Some(_) => format!("{scheme}://{authority}{folder}/{relative}"),
    };
    let (scheme, authority, rest) = absolute(&whole).ok_or("the result is not a URI")?;
    let scheme = scheme.to_lowercase();
    let (user, host) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let host = match (&*scheme, host.rsplit_once(':')) {
        ("https", Some((host, "443"))) | ("http", Some((host, "80"))) => host,
        _ => host,
    };
    let (path, tail) = split_before(rest, &['?', '#']);
    let rest = escape(&format!("/{}{tail}", without_dots(path)), NOT_IN_URI);
    Ok(format!("{scheme}://{user}{}{rest}", host.to_lowercase()))
}

fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        kept.push("");
    }
    kept.join("/")
}
