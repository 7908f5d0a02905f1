//! A request as the tmsh command that does the same.

use serde_json::{Map, Value};
use trueup_sdk::{Error, Request, Result};

use super::body::RESERVED;
use crate::element;
use crate::local_file::{DOWNLOADS, UPLOADS};
use crate::object::{Object, encode};

/// Lists of words that tmsh takes whole and in order, without `replace-all-with`.
const SEQUENCES: [&str; 4] = ["rules", "values", "tmOptions", "haOrder"];

pub(crate) fn command(Request { method, uri, body, .. }: &Request) -> Result<String> {
    if let Some(name) = uri.strip_prefix(UPLOADS) {
        return Ok(format!("# copy the file to {DOWNLOADS}{name}"));
    }
    let mut fields = body.as_object().cloned().unwrap_or_default();
    let object = match element::name(body).filter(|_| method == "POST") {
        Some(path) => Object::parse(&format!("{uri}/{}", encode(&path)))?,
        None => Object::parse(uri)?,
    };
    if object.collection.starts_with("asm/") {
        return Err(Error::new("tmsh has no command for ASM's objects"));
    }
    fields.retain(|field, _| !["name", "partition", "subPath"].contains(&&**field));
    let mut words: Vec<_> = object.collection.split('/').map(quote).collect();
    match &*object.collection {
        "gtm/topology" => {
            words.extend(super::words::of(&object.name).map(|it| quote(super::words::unquoted(it))))
        }
        _ if object.name.is_empty() => {}
        _ => words.push(quote(&object.name)),
    }
    if fields.get("command").is_some_and(|it| it == "publish") {
        return Ok(format!("publish {}", words.join(" ")));
    }
    let script = fields.shift_remove("apiAnonymous");
    let mut settings = settings(&fields);
    if let Some(script) = script.as_ref().and_then(Value::as_str) {
        settings = format!("{{\n{}\n}} {settings}", balanced(script)?).trim_end().into();
    }

    let (mut verb, mut operation) = match &**method {
        "POST" => ("create", "add"),
        "DELETE" => ("delete", "delete"),
        _ => ("modify", "modify"),
    };
    for (subcollection, name) in object.inside.iter().rev() {
        let own =
            if operation == "delete" { String::new() } else { format!(" {}", braces(&settings)) };
        settings = format!("{} {operation} {{ {}{own} }}", quote(subcollection), quote(name));
        (verb, operation) = ("modify", "modify");
    }
    Ok(format!("{verb} {} {settings}", words.join(" ")).trim_end().into())
}

fn settings(fields: &Map<String, Value>) -> String {
    let mut words = Vec::new();
    for (field, value) in fields {
        let name = quote(&hyphenated(field));
        words.push(match value {
            Value::Bool(true) => name,
            Value::Bool(false) | Value::Null => continue,
            Value::Object(inner) => format!("{name} {}", braces(&settings(inner))),
            Value::Array(elements) if elements.is_empty() => format!("{name} none"),
            Value::Array(elements) => {
                let is_sequence = SEQUENCES.contains(&&**field) && !elements[0].is_object();
                let listed: Vec<_> =
                    elements.iter().enumerate().map(|(at, it)| listed(field, at, it)).collect();
                let how = if is_sequence { "" } else { " replace-all-with" };
                format!("{name}{how} {}", braces(&listed.join(" ")))
            }
            scalar => format!("{name} {}", scalar_words(field, scalar)),
        });
    }
    words.join(" ")
}

/// A policy's actions and conditions may go without names, and are then named by position.
fn listed(list: &str, position: usize, element: &Value) -> String {
    let Value::Object(fields) = element else { return scalar_words(list, element) };
    let name = element::name(element).unwrap_or_else(|| position.to_string());
    let mut fields = fields.clone();
    fields.retain(|field, _| !["name", "partition", "subPath"].contains(&&**field));
    format!("{} {}", scalar_words(list, &name.into()), braces(&settings(&fields)))
}

fn scalar_words(field: &str, value: &Value) -> String {
    let Some(text) = value.as_str() else { return quote(&value.to_string()) };
    let each_word =
        || Vec::from_iter(super::words::of(text).map(|it| quote(super::words::unquoted(it))));
    match field {
        _ if text.is_empty() => "none".into(),
        "monitor" if let Some(rule) = crate::syntax::monitor::MonitorRule::parse(value) => {
            rule.renamed(quote).to_string()
        }
        "userDefined" => {
            Vec::from_iter(each_word().chunks(2).map(|it| it.join(" "))).join(" user-defined ")
        }
        "lastResortPool" | "regionMembers" => each_word().join(" "),
        // These already have the device's escapes.
        "send" | "recv" | "recvDisable" if !text.ends_with('\\') => {
            format!("\"{}\"", crate::syntax::monitor::escaped(text))
        }
        _ => quote(text),
    }
}

fn braces(inside: &str) -> String {
    if inside.is_empty() { "{ }".into() } else { format!("{{ {inside} }}") }
}

/// `finWait_2Timeout` as `fin-wait-2-timeout`.
fn hyphenated(field: &str) -> String {
    if let Some((name, _)) = RESERVED.iter().find(|(_, known)| *known == field) {
        return (*name).into();
    }
    let mut name = String::new();
    for letter in field.chars() {
        if letter == '_' || letter.is_ascii_uppercase() {
            name.push('-');
        }
        name.extend((letter != '_').then(|| letter.to_ascii_lowercase()));
    }
    name
}

fn quote(text: &str) -> String {
    if !text.is_empty()
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-./:%@,+=".contains(it))
    {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        // At a prompt, a bare question mark asks for help.
        quoted.extend("\"\\?".contains(character).then_some('\\'));
        quoted.push(character);
    }
    quoted + "\""
}

/// A script cannot be quoted, so one whose braces would end the command is refused.
fn balanced(script: &str) -> Result<&str> {
    let (mut depth, mut characters) = (0, script.chars());
    while let Some(character) = characters.next().filter(|_| depth >= 0) {
        match character {
            '\\' => drop(characters.next()),
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
    }
    if depth == 0 {
        Ok(script)
    } else {
        Err(Error::new("the script's braces do not balance, so no tmsh command can hold it"))
    }
}
