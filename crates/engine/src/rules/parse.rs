//! Reading rules from a document.

use std::sync::Arc;

use super::{Condition, FACTS, Level, Pattern, Rule, Rules};
use crate::doc::{Node, Shape};
use crate::form::{Fields, Form, named_members};
use crate::glob::UriGlob;
use crate::lesson::{LEARNED, Lesson};
use crate::path::{self, Step};

const FORMAT: u32 = 1;
/// The keys of a rule that state no fact about a place.
pub(crate) const OTHER_KEYS: [&str; 6] = ["resource", "path", "model", "when", "why", LEARNED];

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
    let known = [&OTHER_KEYS[..], &FACTS.each_ref().map(|fact| fact.key)].concat();
    let rules = form.list(node, "`rules`").into_iter().filter_map(|node| {
        let fields = form.fields(node, "a rule", &known)?;
        let has_unknown_key = node.members().any(|(name, _)| !known.contains(&name));
        let rule = rule(node, fields, level, form);
        if !FACTS.iter().map(|fact| fact.key).chain([LEARNED]).any(|key| fields.get(key).is_some())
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
    Rules(Vec::from_iter(rules).into())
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
        FACTS.iter().filter_map(|fact| fact.read(fields.get(fact.key)?, form)).collect();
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

/// A path that goes through objects only.
pub(super) fn names(node: Node<'_>, form: &mut Form) -> Option<Vec<String>> {
    let name = |step| if let Step::Name(name) = step { Some(name) } else { None };
    let steps = path::parse(node.text()).ok().filter(|steps| !steps.is_empty());
    let names = steps.and_then(|steps| steps.into_iter().map(name).collect());
    if names.is_none() {
        let problem = node.problem(format!("`{}` is not a path of plain names", node.text()));
        form.report(problem.help("write it like /properties/name, with no wildcard or element"));
    }
    names
}
