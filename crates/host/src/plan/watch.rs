//! What a resource's own rules become once its live state is known.
//!
//! `manage: all` is `remove` for whatever an import would write down and `config` leaves out.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use trueup_doc::form::Form;
use trueup_doc::{Doc, Node, Shape};
use trueup_engine::{Finding, Level, Rules, Verdict, inspect};
use trueup_sdk::{Declared, Live, Purpose};

use super::{Subject, Warning, brief, describe};
use crate::expand::slips;
use crate::manifest::Resource;

/// In `out_of_service`, the resource and none of its elements.
pub(crate) const ITSELF: &str = ".";

/// The resource with more rules, if it needs any, and what the user should know.
#[derive(Default)]
pub(crate) struct Adjusted {
    pub resource: Option<Resource>,
    pub warnings: Vec<Warning>,
}

impl Adjusted {
    fn add(&mut self, subject: Subject<'_>, rules: &Rules) {
        self.resource.get_or_insert_with(|| subject.resource.clone()).spec.rules.extend(rules);
    }
}

pub(crate) fn adjust(
    subject: Subject<'_>,
    have: Option<&Doc>,
    live: &Live,
) -> Result<Adjusted, String> {
    let (resource, mut adjusted) = (subject.resource, Adjusted::default());
    let have = have.filter(|have| !have.root().is_null());
    for doubt in resource.doubts.iter() {
        if have.is_some_and(|have| doubt.is_settled_by(have.root())) {
            continue;
        }
        // An offline diff writes nothing, so it has nothing to refuse.
        if doubt.is_slip && subject.sent.is_some() {
            return Err(doubt.problem.to_string());
        }
        let mut problem = doubt.problem.clone();
        problem.file.clear();
        problem.position = None;
        let (code, path) = (Warning::UNKNOWN_FIELD.into(), doubt.path.clone());
        adjusted.warnings.push(Warning { code, path, message: problem.to_string() });
        if doubt.is_of_a_field() {
            adjusted.add(subject, &rules(&json!([{"path": doubt.path, "unset": []}])));
        }
    }
    for (path, why) in &resource.not_evaluated {
        let message = format!("this is neither compared nor sent: {why}");
        adjusted.warnings.push(Warning {
            code: "not-evaluated".into(),
            path: path.clone(),
            message,
        });
    }

    if let Some(config) = resource.config.as_ref().filter(|_| resource.lacks_secrets) {
        for path in lists_named_by_missing_variables(config.node(), "") {
            let why = "The variable that names one of its elements is not set.";
            adjusted
                .add(subject, &rules(&json!([{"path": path, "comparison": "ignore", "why": why}])));
        }
    }

    let Some(have) = have.filter(|_| !resource.is_absent) else { return Ok(adjusted) };
    let removed = removed_scalars(subject, have.root());
    if !resource.manages_all && removed.is_empty() {
        return Ok(adjusted);
    }
    let described = describe::for_purpose(subject, have, live, Purpose::Watch)?;
    for (path, names, value) in removed {
        let is_secret = described
            .omitted
            .iter()
            .any(|it| matches!(it, describe::Omission::Secret(place) if place == path));
        let set = names.iter().try_fold(&described.config, |value, name| value.get(name));
        if set.is_none() && !is_secret {
            adjusted.add(subject, &rules(&json!([{"path": path, "default": value.to_value()}])));
        }
    }
    if resource.manages_all {
        let strays = strays(subject, described.config, live)?;
        let is_in_service_field = |stray: &Finding| {
            inspect::all_names(&stray.path)
                .last()
                .is_some_and(|it| described.service_fields.contains(it))
        };
        let (held, removed): (Vec<_>, Vec<_>) = strays.into_iter().partition(is_in_service_field);
        adjusted.warnings.extend(
            held.iter()
                .filter(|it| !is_stated(resource, it))
                .map(|it| out_of_service(resource, it)),
        );
        if !removed.is_empty() {
            let removal = Rules::removing_all(removed.iter().map(|it| &*it.path));
            adjusted.add(subject, &removal.map_err(|problem| problem.to_string())?);
        }
    }
    Ok(adjusted)
}

fn rules(list: &Value) -> Rules {
    Rules::from_list(Doc::from(list).root(), Level::Resource, &mut Form::default())
}

/// An element whose name is not known cannot be paired, and would seem to be new.
fn lists_named_by_missing_variables(node: Node<'_>, path: &str) -> Vec<String> {
    let is_nameless = |element: Node<'_>| {
        slips::first_missing(element.get("name").unwrap_or(element).text()).is_some()
    };
    if node.elements().any(is_nameless) {
        return vec![path.to_owned()];
    }
    let mut paths = Vec::new();
    for element in node.elements() {
        paths.extend(lists_named_by_missing_variables(element, &format!("{path}[*]")));
    }
    for (name, value) in node.members() {
        let mut inner = path.to_owned();
        trueup_doc::path::push_name(&mut inner, name);
        paths.extend(lists_named_by_missing_variables(value, &inner));
    }
    paths
}

/// The entries of `remove` that name a live value which may be the default, and so as good as gone.
fn removed_scalars<'r>(
    subject: Subject<'r>,
    have: Node<'r>,
) -> Vec<(&'r str, Vec<String>, Node<'r>)> {
    let description = subject.vendor.description();
    let (mut found, mut by_holder) = (Vec::new(), HashMap::<_, HashMap<_, _>>::new());
    let plain = subject.resource.remove.iter().filter(|path| !path.contains(['[', '*']));
    for path in plain.filter(|_| description.removes_to_defaults) {
        let mut names = inspect::all_names(path);
        let Some(last) = names.pop() else { continue };
        by_holder.entry(names).or_default().insert(last, path.as_str());
    }
    // A holder may have thousands of members, so it is gone through just once.
    for (above, paths) in by_holder {
        let holder = above.iter().try_fold(have, |node, name| node.get(name));
        for (name, value) in holder.into_iter().flat_map(Node::members) {
            let is_set_flag = description.shows_only_true_flags && value.shape() == Shape::Boolean;
            if let Some(path) = paths.get(name).filter(|_| !is_set_flag) {
                found.push((*path, [&above[..], &[name.to_owned()]].concat(), value));
            }
        }
    }
    found
}

/// What is `set` on the live resource, and managed by nobody.
pub(crate) fn strays(
    subject: Subject<'_>,
    mut set: Value,
    live: &Live,
) -> Result<Vec<Finding>, String> {
    let location = subject.location(live);
    let mut resource = subject.engine_resource(&location);
    leave_to_neighbours(subject, &mut set);
    // The engine takes an empty `config` for "whatever is there", so this one leaves a name unmanaged.
    let (nothing, set) = (Doc::from(&json!({"-": null})), Doc::from(&set));
    let given = resource.config.filter(|config| config.descendants() > 0);
    let config = *resource.config.insert(given.unwrap_or(nothing.root()));
    if set.root().is_null() || config.is_identical(set.root()) {
        return Ok(Vec::new());
    }
    let removals = |resource: &trueup_engine::Resource<'_>| {
        let diff = subject.vendor.engine.diff(resource, Some(set.root()), Default::default());
        let mut findings = diff.map_err(|problem| problem.to_string())?.findings;
        findings.retain(|it| it.verdict == Verdict::Changed && it.want.is_none());
        Ok::<_, String>(findings)
    };
    let found_anyway = if given.is_some() { removals(&resource)? } else { Vec::new() };
    let found_anyway: HashSet<_> = found_anyway.into_iter().map(|it| it.path).collect();
    resource.rules.extend(everything());
    let mut strays = removals(&resource)?;
    strays.retain(|it| !found_anyway.contains(&it.path));
    Ok(strays)
}

fn everything() -> &'static Rules {
    static RULES: std::sync::LazyLock<Rules> =
        std::sync::LazyLock::new(|| rules(&json!([{"path": "/**", "unmentioned": "remove"}])));
    &RULES
}

fn leave_to_neighbours(subject: Subject<'_>, set: &mut Value) {
    fn subtract(set: &mut Value, given: &Value) {
        let (Some(set), Some(given)) = (set.as_object_mut(), given.as_object()) else { return };
        for (name, inner) in given {
            match set.get_mut(name) {
                Some(value) if inner.is_object() => subtract(value, inner),
                _ => drop(set.shift_remove(name)),
            }
        }
    }
    let Resource { location, neighbours, spec, .. } = subject.resource;
    if neighbours.is_empty() {
        return;
    }
    let is_given = |name: &String| {
        let value = spec.config.as_ref().and_then(|config| config.node().get(name));
        value.is_some_and(|value| !value.is_null())
    };
    // One that only updates an element needs it to stay, just as one that would create it does.
    let as_present: Vec<_> = neighbours.iter().cloned().map(as_present).collect();
    let mut whole = Declared::default();
    whole.location = location.whole();
    whole.config = set.clone();
    for (neighbour, overlap) in
        neighbours.iter().zip(subject.vendor.backend().overlaps(&whole, &as_present))
    {
        if neighbour.location.id == location.id {
            subtract(set, &neighbour.config);
        } else if let Ok(Some(path)) = overlap {
            let names = inspect::leading_names(&path).0;
            if neighbour.must_exist && names.first().is_some_and(is_given) {
                continue;
            }
            subtract(
                set,
                &names.iter().rev().fold(Value::Null, |inner, name| json!({name: inner})),
            );
        }
    }
}

pub(super) fn as_present(mut resource: Declared) -> Declared {
    resource.must_exist = false;
    resource
}

/// Whether `config` has the other half of a pair of flags, or a neighbour has the field itself.
fn is_stated(resource: &Resource, stray: &Finding) -> bool {
    let names = inspect::all_names(&stray.path);
    let has_other_half =
        || resource.config.as_ref().is_some_and(|it| it.node().get("enabled").is_some());
    let is_neighbours = |it: &Declared| {
        let own_name = it.location.id.rsplit(['/', '~']).next().unwrap_or_default();
        stray.path.contains(&format!("{own_name}]"))
            && names.last().is_some_and(|name| !it.config[name].is_null())
    };
    names.len() == 1 && has_other_half() || resource.neighbours.iter().any(is_neighbours)
}

/// Whether the manifest says that this was out of service when it was imported.
pub(crate) fn was_out_of_service(resource: &Resource, path: &str) -> bool {
    let element =
        path.split_once('[').and_then(|(_, rest)| rest.rsplit_once(']')).map(|(key, _)| key);
    let is_it = |name: &String| match element {
        Some(key) => key == name || key.ends_with(&format!("/{name}")),
        None => name == ITSELF,
    };
    resource.out_of_service.iter().any(is_it)
}

fn out_of_service(resource: &Resource, stray: &Finding) -> Warning {
    let (code, what) = match was_out_of_service(resource, &stray.path) {
        true => (Warning::STILL_OUT_OF_SERVICE, "this is still"),
        false => (Warning::OUT_OF_SERVICE, "an operator has taken this"),
    };
    let message = format!(
        "{what} out of service ({}); it is put back only if `config` says so",
        brief(stray.have.as_ref())
    );
    Warning { code: code.into(), path: stray.path.clone(), message }
}
