//! What the host needs for import, undo and `trueup rules`. Not part of the stable API.

use serde_json::Value;

pub use crate::body::FlatBody;
pub use crate::compare::Additions;
use crate::copy::Copier;
use crate::custom::Side;
use crate::doc::{Node, Shape};
pub use crate::export::Export;
use crate::export::Exporter;
pub use crate::lesson::{LEARNED, Lesson};
use crate::path::{self, Step};
pub use crate::resource::{Sending, UncheckedSecret};
use crate::rules::fact::Secret;
use crate::rules::{Level, Place, Rule};
use crate::shapes::Hint;
use crate::{Engine, Options, Problem, Resource};

/// Secrets by their shape.
pub mod shapes {
    pub use crate::shapes::*;
}

/// A rule, in the words that it was written in.
#[derive(Debug, Clone, PartialEq)]
pub struct RuleText {
    pub level: Level,
    /// Its file and line.
    pub origin: String,
    pub paths: Vec<String>,
    pub when: Vec<String>,
    pub facts: Vec<(&'static str, String)>,
    pub why: String,
}

/// Both sides of a comparison with their secrets hidden, and those secrets.
pub struct Shown {
    pub reply: Value,
    /// The reply without its read-only values.
    pub have: Value,
    pub want: Value,
    pub secrets: Vec<String>,
}

pub fn shown(
    engine: &Engine,
    resource: &Resource<'_>,
    live: Option<Node<'_>>,
) -> Result<Shown, Problem> {
    engine.with_root(resource, live, |root, _| {
        let mut secrets = Vec::new();
        let copy = |mut copier: Copier<'_>, node: Option<Node<'_>>| {
            node.and_then(|node| copier.copy(node, root)).unwrap_or_default()
        };
        let reply = copy(Copier::plain(Side::Have).hiding(Some(&mut secrets)), live);
        let have = copy(Copier::shown(Side::Have, &mut secrets), live);
        let want = copy(Copier::plain(Side::Want).hiding(Some(&mut secrets)), resource.config);
        Ok(Shown { reply, have, want, secrets })
    })
}

/// The texts that a resource's `config` has where a rule or a name says that a secret is.
pub fn wanted_secrets(engine: &Engine, resource: &Resource<'_>) -> Result<Vec<String>, Problem> {
    fn add(node: Node<'_>, place: Place<'_>, hint: Hint, texts: &mut Vec<String>) {
        for (name, value) in node.members() {
            add(value, place.member(name), hint.of_member(name, &[Some(node)]), texts);
        }
        for element in node.elements() {
            add(element, place.element(), hint, texts);
        }
        let is_hinted = matches!(hint, Hint::Named | Hint::Declared) && !place.facts().is_no_secret;
        if node.shape() == Shape::Text && (is_hinted || place.facts().secret != Secret::No) {
            texts.push(node.text().to_owned());
        }
    }
    engine.with_root(resource, None, |root, _| {
        let mut texts = Vec::new();
        if let Some(config) = resource.config {
            add(config, root, Hint::None, &mut texts);
        }
        Ok(texts)
    })
}

/// The names that a path starts with, and whether it then goes into a list.
pub fn leading_names(path: &str) -> (Vec<String>, bool) {
    let steps = path::parse(path).unwrap_or_default();
    let name = |step: &Step| if let Step::Name(name) = step { Some(name.clone()) } else { None };
    let names: Vec<_> = steps.iter().map_while(name).collect();
    let is_list = matches!(steps.get(names.len()), Some(Step::Key(_) | Step::AnyElement));
    (names, is_list)
}

/// The names in a path, up to its first wildcard and without its elements.
pub fn all_names(path: &str) -> Vec<String> {
    let mut names = Vec::new();
    for step in path::parse(path).unwrap_or_default() {
        match step {
            Step::Name(name) => names.push(name),
            Step::Key(_) | Step::AnyElement => {}
            _ => break,
        }
    }
    names
}

/// All of a live resource, less defaults.
pub fn whole(
    engine: &Engine,
    resource: &Resource<'_>,
    have: Node<'_>,
    nulls_secrets: bool,
) -> Result<Export, Problem> {
    engine.with_root(resource, Some(have), |root, _| Ok(Exporter::whole(have, root, nulls_secrets)))
}

/// The live values that updating a resource would overwrite, and the paths that it would add.
pub fn overwritten(
    engine: &Engine,
    resource: &Resource<'_>,
    have: Node<'_>,
    options: Options,
) -> Result<Export, Problem> {
    engine.with_root(resource, Some(have), |root, scalars| {
        crate::job::Job { resource, root, scalars, options, is_creating: false }.overwritten(have)
    })
}

/// The rules for a resource, strongest first: those that hold at `path`, or else all that can
/// hold somewhere in it. Conditions on values are taken to be met.
pub fn rules(
    engine: &Engine,
    resource: &Resource<'_>,
    path: Option<&str>,
) -> Result<Vec<RuleText>, Problem> {
    let automaton = engine.compile(&engine.applying(resource, |_, _| true));
    let mut place = automaton.root(path::parse(resource.model_path).map_err(Problem::new)?);
    for step in crate::rules::Pattern::parse(path.unwrap_or("/"))?.steps {
        place = match step {
            Step::Name(name) => place.member(&name),
            Step::Key(key) => place.labelled_element(|| vec![key]),
            Step::AnyElement => place.element(),
            _ => {
                return Err(Problem::new("the path has a wildcard")
                    .help("name one value, with [*] for any element"));
            }
        };
    }
    let learned = engine.applying(resource, |_, _| true).into_iter().flat_map(|(rule, _)| {
        let lessons =
            rule.lessons.iter().filter(|lesson| path.is_none_or(|path| path == lesson.path));
        lessons.map(|lesson| text(rule, vec![lesson.path.clone()])).collect::<Vec<_>>()
    });
    let mut texts: Vec<RuleText> = learned.collect();
    for (rule, written) in place.rules(path.is_some()).rev() {
        let new = text(rule, Vec::new());
        let known = texts
            .iter()
            .position(|known| (&known.origin, &known.facts) == (&new.origin, &new.facts));
        let at = known.unwrap_or_else(|| {
            texts.push(new);
            texts.len() - 1
        });
        if !texts[at].paths.iter().any(|path| path == written) {
            texts[at].paths.push(written.to_owned());
        }
    }
    Ok(texts)
}

fn text(rule: &Rule, paths: Vec<String>) -> RuleText {
    let facts = rule.facts.iter().map(|stated| (stated.key, stated.written.clone()));
    let lessons = rule.lessons.first().map(|lesson| (LEARNED, lesson.to_value().to_string()));
    RuleText {
        level: rule.level,
        origin: rule.origin.place(),
        paths,
        when: rule.when.iter().map(ToString::to_string).collect(),
        facts: facts.chain(lessons).collect(),
        why: rule.why.to_string(),
    }
}
