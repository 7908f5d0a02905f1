//! Scalars in their canonical form, by the names that rules use.

use std::borrow::Cow;

use serde::Deserialize;
use trueup_sdk::Side;

use crate::element::join_path;
use crate::object::split_leaf;
use crate::scope::{Scope, is_unset};
use crate::syntax::{address, monitor, service};

type Normaliser = fn(&str, Side, &Scope) -> Option<String>;

pub(crate) const NORMALISERS: [(&str, Normaliser); 21] = [
    ("availability", |text, side, _| availability(text, side)),
    ("destination", |text, _, scope| destination(text, scope)),
    ("device-word", |text, side, _| device_word(text, side)),
    ("element-path", |parts, _, scope| Some(scope.path(&joined(parts)?))),
    ("ip-address", |text, _, scope| address::host(text, scope)),
    ("ip-network", |text, _, scope| address::network(text, scope)),
    ("listed-address", |parts, _, scope| Some(listed(parts, |it| address::network(it, scope)))),
    ("listed-name", |parts, _, _| Some(listed(parts, |_| None))),
    ("listed-port", |parts, _, _| Some(listed(parts, |it| Some(service::port(it)?.to_string())))),
    ("member-name", |text, _, scope| address::endpoint(split_leaf(text).1, scope)),
    ("member-path", |parts, _, scope| Some(member_path(joined(parts)?, scope))),
    ("monitor-text", |text, _, _| Some(monitor::escaped(text))),
    ("own-name", |text, _, scope| own_name(text, scope)),
    ("own-path", |parts, _, scope| Some(scope.own_path(&joined(parts)?))),
    ("own-reference", |text, _, scope| set(text).map(|name| scope.own_path(name))),
    ("partition", |text, _, _| Some(text.trim_matches('/').to_owned())),
    ("port", |text, _, _| service::port(text).map(|number| number.to_string())),
    ("protocol", |text, _, _| service::protocol(text).map(|number| number.to_string())),
    ("reference", |text, _, scope| set(text).map(|name| scope.path(name))),
    ("service", |text, _, _| service::protocol_and_port(text)),
    ("translation", |text, _, scope| translation(text, scope)),
];

/// Whether `session` or `state` holds what the monitors found, and not an operator's choice.
pub(crate) fn is_health(word: &str) -> bool {
    const HEALTH: &str = "monitor-enabled up down checking unchecked irule-down inband-down \
                          fqdn-up fqdn-down fqdn-checking fqdn-up-no-addr";
    HEALTH.split(' ').any(|known| known == word)
}

/// A number that the device shows as a word, or takes with a unit, and the rarer words for a boolean.
fn device_word(text: &str, side: Side) -> Option<String> {
    let number = match text {
        "true" | "enable" => return Some("enable".into()),
        "false" | "disable" => return Some("disable".into()),
        "indefinite" | "infinite" | "infinity" => u64::from(u32::MAX),
        "pass-through" => 65_535,
        "mimic" => 65_534,
        "disabled" | "immediate" if side == Side::Have => 0,
        _ => match text.strip_suffix(['k', 'K']).filter(|_| side == Side::Want) {
            Some(kibibytes) => u64::from(kibibytes.parse::<u32>().ok()?) << 10,
            None => text.parse().ok().filter(|number: &u64| number.to_string() == text)?,
        },
    };
    Some(number.to_string())
}

fn set(text: &str) -> Option<&str> {
    (!is_unset(text)).then_some(text)
}

/// What an operator chose for `session` or `state`, whatever the monitors say.
pub(crate) fn availability(text: &str, side: Side) -> Option<String> {
    let choice = match text {
        "user-up" | "user-down" | "user-disabled" => text,
        "user-enabled" | "monitor-enabled" => "user-enabled",
        // A mistyped wish must not pass for "up", but the device may know more kinds of health.
        _ if side == Side::Have || is_health(text) => "user-up",
        _ => return None,
    };
    Some(choice.to_owned())
}

/// An object's `name` may be given as its full path.
fn own_name(text: &str, scope: &Scope) -> Option<String> {
    let path = scope.own_path(text);
    path.starts_with(&scope.own_path("")).then(|| split_leaf(&path).1.to_owned())
}

fn destination(text: &str, scope: &Scope) -> Option<String> {
    let path = scope.own_path(text);
    let (folder, leaf) = split_leaf(&path);
    Some([folder, "/", &address::endpoint(leaf, scope)?].concat())
}

pub(crate) fn member_path(name: String, scope: &Scope) -> String {
    let path = if name.starts_with('/') { name } else { scope.own_path(&name) };
    let (folder, leaf) = split_leaf(&path);
    match address::endpoint(leaf, scope) {
        Some(endpoint) if endpoint != leaf => [folder, "/", &endpoint].concat(),
        _ => path,
    }
}

fn translation(text: &str, scope: &Scope) -> Option<String> {
    let path = scope.own_path(set(text)?);
    let (folder, leaf) = split_leaf(&path);
    Some(format!("{folder}/{}", address::name(leaf, scope)))
}

/// An element's name, by itself or in a JSON list of one, in its canonical form if it has one.
fn listed(parts: &str, canonical: impl Fn(&str) -> Option<String>) -> String {
    let name = match serde_json::from_str::<[serde_json::Value; 1]>(parts) {
        Ok([serde_json::Value::String(name)]) => name,
        Ok([number]) => number.to_string(),
        Err(_) => parts.to_owned(),
    };
    canonical(&name).unwrap_or_else(|| name.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The path that a JSON list of partition, folder and name spells.
fn joined(parts: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Part<'p>(#[serde(borrow)] Cow<'p, str>);
    let parts: [Option<Part<'_>>; 3] = serde_json::from_str(parts).ok()?;
    let [partition, folder, name] = parts.each_ref().map(|part| Some(&*part.as_ref()?.0));
    Some(join_path(partition, folder, name?))
}
