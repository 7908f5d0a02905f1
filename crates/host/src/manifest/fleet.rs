//! All of a manifest's targets, and which of them an entry is meant for.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use reqwest::Url;
use trueup_engine::form::{Form, Fragment, one_or_many, suggest};
use trueup_engine::{Glob, Node, Problem, Shape};

use super::parts::{Definition, Part, definitions, may_be_selected};
use super::settings::Layers;
use super::substitute::Variables;
use super::{Target, target, uri};
use crate::Host;
use crate::plugin::Vendor;
use crate::secrets::Secrets;

/// A target, whether or not it is selected or free of mistakes.
pub(super) struct Member {
    pub name: String,
    pub vendor: Option<Arc<Vendor>>,
    /// Only if it is selected.
    variables: Option<Variables>,
    /// Only if it is both.
    pub target: Option<Target>,
}

impl Member {
    /// A `uri` may be a whole URL on this target, or on plain `localhost`, which is how a device
    /// links to itself. The message never quotes it, since it may hold a password.
    fn check_origin(&self, uri: Node<'_>) -> Result<(), Problem> {
        let ((Some(origin), _), Some(target)) = (uri::split_origin(uri.text()), &self.target)
        else {
            return Ok(());
        };
        let is_own = Url::parse(origin).is_ok_and(|url| {
            let origin = url.origin().ascii_serialization();
            url.authority().find('@').is_none()
                && [&*target.settings.url, "https://localhost"].contains(&&*origin)
        });
        if is_own {
            return Ok(());
        }
        let message =
            format!("`uri` is a whole URL, and does not start with the `url` of `{}`", self.name);
        Err(uri.problem(message).help("keep only the path and query, or name another `target`"))
    }
}

/// The targets, and the position of each name.
pub(super) struct Fleet(pub Vec<Member>, HashMap<String, usize>);

impl Fleet {
    pub(super) fn read(
        parts: &[Part],
        host: &Host,
        is_selected: &dyn Fn(&str) -> bool,
        secrets: &Secrets,
        form: &mut Form,
    ) -> Self {
        let mut defaults = definitions(parts, "defaults", form);
        defaults.retain(|Definition { name, value, .. }| {
            if !host.has_plugin(name.text()) {
                form.report(name.place(host.unknown_plugin(name.text())));
            }
            form.mapping(*value, "a plugin's defaults").is_some()
        });
        let targets = definitions(parts, "targets", form);
        let read = |Definition { name, value, folder }| {
            let (name, what) = (name.text(), format!("the target `{}`", name.text()));
            let vendor = target::vendor(value, &what, host, form);
            let mut member =
                Member { name: name.to_owned(), vendor, variables: None, target: None };
            if let Some(vendor) = member.vendor.as_ref().filter(|_| is_selected(name)) {
                let shared = defaults.iter().find(|it| it.name.text() == vendor.description().name);
                let mappings = [(value, folder)]
                    .into_iter()
                    .chain(shared.map(|it| (it.value, it.folder)))
                    .collect();
                let layers = Layers { what: &what, mappings, secrets };
                member.variables = Some(target::variables(name, &layers, form));
                member.target = target::read(name, &layers, vendor, form);
            }
            member
        };
        let members: Vec<_> = targets.into_iter().map(read).collect();
        let positions = members.iter().map(|member| member.name.clone()).zip(0..).collect();
        Self(members, positions)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|member| &*member.name)
    }

    /// Whether an entry names only targets that exist and were not selected. It is then not read.
    pub(super) fn passes_over(&self, entry: Node<'_>) -> bool {
        let is_left_out = |name: &str| {
            let member = self.1.get(name).map(|at| &self.0[*at]);
            member.is_some_and(|it| it.vendor.is_some() && it.variables.is_none())
        };
        !may_be_selected(entry, &|name| !is_left_out(name))
    }

    /// An entry of `resources` or `scopes` for each target that it is meant for. `known` are
    /// its keys. Without variables, the targets share one fragment.
    pub(super) fn instances(
        &self,
        entry: Node<'_>,
        part: &Part,
        known: &[&str],
        form: &mut Form,
    ) -> Vec<(usize, Fragment)> {
        let uses_variables = part.uses_variables(entry);
        let chosen = self.chosen(entry, known, form);
        let instance = |target: usize| {
            let member = &self.0[target];
            let source = if uses_variables {
                part.instance(entry, member.variables.as_ref()?, form)
            } else {
                part.root.at(entry)
            };
            source.node().get("uri").and_then(|uri| form.take(member.check_origin(uri)));
            Some((target, source))
        };
        chosen.into_iter().filter_map(instance).collect()
    }

    fn chosen(&self, entry: Node<'_>, known: &[&str], form: &mut Form) -> Vec<usize> {
        let written = entry.get("target").filter(|it| it.shape() != Shape::Null);
        if written.is_none() && self.0.len() == 1 {
            return vec![0];
        }
        let Some(written) = written.filter(|it| one_or_many(*it).next().is_some()) else {
            // A misspelt `target` is reported as that.
            if entry.shape() == Shape::Object
                && entry.members().all(|(name, _)| known.contains(&name))
            {
                form.report(match self.0.len() {
                    0 => entry.problem("there is no target for this").help(
                        "define one under `targets`, in this file or another that is read with it",
                    ),
                    _ => entry.problem("this names no `target`").help(suggest("", self.names())),
                });
            }
            return Vec::new();
        };
        let (mut chosen, mut seen) = (Vec::new(), HashSet::new());
        for name in form.texts(written, "`target`") {
            let matching = if name.text().contains('*') {
                let glob = Glob::new(name.text());
                (0..self.0.len()).filter(|target| glob.matches(&self.0[*target].name)).collect()
            } else {
                Vec::from_iter(self.1.get(name.text()).copied())
            };
            if matching.is_empty() {
                let problem = name.problem(format!("there is no target `{}`", name.text()));
                form.report(problem.help(suggest(name.text(), self.names())));
            }
            chosen.extend(matching.into_iter().filter(|target| seen.insert(*target)));
        }
        chosen
    }
}
