//! All of a manifest's targets, and which of them an entry is meant for.

use std::cell::OnceCell;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use reqwest::Url;
use serde_json::{Map, Value};
use trueup_doc::form::{Form, Fragment, one_or_many, suggest};
use trueup_doc::{Glob, Node, Problem, Shape};

use super::settings::Layers;
use super::{PerTarget, Target, TargetId, target};
use crate::expand::Scope;
use crate::expand::entries::{Surroundings, Targets};
use crate::expand::parts::{Definition, Part, definitions, may_be_selected};
use crate::expand::substitute::Variables;
use crate::expand::variables::Declared;
use crate::secrets::Secrets;
use crate::uri;
use crate::vendor::{Registry, Vendor};

/// A target, whether or not it is selected or free of mistakes.
pub(super) struct Member {
    pub name: String,
    pub vendor: Option<Arc<Vendor>>,
    /// Only if it is selected.
    variables: Option<Variables>,
    /// The same for expressions, once one needs it.
    scope: OnceCell<Arc<Scope>>,
    /// Only if it is both.
    pub target: Option<Target>,
}

impl Member {
    pub(super) fn uri_settings(&self) -> &Map<String, Value> {
        static NONE: LazyLock<Map<String, Value>> = LazyLock::new(Map::new);
        self.target.as_ref().map_or(&NONE, |target| &target.uri_settings)
    }

    fn surroundings(&self, declared: &Declared<'_>) -> Option<Surroundings<'_>> {
        let (variables, vendor) = (self.variables.as_ref()?, self.vendor.as_ref()?);
        let scope =
            self.scope.get_or_init(|| declared.scope(Some((&self.name, &variables.values))));
        Some(Surroundings {
            scope: Arc::clone(scope),
            variables,
            vendor,
            settings: self.uri_settings(),
        })
    }

    pub(super) fn is_left_out(&self) -> bool {
        self.vendor.is_some() && self.variables.is_none()
    }

    /// A `uri` may be a whole URL on this target, or on plain `localhost`, which is how a device
    /// links to itself. The message never quotes it, since it may hold a password.
    pub(super) fn check_origin(&self, uri: Node<'_>) -> Result<(), Problem> {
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

pub(super) struct Fleet<'p> {
    pub members: PerTarget<Member>,
    definitions: PerTarget<Definition<'p>>,
    defaults: Vec<Definition<'p>>,
    by_name: HashMap<String, TargetId>,
    declared: &'p Declared<'p>,
}

impl<'p> Fleet<'p> {
    pub(super) fn read(
        parts: &'p [Part],
        declared: &'p Declared<'p>,
        registry: &Registry,
        is_selected: &dyn Fn(&str) -> bool,
        secrets: &Secrets,
        form: &mut Form,
    ) -> Self {
        let mut defaults = definitions(parts, "defaults", form);
        defaults.retain(|Definition { name, value, .. }| {
            if !registry.has_plugin(name.text()) {
                form.report(name.place(registry.unknown_plugin(name.text())));
            }
            form.mapping(*value, "a plugin's defaults").is_some()
        });
        let mut fleet = Self {
            members: PerTarget::default(),
            definitions: definitions(parts, "targets", form).into_iter().collect(),
            defaults,
            by_name: HashMap::default(),
            declared,
        };
        let mut origins = HashMap::default();
        for id in fleet.definitions.ids() {
            let Definition { name, value, .. } = fleet.definitions[id];
            let name = name.text().to_owned();
            let vendor = target::vendor(value, &format!("the target `{name}`"), registry, form);
            let mut member =
                Member { name, vendor, variables: None, scope: OnceCell::new(), target: None };
            if is_selected(&member.name) {
                fleet.fill(&mut member, id, value, secrets, form);
            }
            if let Some(target) = &mut member.target {
                let place = (target.vendor.description().name.clone(), target.settings.url.clone());
                target.origin = *origins.entry(place).or_insert(id);
            }
            fleet.by_name.insert(member.name.clone(), id);
            fleet.members.push(member);
        }
        fleet
    }

    /// Reads a member's variables and settings from `keys`, over its plugin's defaults.
    fn fill(
        &self,
        member: &mut Member,
        id: TargetId,
        keys: Node<'_>,
        secrets: &Secrets,
        form: &mut Form,
    ) {
        let Some(vendor) = &member.vendor else { return };
        let mut mappings = vec![(keys, &*self.definitions[id].part.folder)];
        let shared = self.defaults.iter().find(|it| it.name.text() == vendor.description().name);
        mappings.extend(shared.map(|it| (it.value, &*it.part.folder)));
        let what = format!("the target `{}`", member.name);
        let layers = Layers { what: &what, mappings, secrets };
        let mut variables = target::variables(&member.name, &layers, form);
        variables.values.extend(self.declared.overrides.clone());
        member.variables = Some(variables);
        member.target = target::read(id, &member.name, &layers, vendor, form);
    }

    /// A target that was not selected, as far as it can be read. `None` for any other.
    pub(super) fn glance_at(&self, id: TargetId, secrets: &Secrets) -> Option<Member> {
        let (known, Definition { value, part, .. }) = (&self.members[id], &self.definitions[id]);
        if !known.is_left_out() {
            return None;
        }
        let (name, vendor) = (known.name.clone(), known.vendor.clone());
        let mut member =
            Member { name, vendor, variables: None, scope: OnceCell::new(), target: None };
        let keys = part.instance(*value, None, &mut Form::default());
        self.fill(&mut member, id, keys.node(), secrets, &mut Form::default());
        Some(member)
    }

    /// The origins of the selected targets on which `other` may be.
    pub(super) fn origins_like(&self, other: &Member) -> Vec<TargetId> {
        let mut origins = Vec::new();
        for (id, member) in self.members.with_ids() {
            let Some(target) = member.target.as_ref().filter(|it| it.origin == id) else {
                continue;
            };
            let has_plugin =
                other.vendor.as_ref().is_some_and(|it| Arc::ptr_eq(it, &target.vendor));
            let may_have_url =
                other.target.as_ref().is_none_or(|it| it.settings.url == target.settings.url);
            if has_plugin && may_have_url {
                origins.push(id);
            }
        }
        origins
    }

    pub(super) fn origin_of(&self, id: TargetId) -> TargetId {
        self.members[id].target.as_ref().map_or(id, |target| target.origin)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| &*member.name)
    }

    /// Whether an entry names only targets that exist and were not selected. It is then not read.
    pub(super) fn passes_over(&self, entry: Node<'_>) -> bool {
        let is_left_out =
            |name: &str| self.by_name.get(name).is_some_and(|id| self.members[*id].is_left_out());
        !may_be_selected(entry, &|name| !is_left_out(name))
    }

    pub(super) fn is_meant_for(&self, entry: Node<'_>, target: TargetId) -> bool {
        let mut names = entry.get("target").into_iter().flat_map(one_or_many);
        names.any(|name| Glob::new(name.text()).matches(&self.members[target].name))
    }

    pub(super) fn instance_for_bystander(
        &self,
        entry: Node<'_>,
        part: &Part,
        member: &Member,
    ) -> Fragment {
        if part.uses_variables(entry) || self.passes_over(entry) {
            part.instance(entry, member.variables.as_ref(), &mut Form::default())
        } else {
            part.root.at(entry)
        }
    }

    /// An entry of `resources` or `scopes` for each target that it is meant for. `known` are
    /// its keys. Without variables, the targets share one fragment.
    pub(super) fn instances(
        &self,
        entry: Node<'_>,
        part: &Part,
        known: &[&str],
        form: &mut Form,
    ) -> Vec<(TargetId, Fragment)> {
        let uses_variables = part.uses_variables(entry);
        let chosen = self.chosen(entry.get("target"), entry, known, form);
        let instance = |target: TargetId| {
            let member = &self.members[target];
            let source = if uses_variables {
                part.instance(entry, Some(member.variables.as_ref()?), form)
            } else {
                part.root.at(entry)
            };
            source.node().get("uri").and_then(|uri| form.take(member.check_origin(uri)));
            Some((target, source))
        };
        chosen.into_iter().filter_map(instance).collect()
    }

    fn chosen(
        &self,
        written: Option<Node<'_>>,
        entry: Node<'_>,
        known: &[&str],
        form: &mut Form,
    ) -> Vec<TargetId> {
        let written = written.filter(|it| it.shape() != Shape::Null);
        if written.is_none() && self.members.len() == 1 {
            return vec![TargetId(0)];
        }
        let Some(written) = written.filter(|it| one_or_many(*it).next().is_some()) else {
            // A misspelt `target` is reported as that.
            if entry.shape() == Shape::Object
                && entry.members().all(|(name, _)| known.contains(&name))
            {
                form.report(match self.members.len() {
                    0 => entry.problem("there is no target for this").help(
                        "define one under `targets`, in this file or another that is read with it",
                    ),
                    _ => entry.problem("this names no `target`").help(suggest("", self.names())),
                });
            }
            return Vec::new();
        };
        let (mut chosen, mut seen) = (Vec::new(), HashSet::default());
        for name in form.texts(written, "`target`") {
            let matching = if name.text().contains('*') {
                let glob = Glob::new(name.text());
                self.members.ids().filter(|it| glob.matches(&self.members[*it].name)).collect()
            } else {
                Vec::from_iter(self.by_name.get(name.text()).copied())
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

impl Targets for Fleet<'_> {
    fn choose(&self, written: Option<Node<'_>>, entry: Node<'_>, form: &mut Form) -> Vec<usize> {
        let known: Vec<_> = entry.members().map(|(name, _)| name).collect();
        self.chosen(written, entry, &known, form).into_iter().map(|id| id.0).collect()
    }

    fn count(&self) -> usize {
        self.members.len()
    }

    fn surroundings(&self, target: usize) -> Option<Surroundings<'_>> {
        self.members[TargetId(target)].surroundings(self.declared)
    }
}

/// The fleet, as if just one target that is not selected were.
pub(super) struct Alone<'a> {
    pub fleet: &'a Fleet<'a>,
    pub id: TargetId,
    pub member: &'a Member,
}

impl Targets for Alone<'_> {
    fn choose(&self, written: Option<Node<'_>>, entry: Node<'_>, form: &mut Form) -> Vec<usize> {
        self.fleet.choose(written, entry, form)
    }

    fn count(&self) -> usize {
        self.fleet.count()
    }

    fn surroundings(&self, target: usize) -> Option<Surroundings<'_>> {
        self.member.surroundings(self.fleet.declared).filter(|_| target == self.id.0)
    }
}
