//! The engine: rules and comparators, ready to compare any number of resources.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use crate::compare::Walk;
use crate::custom::Comparators;
use crate::doc::Node;
use crate::form::Form;
use crate::glob::UriGlob;
use crate::job::Job;
use crate::resource::{Action, Diff, Options, Resource};
use crate::rules::{
    Automaton, BySegment, Condition, Level, Pattern, Place, Rule, Rules, paths_astray,
};
use crate::scalar::Scalars;
use crate::{Problem, Problems, path};

/// Compiled rule sets kept for reuse. Past this many the cache starts again.
const MOST_CACHED: usize = 1024;

/// The rules that apply, each with the specificity of its resource pattern.
type Applying<'r> = Vec<(&'r Arc<Rule>, (usize, usize))>;

/// The same, as a key that is quick to hash.
#[derive(PartialEq, Eq, Hash)]
struct Selection {
    /// For each rule, its address, or 0 for a shorthand, and its specificity.
    numbers: Vec<usize>,
    /// Each `keys_ignore` or `remove`, which thousands of resources may state alike.
    shorthands: Vec<(&'static str, Arc<Vec<Pattern>>)>,
}

impl Selection {
    fn of(applying: &Applying<'_>) -> Self {
        let (mut numbers, mut shorthands) = (Vec::with_capacity(3 * applying.len()), Vec::new());
        // An automaton holds each rule that has a pattern, so no other can come to have its address.
        for (rule, specificity) in applying.iter().filter(|(rule, _)| !rule.patterns.is_empty()) {
            let mut address = Arc::as_ptr(rule).addr();
            if let Some(key) = rule.shorthand() {
                shorthands.push((key, Arc::clone(&rule.patterns)));
                address = 0;
            }
            numbers.extend([address, specificity.0, specificity.1]);
        }
        Self { numbers, shorthands }
    }
}

/// Compares resources. It does no I/O, and can be shared between threads.
pub struct Engine {
    rules: Rules,
    /// Those of them that a user wrote.
    users_rules: Vec<Arc<Rule>>,
    by_segment: BySegment,
    custom: Arc<dyn Comparators>,
    comparators: Arc<[String]>,
    custom_names: Vec<String>,
    compiled: Mutex<HashMap<Selection, Arc<Automaton>>>,
}

impl Default for Engine {
    /// An engine with no rules, for which different means changed.
    fn default() -> Self {
        Self::unchecked(Rules::default(), Arc::new(()))
    }
}

impl Engine {
    /// Fails if two rules conflict, or one names a comparison that does not exist.
    pub fn new(rules: Rules, custom: Arc<dyn Comparators>) -> Result<Self, Problems> {
        let engine = Self::unchecked(rules, custom);
        engine.check(&engine.rules)?;
        Ok(engine)
    }

    fn unchecked(rules: Rules, custom: Arc<dyn Comparators>) -> Self {
        let comparators = custom.comparators();
        let custom_names = [custom.normalisers(), comparators.clone()].concat();
        Self {
            users_rules: rules.0.iter().filter(is_users).cloned().collect(),
            by_segment: BySegment::new(&rules),
            rules,
            custom,
            comparators: comparators.into(),
            custom_names,
            compiled: Mutex::default(),
        }
    }

    /// Checks a resource's own rules, as `new` checks the engine's.
    pub fn check(&self, rules: &Rules) -> Result<(), Problems> {
        let mut form = Form::default();
        rules.check(&self.custom_names, &mut form);
        form.finish(())
    }

    /// Compares a resource with what is live. `have` is `None`, or null, if nothing is.
    ///
    /// Fails if a comparator refuses the change, or the resource's query fails.
    pub fn diff(
        &self,
        resource: &Resource<'_>,
        have: Option<Node<'_>>,
        options: Options,
    ) -> Result<Diff, Problem> {
        have.iter().chain(&resource.config).try_for_each(|side| side.doc().check_limits())?;
        let have = have.filter(|have| !have.is_null());
        let applying =
            self.applying(resource, |names, values| is_one_of(names, values, resource, have));
        self.with_rules(&applying, resource, |root, scalars| {
            let compare = |have, is_creating| {
                let job = Job { resource, root, scalars, options, is_creating };
                job.diff(have, applying.iter().map(|(rule, _)| &***rule))
            };
            match (resource.is_absent, have) {
                (true, None) => Ok(Diff::bare(Action::None)),
                (true, Some(have)) => {
                    let is_empty =
                        resource.is_container && !Walk::new(root, scalars).is_configured(have);
                    Ok(Diff::bare(if is_empty { Action::None } else { Action::Delete }))
                }
                (false, None) if resource.is_container => match compare(None, false)? {
                    diff if diff.action == Action::None => Ok(diff),
                    _ => compare(None, true),
                },
                (false, None) => compare(None, true),
                (false, Some(have)) => compare(Some(have), false),
            }
        })
    }

    /// The user's rules for a resource whose paths cannot match its `config`.
    #[doc(hidden)]
    pub fn paths_astray(&self, resource: &Resource<'_>) -> Vec<Problem> {
        let Some(config) = resource.config else { return Vec::new() };
        let all = self.users_rules.iter().chain(resource.rules.0.iter().filter(is_users));
        let mut astray = Vec::new();
        for rule in all {
            astray.extend(paths_astray(rule, config).into_iter().map(|problem| (rule, problem)));
        }
        if !astray.is_empty() {
            let applying =
                self.applying(resource, |names, values| is_one_of(names, values, resource, None));
            astray.retain(|(rule, _)| applying.iter().any(|(it, _)| Arc::ptr_eq(it, rule)));
        }
        astray.into_iter().map(|(_, problem)| problem).collect()
    }

    /// Gives `work` the place of a resource's `config` among the rules that apply to it.
    pub(crate) fn with_root<T>(
        &self,
        resource: &Resource<'_>,
        have: Option<Node<'_>>,
        work: impl FnOnce(Place<'_>, Scalars<'_>) -> Result<T, String>,
    ) -> Result<T, Problem> {
        let applying =
            self.applying(resource, |names, values| is_one_of(names, values, resource, have));
        self.with_rules(&applying, resource, work)
    }

    fn with_rules<T>(
        &self,
        applying: &Applying<'_>,
        resource: &Resource<'_>,
        work: impl FnOnce(Place<'_>, Scalars<'_>) -> Result<T, String>,
    ) -> Result<T, Problem> {
        let automaton = self.compile(applying);
        let root = automaton.root(path::parse(resource.model_path).map_err(Problem::new)?);
        work(root, Scalars { custom: &*self.custom, context: resource.context })
            .map_err(Problem::new)
    }

    /// `holds` decides a rule's conditions on values.
    pub(crate) fn applying<'r>(
        &'r self,
        resource: &'r Resource<'_>,
        holds: impl Fn(&[String], &[String]) -> bool,
    ) -> Applying<'r> {
        let uri = UriGlob::split(resource.uri);
        let is_met = |condition: &Condition| match condition {
            Condition::Method(method) => method.eq_ignore_ascii_case(resource.method),
            Condition::Value(names, values) => holds(names, values),
        };
        let shared = self.by_segment.candidates(&uri);
        let mut applying = Applying::with_capacity(shared.len() + resource.rules.0.len());
        for rule in shared.iter().map(|at| &self.rules.0[*at]).chain(resource.rules.0.iter()) {
            let mut specificity = rule.resources.is_empty().then_some((0, 0));
            for glob in rule.resources.iter().filter(|glob| glob.matches(&uri)) {
                specificity = specificity.max(Some(glob.specificity()));
            }
            if let Some(specificity) = specificity
                && rule.when.iter().all(is_met)
            {
                applying.push((rule, specificity));
            }
        }
        applying
    }

    pub(crate) fn compile(&self, applying: &Applying<'_>) -> Arc<Automaton> {
        let selection = Selection::of(applying);
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if compiled.len() >= MOST_CACHED {
            compiled.clear();
        }
        let compile = || Arc::new(Automaton::new(applying, Arc::clone(&self.comparators)));
        Arc::clone(compiled.entry(selection).or_insert_with(compile))
    }
}

fn is_users(rule: &&Arc<Rule>) -> bool {
    matches!(rule.level, Level::User | Level::Resource)
}

/// Whether the live value at `names`, or failing that the wanted one, is one of `values`.
fn is_one_of(
    names: &[String],
    values: &[String],
    resource: &Resource<'_>,
    have: Option<Node<'_>>,
) -> bool {
    let mut roots = [have, resource.config].into_iter();
    let found = roots.find_map(|root| names.iter().try_fold(root?, |node, name| node.get(name)));
    found.is_some_and(|found| values.iter().any(|value| value == found.text()))
}
