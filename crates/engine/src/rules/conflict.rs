//! Faults that show only when rules are seen together, or beside a plugin.

use foldhash::HashMap;

use super::fact::{Fact, Key};
use super::{Rule, Rules, Stated};
use crate::form::{Form, suggest};
use crate::scalar::{BUILT_IN, Comparison};

pub(super) fn unknown_comparisons(rules: &Rules, known: &[String], form: &mut Form) {
    for rule in rules.0.iter() {
        for name in rule.facts.iter().flat_map(|stated| custom_names(&stated.fact)) {
            if !known.iter().any(|known| known == name) {
                let built_in = BUILT_IN.iter().map(|(name, _)| *name);
                let help = match name {
                    "set" | "ordered" => format!("write `list: {name}`"),
                    _ => suggest(name, built_in.chain(known.iter().map(String::as_str))),
                };
                form.report(rule.problem(format!("there is no comparison `{name}`")).help(help));
            }
        }
    }
}

fn custom_names(fact: &Fact) -> Vec<&str> {
    match fact {
        Fact::Comparison(all) => all
            .iter()
            .filter(|it| matches!(it, Comparison::Custom(_)))
            .map(Comparison::name)
            .collect(),
        Fact::Key(Some(key)) => match &**key {
            Key::FirstOf(all) => all.iter().filter_map(|key| key.joined_by.as_deref()).collect(),
            Key::Beside(_) => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Two rules contradict each other if they say different things about one path and neither is
/// the more specific.
pub(super) fn contradictions(rules: &Rules, form: &mut Form) {
    let mut seen: HashMap<_, Vec<(&Rule, &Stated)>> = HashMap::default();
    for rule in rules.0.iter().filter(|rule| rule.shorthand().is_none()) {
        for pattern in rule.patterns.iter() {
            for stated in &rule.facts {
                let earlier = seen
                    .entry((rule.level, &pattern.steps, pattern.is_in_model, stated.key))
                    .or_default();
                let rival = earlier.iter().find(|(other, theirs)| {
                    theirs.written != stated.written && apply_together(rule, other)
                });
                if let Some((other, theirs)) = rival {
                    let (key, place) = (stated.key, other.origin.place());
                    let message = format!(
                        "`{key}: {}` conflicts with `{key}: {}` for the same path at {place}",
                        stated.written, theirs.written
                    );
                    form.report(
                        rule.problem(message).help("drop one, or make its path more specific"),
                    );
                }
                earlier.push((rule, stated));
            }
        }
    }
}

fn apply_together(one: &Rule, other: &Rule) -> bool {
    let share_a_resource = one.resources.iter().any(|glob| other.resources.contains(glob));
    one.when == other.when
        && (one.plugin.is_none() || other.plugin.is_none() || one.plugin == other.plugin)
        && (share_a_resource || one.resources.is_empty() && other.resources.is_empty())
}
