//! Reading rules from a document.

use std::sync::Arc;

use serde_json::Value;

use super::fact::{
    Fact, Key, KeyFields, Order, ReadFrom, ReadOnly, Secret, Unique, Unmentioned, Updatable,
};
use super::{Condition, Level, Pattern, Rule, Rules, Stated};
use crate::doc::{Doc, Node, Shape};
use crate::form::{Fields, Form, named_members, one_or_many};
use crate::glob::{Glob, UriGlob};
use crate::lesson::{LEARNED, Lesson};
use crate::members::Names;
use crate::path::{self, Step};
use crate::scalar::Comparison;

const FORMAT: u32 = 1;
/// The keys of a rule that state no fact about a place.
pub(crate) const OTHER_KEYS: [&str; 6] = ["resource", "path", "model", "when", "why", LEARNED];
pub(crate) const FACT_KEYS: [&str; 21] = [
    "comparison",
    "updatable",
    "read_only",
    "write_only",
    "secret",
    "masks",
    "default",
    "unset",
    "names",
    "read_from",
    "reference",
    "unmentioned",
    "sent_whole",
    "list",
    "key",
    "unique",
    "rank",
    "single",
    "server_added",
    "unmanaged",
    "query_sees_text",
];

/// A mapping with `rules`, or just the list.
pub(super) fn file(root: Node<'_>, level: Level, form: &mut Form) -> Rules {
    match root.shape() {
        Shape::Null => return Rules::default(),
        Shape::List => return list(root, level, None, form),
        _ => {}
    }
    let Some(fields) = form.fields(root, "a rule file", &["format", "plugin", "rules"]) else {
        return Rules::default();
    };
    form.format(fields, FORMAT);
    let plugin = fields.get("plugin").and_then(|node| form.text(node, "`plugin`")).map(Arc::from);
    fields.get("rules").map(|rules| list(rules, level, plugin, form)).unwrap_or_default()
}

pub(super) fn list(
    node: Node<'_>,
    level: Level,
    plugin: Option<Arc<str>>,
    form: &mut Form,
) -> Rules {
    let known = [&OTHER_KEYS[..], &FACT_KEYS].concat();
    let rules = form.list(node, "`rules`").into_iter().filter_map(|node| {
        let fields = form.fields(node, "a rule", &known)?;
        let has_unknown_key = node.members().any(|(name, _)| !known.contains(&name));
        let rule = rule(node, fields, level, form);
        if !FACT_KEYS.iter().chain([&LEARNED]).any(|key| fields.get(key).is_some())
            && !has_unknown_key
        {
            let problem = node.problem("this rule says nothing about its path");
            form.report(problem.help("add `comparison`, `updatable`, `list` or another fact"));
        }
        if fields.get("path").or(fields.get("model")).is_none() && !has_unknown_key {
            form.report(node.problem("this rule has no `path`").help("`**` is every path"));
        }
        Some(Arc::new(Rule { plugin: plugin.clone(), ..rule }))
    });
    Rules(rules.collect())
}

fn rule(node: Node<'_>, fields: Fields<'_>, level: Level, form: &mut Form) -> Rule {
    let mut patterns = Vec::new();
    for (key, is_in_model) in [("path", false), ("model", true)] {
        for text in fields.get(key).map(|node| form.texts(node, "a path")).unwrap_or_default() {
            match Pattern::parse(text.text()) {
                Ok(pattern) => patterns.push(Pattern { is_in_model, ..pattern }),
                Err(problem) => form.report(text.place(problem)),
            }
        }
    }
    let facts: Vec<_> =
        FACT_KEYS.iter().filter_map(|key| read_fact(key, fields.get(key)?, form)).collect();
    let learned =
        fields.get(LEARNED).into_iter().flat_map(|it| patterns.iter().map(move |path| (path, it)));
    let lessons = learned.filter_map(|(path, it)| Lesson::read(&path.written, it, form)).collect();
    let origin = node.problem("");
    let why = fields.get("why").and_then(|why| form.text(why, "`why`"));
    let why = why
        .map_or_else(|| format!("The rule at {} says so.", origin.place()), |it| it.trim().into());
    let resources = fields.get("resource").map(|node| form.texts(node, "`resource`"));
    for url in resources.iter().flatten().filter(|it| is_url(it.text())) {
        let problem = url.problem("`resource` is a whole URL, which cannot match anything");
        form.report(problem.help("keep only the path"));
    }
    // A lesson is found by its path's text, and gives the automaton nothing to do.
    patterns.retain(|_| !facts.is_empty());
    Rule {
        lessons,
        resources: resources.iter().flatten().flat_map(|node| uri_globs(node.text())).collect(),
        when: fields.get("when").map(|when| conditions(when, form)).unwrap_or_default(),
        ..Rule::new(level, patterns, facts, &why, origin)
    }
}

fn is_url(pattern: &str) -> bool {
    pattern.split_once("://").is_some_and(|(scheme, _)| !scheme.contains(['/', '?']))
}

/// A pattern that does not start at the root may start anywhere, and may be just a type.
fn uri_globs(pattern: &str) -> Vec<UriGlob> {
    if pattern.starts_with('/') || pattern.starts_with("**") {
        return vec![UriGlob::new(pattern)];
    }
    let named = (!pattern.ends_with('*')).then(|| format!("**/{pattern}/*"));
    [format!("**/{pattern}")]
        .into_iter()
        .chain(named)
        .map(|pattern| UriGlob::new(&pattern))
        .collect()
}

fn conditions(node: Node<'_>, form: &mut Form) -> Vec<Condition> {
    form.mapping(node, "`when`");
    let read = |(name, value): (Node<'_>, Node<'_>)| {
        if name.text() == "method" {
            return Some(Condition::Method(form.text(value, "`method`")?.to_uppercase()));
        }
        if !name.text().starts_with('/') {
            let problem = name.problem(format!("unknown key `{}` in `when`", name.text()));
            form.report(problem.help("use `method`, or a path that starts with `/`"));
            return None;
        }
        let values = form.texts(value, "a value in `when`");
        let values = values.iter().map(|value| value.text().to_owned()).collect();
        Some(Condition::Value(names(name, form)?, values))
    };
    named_members(node).filter_map(read).collect()
}

/// Reads the value of one of `FACT_KEYS`.
pub(crate) fn read_fact(key: &'static str, node: Node<'_>, form: &mut Form) -> Option<Stated> {
    let what = &format!("`{key}`");
    let values = || Arc::new(Doc::from(&one_or_many(node).map(Node::to_value).collect::<Value>()));
    let fact = match key {
        "comparison" => Fact::Comparison(
            form.texts(node, what).iter().map(|name| Comparison::named(name.text())).collect(),
        ),
        "updatable" => Fact::Updatable(form.choice(
            node,
            what,
            &[("true", Updatable::Yes), ("false", Updatable::No), ("upward", Updatable::Upward)],
        )?),
        "read_only" => Fact::ReadOnly(form.choice(
            node,
            what,
            &[("true", ReadOnly::Yes), ("false", ReadOnly::No), ("objects", ReadOnly::Objects)],
        )?),
        "write_only" => Fact::WriteOnly(form.flag(node, what)?),
        "secret" => Fact::Secret(form.choice(
            node,
            what,
            &[
                ("true", Secret::Yes),
                ("false", Secret::No),
                ("encrypted", Secret::Encrypted),
                ("compared", Secret::Compared),
                ("scalar", Secret::Scalar),
            ],
        )?),
        "masks" => {
            Fact::Masks(form.texts(node, what).iter().map(|it| Glob::new(it.text())).collect())
        }
        "default" => Fact::Default(Arc::new(Doc::from(&node.to_value()))),
        "unset" => Fact::Unset(values()),
        "names" => Fact::Names(form.choice(
            node,
            what,
            &[
                ("exact", Names::Exact),
                ("insensitive", Names::Insensitive),
                ("local", Names::Local),
            ],
        )?),
        "read_from" => Fact::ReadFrom(Arc::new(read_from(node, form)?)),
        "reference" => Fact::Reference(form.text(node, what)?.into()),
        "unmentioned" => Fact::Unmentioned(form.choice(
            node,
            what,
            &[
                ("keep", Unmentioned::Keep),
                ("remove", Unmentioned::Remove),
                ("remove-from-mentioned", Unmentioned::RemoveFromMentioned),
            ],
        )?),
        "sent_whole" => Fact::SentWhole(form.flag(node, what)?),
        "list" => Fact::List(form.choice(
            node,
            what,
            &[("ordered", Order::Ordered), ("set", Order::Set), ("keyed", Order::Set)],
        )?),
        "key" if node.shape() == Shape::Boolean && node.text() == "false" => Fact::Key(None),
        "key" => Fact::Key(Some(Arc::new(list_key(node, form)?))),
        "unique" if node.shape() == Shape::Boolean => {
            Fact::Unique(if form.flag(node, what)? { Unique::Yes } else { Unique::No })
        }
        "unique" => Fact::Unique(Unique::With(form.text(node, what)?.into())),
        "rank" => Fact::Rank(form.text(node, what)?.into()),
        "single" => Fact::Single(form.flag(node, what)?),
        "server_added" | "unmanaged" => {
            one_or_many(node)
                .try_for_each(|it| form.mapping(it, "an element pattern").map(drop))?;
            if key == "unmanaged" { Fact::Unmanaged(values()) } else { Fact::ServerAdded(values()) }
        }
        _ => Fact::QuerySeesText(form.flag(node, what)?),
    };
    let written =
        if node.is_container() { node.to_value().to_string() } else { node.text().into() };
    Some(Stated { fact, key, written })
}

fn read_from(node: Node<'_>, form: &mut Form) -> Option<ReadFrom> {
    let text = form.text(node, "`read_from`")?;
    let names: Vec<_> = text.trim_start_matches('/').split('/').map(str::to_owned).collect();
    if names.iter().any(|name| name.is_empty() || name.contains(['[', '"'])) {
        let problem = node.problem("`read_from` takes names only");
        form.report(problem.help("write it like /properties/name, or *Reference/items"));
        return None;
    }
    Some(ReadFrom { is_from_root: text.starts_with('/'), names })
}

fn list_key(node: Node<'_>, form: &mut Form) -> Option<Key> {
    if let Some(beside) = node.get("beside") {
        form.fields(node, "`key`", &["beside"])?;
        return Some(Key::Beside(form.text(beside, "`beside`")?.to_owned()));
    }
    let Some(choices) = node.get("first_of") else {
        return Some(Key::FirstOf(vec![key_fields(node, form)?]));
    };
    form.fields(node, "`key`", &["first_of"])?;
    let choices = form.list(choices, "`first_of`");
    Some(Key::FirstOf(choices.into_iter().filter_map(|it| key_fields(it, form)).collect()))
}

fn key_fields(node: Node<'_>, form: &mut Form) -> Option<KeyFields> {
    let (mut listed, mut joined_by) = (Some(node), None);
    if node.shape() == Shape::Object {
        let fields = form.fields(node, "`key`", &["fields", "joined_by", "first_of", "beside"])?;
        listed = fields.get("fields");
        joined_by =
            fields.get("joined_by").and_then(|it| form.text(it, "`joined_by`")).map(Arc::from);
    }
    let listed = listed.map(|listed| form.texts(listed, "a key field")).unwrap_or_default();
    if listed.is_empty() {
        form.report(node.problem("`key` names no field").help("write it like `key: name`"));
        return None;
    }
    let fields = listed.into_iter().map(|field| names(field, form)).collect::<Option<_>>()?;
    Some(KeyFields { fields, joined_by })
}

/// A path that goes through objects only.
fn names(node: Node<'_>, form: &mut Form) -> Option<Vec<String>> {
    let name = |step| if let Step::Name(name) = step { Some(name) } else { None };
    let steps = path::parse(node.text()).ok().filter(|steps| !steps.is_empty());
    let names = steps.and_then(|steps| steps.into_iter().map(name).collect());
    if names.is_none() {
        let problem = node.problem(format!("`{}` is not a path of plain names", node.text()));
        form.report(problem.help("write it like /properties/name, with no wildcard or element"));
    }
    names
}
