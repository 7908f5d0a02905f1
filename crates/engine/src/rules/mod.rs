//! Rules: vendor and user knowledge, as data.

mod astray;
mod automaton;
mod by_segment;
mod conflict;
mod exits;
pub(crate) mod fact;
mod facts;
mod groups;
mod parse;
mod pattern;
mod table;

use std::sync::Arc;

pub(crate) use astray::paths_astray;
pub(crate) use automaton::{Automaton, Place};
pub(crate) use by_segment::BySegment;
pub(crate) use facts::{Facts, Topic};
pub(crate) use parse::OTHER_KEYS;
pub(crate) use pattern::Pattern;
pub use table::{FACTS, FactKey};

use self::fact::{Fact, Unmentioned};
use crate::doc::{Doc, Node};
use crate::form::Form;
use crate::glob::UriGlob;
use crate::lesson::Lesson;
use crate::path::Step;
use crate::scalar::Comparison;
use crate::{Problem, Problems};

/// Whose rules these are. Where rules disagree, a later level beats an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// A plugin's facts about one type, made from an API description. They beat the plugin's
    /// general rules, and lose to those that name a resource.
    Generated,
    /// A plugin's own rules.
    Plugin,
    /// The user's rule files.
    User,
    /// The fields of a resource's kind.
    Kind,
    /// The resource's own rules.
    Resource,
}

/// Rules that have been read and checked. Cheap to clone.
#[derive(Debug, Clone, Default)]
pub struct Rules(pub(crate) Arc<Vec<Arc<Rule>>>);

#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub level: Level,
    /// The plugin that it is meant for, if its file names one.
    pub plugin: Option<Arc<str>>,
    /// Empty for every resource.
    pub resources: Vec<UriGlob>,
    pub when: Vec<Condition>,
    pub patterns: Arc<Vec<Pattern>>,
    pub facts: Vec<Stated>,
    pub lessons: Vec<Lesson>,
    pub why: Arc<str>,
    /// Where it was written, as a problem without a message.
    pub origin: Problem,
}

/// A fact with the words that it was written in.
#[derive(Debug, Clone)]
pub(crate) struct Stated {
    pub fact: Fact,
    pub key: &'static str,
    pub written: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Condition {
    Method(String),
    /// The live value at these names, or failing that the wanted one, is one of these.
    Value(Vec<String>, Vec<String>),
}

impl std::fmt::Display for Condition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Method(method) => write!(formatter, "the method is {method}"),
            Self::Value(names, values) => {
                write!(formatter, "/{} is {}", names.join("/"), values.join(" or "))
            }
        }
    }
}

impl Rules {
    /// Reads a rule file, in YAML or JSON. `name` is what problems call it.
    pub fn parse(name: &str, bytes: impl Into<Vec<u8>>, level: Level) -> Result<Self, Problems> {
        Self::from_docs(&Doc::parse(name, bytes)?, level)
    }

    /// Reads documents that each have the form of a rule file.
    #[doc(hidden)]
    pub fn from_docs(docs: &[Doc], level: Level) -> Result<Self, Problems> {
        let mut form = Form::default();
        let mut rules = Self::default();
        for doc in docs {
            doc.check_limits()?;
            form.unique_keys(doc.root());
            rules.extend(&parse::file(doc.root(), level, &mut form));
        }
        form.finish(rules)
    }

    /// Reads a list of rules that stands inside another document. What could be read is returned
    /// despite mistakes, so that it can still be checked.
    #[doc(hidden)]
    pub fn from_list(list: Node<'_>, level: Level, form: &mut Form) -> Self {
        parse::list(list, level, None, form)
    }

    /// A resource's `keys_ignore`: members of exactly these names are not compared at any
    /// depth, and keep their live values in a write.
    pub fn ignoring<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let pattern = |name: &str| Pattern::new(vec![Step::AnyDepth, Step::ExactName(name.into())]);
        let fact = Fact::Comparison(vec![Comparison::Ignore]);
        let facts = vec![Stated { fact, key: "keys_ignore", written: String::new() }];
        Self::of_resource(
            names.into_iter().map(pattern).collect(),
            facts,
            "It is in `keys_ignore`.",
        )
    }

    /// One entry of a resource's `remove`: whatever is at `path` must be absent.
    pub fn removing(path: &str) -> Result<Self, Problem> {
        let pattern = Pattern::parse(path)?;
        if pattern.steps.iter().all(|step| *step == Step::AnyDepth) {
            let problem = Problem::new("`remove` cannot name the whole resource");
            return Err(problem.help("use `state: absent`"));
        }
        let fact = Fact::Unmentioned(Unmentioned::Forbid);
        let facts = vec![Stated { fact, key: "remove", written: String::new() }];
        Ok(Self::of_resource(vec![pattern], facts, "It is in `remove`."))
    }

    /// Adds one of those. It joins the one before it, which takes far less room than a rule each.
    #[doc(hidden)]
    pub fn add_removal(&mut self, path: &str) -> Result<(), Problem> {
        let added = Self::removing(path)?;
        let new = &added.0[0];
        match Arc::make_mut(&mut self.0).last_mut().and_then(Arc::get_mut) {
            Some(last) if last.shorthand() == new.shorthand() && last.why == new.why => {
                Arc::make_mut(&mut last.patterns).extend_from_slice(&new.patterns);
            }
            _ => self.extend(&added),
        }
        Ok(())
    }

    /// Many of those as one rule. The paths are those of findings.
    #[doc(hidden)]
    pub fn removing_all<'p>(paths: impl Iterator<Item = &'p str>) -> Result<Self, Problem> {
        let fact = Fact::Unmentioned(Unmentioned::Forbid);
        let facts = vec![Stated { fact, key: "remove", written: String::new() }];
        let patterns = paths.map(Pattern::parse).collect::<Result<_, _>>()?;
        Ok(Self::of_resource(patterns, facts, "It is not at its default, and all is managed."))
    }

    /// Adds other rules to these.
    pub fn extend(&mut self, other: &Self) {
        // Most resources have only the rules of their type, and so share one list.
        if self.0.is_empty() {
            self.clone_from(other);
        } else if !other.0.is_empty() {
            Arc::make_mut(&mut self.0).extend_from_slice(&other.0);
        }
    }

    /// These rules, less those from a file that names another plugin.
    #[must_use]
    pub fn for_plugin(&self, name: &str) -> Self {
        let is_meant = |rule: &&Arc<Rule>| rule.plugin.as_deref().is_none_or(|it| it == name);
        Self(Arc::new(self.0.iter().filter(is_meant).cloned().collect()))
    }

    /// The plugins that the rules' files name, each with a problem placed at one such rule.
    #[doc(hidden)]
    pub fn plugins(&self) -> impl Iterator<Item = (&str, &Problem)> {
        self.0.iter().filter_map(|rule| Some((rule.plugin.as_deref()?, &rule.origin)))
    }

    /// Reports rules that contradict each other, and comparisons that are not `known`.
    pub(crate) fn check(&self, known: &[String], form: &mut Form) {
        conflict::unknown_comparisons(self, known, form);
        conflict::contradictions(self, form);
    }

    /// Just what these rules call secret.
    #[doc(hidden)]
    #[must_use]
    pub fn secrets_only(&self) -> Self {
        let only = |rule: &Arc<Rule>| {
            let facts = rule.facts.iter().filter(|stated| matches!(stated.fact, Fact::Secret(_)));
            let facts: Vec<_> = facts.cloned().collect();
            (!facts.is_empty()).then(|| Arc::new(Rule { facts, ..Rule::clone(rule) }))
        };
        Self(Arc::new(self.0.iter().filter_map(only).collect()))
    }

    /// Whether any of them comes from `remove`.
    pub(crate) fn removes_by_name(&self) -> bool {
        self.0.iter().any(|rule| rule.is_a_removal())
    }

    fn of_resource(patterns: Vec<Pattern>, facts: Vec<Stated>, why: &str) -> Self {
        let rule = Rule::new(Level::Resource, patterns, facts, why, Problem::new(""));
        Self(Arc::new(vec![Arc::new(rule)]))
    }
}

impl Rule {
    /// A rule that holds for every resource that it is given to.
    pub(crate) fn new(
        level: Level,
        patterns: Vec<Pattern>,
        facts: Vec<Stated>,
        why: &str,
        origin: Problem,
    ) -> Self {
        let (resources, when) = (Vec::new(), Vec::new());
        let (lessons, why) = (Vec::new(), why.into());
        let patterns = Arc::new(patterns);
        Self { level, plugin: None, resources, when, patterns, facts, lessons, why, origin }
    }

    /// The key of a resource that it stands for, if it was not written as a rule.
    pub(crate) fn shorthand(&self) -> Option<&'static str> {
        match self.facts[..] {
            [Stated { key: key @ ("keys_ignore" | "remove"), .. }] => Some(key),
            _ => None,
        }
    }

    pub(crate) fn is_a_removal(&self) -> bool {
        self.facts
            .iter()
            .any(|stated| matches!(stated.fact, Fact::Unmentioned(Unmentioned::Forbid)))
    }

    pub(crate) fn problem(&self, message: String) -> Problem {
        Problem::new(message).at(&self.origin.file, self.origin.position)
    }
}
