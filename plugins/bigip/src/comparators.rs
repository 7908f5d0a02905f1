//! Decisions on whole fields, by the names that rules use.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use sha_crypt::{PasswordVerifier, ShaCrypt, password_hash};
use trueup_sdk::{Answer, Error, Field, Result};

use crate::catalog::Place;
use crate::element::{self, is_on, is_set};
use crate::scope::{Scope, is_unset};
use crate::syntax::monitor::{self, MonitorRule};

type Comparator = fn(&Field, &Scope) -> Result<Answer>;

/// Each is asked only about a field in which the rules find a difference.
pub(crate) const COMPARATORS: [(&str, Comparator); 10] = [
    ("asm-guard", |field, _| asm_guard(field)),
    ("cipher-choice", |field, _| Ok(displacing(field, "ltm/profile/client-ssl"))),
    ("file-content", |field, _| Ok(file_content(field))),
    ("monitor-rule", |field, scope| Ok(monitor_rule(field, scope))),
    ("password-hash", |field, _| Ok(password_hash(field))),
    ("profiles", |field, scope| Ok(profiles(field, scope))),
    ("route-way", |field, _| Ok(displacing(field, "net/route"))),
    ("typed-reference", |field, scope| Ok(typed_reference(field, scope))),
    ("user-defined", |field, _| Ok(user_defined(field))),
    ("word-set", |field, _| Ok(word_set(field))),
];

/// Those that look at no other field.
pub(crate) const LONE: [&str; 4] = ["monitor-rule", "profiles", "typed-reference", "word-set"];

/// That of SHA-256 crypt with no salt. Anything shorter has been masked.
const SHORTEST_HASH: usize = 47;

/// The conditions under which F5's modules let a rule enable ASM.
const ASM_CONDITIONS: [&str; 3] = ["httpUri", "httpHost", "tcp"];

fn asm_guard(field: &Field) -> Result<Answer> {
    let rule = if field.want["actions"].is_null() { &field.have } else { &field.want };
    let enables_asm =
        element::list(rule, "actions").iter().any(|it| is_on(&it["asm"]) && is_on(&it["enable"]));
    let is_allowed = |condition: &Value| ASM_CONDITIONS.iter().any(|it| is_on(&condition[it]));
    if enables_asm && !element::list(&field.want, &field.name).iter().all(is_allowed) {
        return Err(Error::new(
            "a rule that enables ASM must match all traffic, or only on httpUri, httpHost or tcp; \
             to allow this, add the rule {path: \"**/conditions\", comparison: text}",
        ));
    }
    Ok(Answer::Default)
}

/// An account shows a salted hash of its password, to a role that may see it.
fn password_hash(field: &Field) -> Answer {
    let wanted = &field.want[&field.name];
    let password = wanted.as_str().map_or_else(|| wanted.to_string(), str::to_owned);
    let hash = field.have["encryptedPassword"].as_str().unwrap_or_default();
    match ShaCrypt::default().verify_password(password.as_bytes(), hash) {
        Ok(()) => Answer::Same,
        Err(password_hash::Error::PasswordInvalid) if hash.len() >= SHORTEST_HASH => {
            Answer::Default
        }
        Err(_) => Answer::NotCompared(
            "The device shows no hash that the password can be checked against.".into(),
        ),
    }
}

/// New content is loaded by writing `sourcePath` again, even if that is unchanged.
fn file_content(field: &Field) -> Answer {
    let source = &field.want["sourcePath"];
    if source.is_null() {
        return Answer::Default;
    }
    Answer::Fields(Map::from_iter([
        (field.name.clone(), field.wanted().clone()),
        ("sourcePath".to_owned(), source.clone()),
    ]))
}

fn monitor_rule(field: &Field, scope: &Scope) -> Answer {
    match (MonitorRule::parse(field.wanted()), MonitorRule::parse(field.live())) {
        (Some(wanted), Some(live)) if wanted.is_met_by(&live, scope) => Answer::Same,
        (Some(wanted), _) if field.wanted().is_array() => Answer::Value(wanted.to_string().into()),
        _ => Answer::Default,
    }
}

/// Covers what a key cannot: a bare stock name has two possible paths.
fn profiles(field: &Field, scope: &Scope) -> Answer {
    let wanted = element::list(&field.want, &field.name);
    let live = element::list(&field.have, &field.name);
    let is_met = |wanted: &Value, live: &Value| {
        let names = element::name(wanted).zip(element::name(live));
        let mut settings = wanted.as_object().into_iter().flatten();
        names.is_some_and(|(name, path)| scope.refers_to(&name, &path))
            && settings.all(|(setting, value)| setting == "name" || live[setting] == *value)
    };
    let is_list = field.wanted().as_str().map_or(field.wanted().is_array(), is_unset);
    let automatic: &[&str] = if wanted.is_empty() {
        &["/Common/fastL4"]
    } else {
        &["/Common/tcp", "/Common/udp", "/Common/sctp"]
    };
    let is_automatic = |live: &Value| {
        live["context"] == "all" && element::name(live).is_some_and(|it| automatic.contains(&&*it))
    };
    let is_same = is_list
        && wanted.iter().all(|wanted| live.iter().any(|live| is_met(wanted, live)))
        && live.iter().all(|live| is_automatic(live) || wanted.iter().any(|it| is_met(it, live)));
    if is_same { Answer::Same } else { Answer::Default }
}

/// Where fields exclude each other, a new one displaces the old, and the plan has to show that.
fn displacing(field: &Field, collection: &str) -> Answer {
    let is_displaced = |other: &&String| is_set(&field.have[other]) && field.want[other].is_null();
    let displaced = Place::of(collection).excludes(&field.name).iter().find(is_displaced);
    let Some(old) = displaced.filter(|_| is_set(field.wanted())) else { return Answer::Default };
    let cleared = if field.have[old].is_boolean() { false.into() } else { "none".into() };
    let fields = [(field.name.clone(), field.wanted().clone()), (old.to_owned(), cleared)];
    Answer::Fields(Map::from_iter(fields))
}

/// `a /Common/web`. The record type counts only if it is given.
fn typed_reference(field: &Field, scope: &Scope) -> Answer {
    let live = field.live().as_str().and_then(|live| live.split_once(' '));
    let is_same = field.wanted().as_str().zip(live).is_some_and(|(wanted, (live_type, path))| {
        let (wanted_type, name) = wanted.split_once(' ').unwrap_or((live_type, wanted));
        wanted_type == live_type && scope.own_path(name) == path
    });
    if is_same { Answer::Same } else { Answer::Default }
}

/// An external monitor's variables are written in one field, and read back under `apiRawValues`.
fn user_defined(field: &Field) -> Answer {
    let Some(mut wanted) = monitor::variables(field.wanted()) else { return Answer::Default };
    let live = monitor::live_variables(&field.have);
    for (name, value) in &mut wanted {
        let Some(((before, after), live)) = value.split_once(Field::KEEP_LIVE).zip(live.get(name))
        else {
            continue;
        };
        if live.strip_prefix(before).is_some_and(|rest| rest.ends_with(after)) {
            value.clone_from(live);
        }
    }
    if wanted == live { Answer::Same } else { Answer::Value(Value::from_iter(wanted)) }
}

fn word_set(field: &Field) -> Answer {
    match (words(field.wanted()), words(field.live())) {
        (Some(wanted), Some(live)) if wanted == live => Answer::Same,
        (Some(wanted), _) if field.wanted().is_string() || field.live().is_string() => {
            Answer::Value(Value::from_iter(wanted))
        }
        _ => Answer::Default,
    }
}

/// A list of words, or text such as `{ a b }`.
fn words(value: &Value) -> Option<BTreeSet<&str>> {
    let words: Vec<_> = match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.split([' ', '{', '}']).collect(),
        _ => value.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?,
    };
    Some(words.into_iter().filter(|word| !is_unset(word)).collect())
}
