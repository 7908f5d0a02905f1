//! A user's paths that cannot match, as the shape of a resource's `config` shows.

use super::{Level, Rule};
use crate::Problem;
use crate::doc::{Node, Shape};
use crate::path::Step;

/// The first of a rule's paths that goes astray in `config`, or each such entry of `remove`.
pub(crate) fn paths_astray(rule: &Rule, config: Node<'_>) -> Vec<Problem> {
    let is_own = match rule.level {
        Level::Resource => true,
        Level::User => false,
        _ => return Vec::new(),
    };
    let astray =
        rule.patterns.iter().filter(|pattern| !pattern.is_in_model).filter_map(|pattern| {
            let fix = (is_own && has_extra_start(&pattern.steps, config))
                .then_some("a path starts inside `config`, so leave that name out")
                .or_else(|| follow(&pattern.steps, config, is_own))?;
            let message = format!("the path `{}` cannot match anything", pattern.written);
            Some(rule.problem(message).help(fix))
        });
    astray.take(if rule.shorthand().is_some() { usize::MAX } else { 1 }).collect()
}

fn has_extra_start(steps: &[Step], config: Node<'_>) -> bool {
    let [Step::Name(first), Step::Name(second), ..] = steps else { return false };
    first == "config"
        && config.get(second).is_some()
        && config.members().all(|(name, _)| !name.ends_with("config"))
}

/// A rule file's path may be meant for another resource, in which the same name is no list. So
/// unless the rule `is_own`, only what is plainly meant for an element counts.
fn follow(steps: &[Step], node: Node<'_>, is_own: bool) -> Option<&'static str> {
    const BY_KEY: &str =
        "it runs into a list, whose elements are written [key] or [*], with no slash";
    let (step, rest) = steps.split_first()?;
    match (step, node.shape()) {
        (Step::Name(name), Shape::Object) => match node.get(name) {
            Some(member) => follow(rest, member, is_own),
            None => {
                let (first, _) = name.split_once('.')?;
                let inner = name.split('.').skip(1).try_fold(node.get(first)?, Node::get);
                inner.map(|_| "put `/` between names, not `.`")
            }
        },
        (Step::Key(_) | Step::AnyElement, Shape::List) => {
            follow(rest, node.elements().next()?, is_own)
        }
        (Step::Name(name), Shape::List) if is_own || name.parse::<usize>().is_ok() => Some(BY_KEY),
        (Step::Names(_), Shape::List) if is_own => Some(BY_KEY),
        (Step::Names(_), Shape::List) if let Some(Step::Name(next)) = rest.first() => {
            node.elements().next()?.get(next).map(|_| BY_KEY)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Doc, Rules};

    #[test]
    fn each_entry_of_remove_that_goes_astray_is_reported() {
        let mut rules = Rules::default();
        for path in ["/list/a", "/list[b]", "/list/c"] {
            rules.add_removal(path).unwrap();
        }
        let config = Doc::from_json("", r#"{"list": []}"#).unwrap();
        let astray = rules.0.iter().flat_map(|rule| paths_astray(rule, config.root()));
        assert_eq!(
            astray.map(|problem| problem.message).collect::<Vec<_>>(),
            ["/list/a", "/list/c"].map(|path| format!("the path `{path}` cannot match anything"))
        );
    }
}
