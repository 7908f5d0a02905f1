//! From files to a [`Manifest`].

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Map, Value};
use trueup_doc::form::{Form, suggest};
use trueup_doc::{Doc, Glob, Problem, Problems};
use trueup_engine::Kind;

use super::Resource;
use super::fields::Checked;
use super::fleet::Fleet;
use super::later::{Kinds, Later};
use super::located::Locator;
use super::spec::{self, Spec};
use super::{
    Bystander, Entry, Manifest, PerEntry, PerTarget, Scope, Sources, TargetId, bystanders, links,
    overlap, scope,
};
use crate::expand::entries::{Draft, Renderer, Unfolder};
use crate::expand::parts::{self, Part, definitions, listed};
use crate::expand::substitute::Substitutions;
use crate::expand::variables::Declared;
use crate::secrets::Secrets;
use crate::source;
use crate::vendor::{Registry, Vendor};

/// Where one document comes from.
pub(crate) enum Source<'p> {
    File(&'p Path),
    Memory(Box<Doc>),
}

/// Reads `made`, a manifest that a program made, or else the files that `sources` name.
pub(crate) fn read(
    registry: &Registry,
    sources: Sources,
    made: Option<Doc>,
) -> Result<Manifest, Problems> {
    let (mut form, secrets) = (Form::default(), Secrets::default());
    let globs: Vec<_> = sources.targets.iter().map(|pattern| Glob::new(pattern)).collect();
    let is_selected = |name: &str| globs.is_empty() || globs.iter().any(|glob| glob.matches(name));
    let paths: Vec<_> = sources.manifests.iter().map(AsRef::as_ref).collect();
    let substitutions = Rc::new(Substitutions::new(sources.spares_secrets, made.is_some()));
    let mut parts = match made {
        Some(doc) => parts::load_literal(doc, &mut form),
        None => parts::load(&paths, &is_selected, &substitutions, &mut form),
    };
    if let Some(parts) = &mut parts {
        for doc in sources.added.iter().map(|it| Doc::from(it).or_named("the command line")) {
            parts.push(Part::new(doc, Path::new(""), &is_selected, &substitutions, &mut form));
        }
    }
    let (are_parsed, parts) = (parts.is_some(), parts.as_deref().unwrap_or_default());
    let renderer = Renderer::new(Rc::clone(&substitutions));
    let overrides = if are_parsed { &sources.variables } else { &Default::default() };
    let declared = Declared::read(parts, overrides, &renderer, &mut form);
    let global = declared.scope(None);
    for part in parts {
        part.compute_targets(&renderer, &global, &is_selected, &mut form);
    }

    let fleet = Fleet::read(parts, &declared, registry, &is_selected, &secrets, &mut form);
    for (pattern, glob) in sources.targets.iter().zip(&globs) {
        if are_parsed && !fleet.names().any(|name| glob.matches(name)) {
            form.report(
                Problem::new(format!("no target matches `{pattern}`"))
                    .help(suggest(pattern, fleet.names())),
            );
        }
    }
    let mut kinds = HashMap::new();
    for kind in definitions(parts, "kinds", &mut form) {
        kinds.insert(kind.name.text().to_owned(), form.take(Kind::from_node(kind.value)));
    }
    let kinds = Arc::new(kinds);
    let mut unfolder = Unfolder::new(&renderer, &fleet, Arc::clone(&global));
    let (mut entries, unread) =
        read_resources(parts, &fleet, &mut unfolder, &kinds, &secrets, &mut form);
    links::resolve_dependencies(&mut entries, (&unread, unfolder.has_gaps), &mut form);
    overlap::drop_empty_lists(&mut entries, |it| fleet.members[it].vendor.as_deref());
    overlap::refuse_overlaps(&entries, |it| fleet.members[it].vendor.as_deref(), &mut form);
    overlap::introduce_neighbours(&mut entries);
    let scopes = read_scopes(parts, &fleet, &mut unfolder, &mut form);
    let outputs = unfolder.outputs;

    let mut bystanders = Vec::new();
    if !scopes.is_empty()
        || entries.iter().any(|it| it.resource.is_absent || it.resource.may_be_replaced)
    {
        bystanders = bystanders::read(parts, &fleet, (&renderer, &global), &kinds, &secrets);
        bystanders::refuse_deletes(&bystanders, &entries, &mut form);
    }

    for secret in substitutions.secrets.take() {
        secrets.add_by_name(&secret);
    }
    for secret in substitutions.declared_secrets.take() {
        secrets.add(&secret);
    }
    finish(form, (), &secrets)?;
    Ok(Manifest { outputs, ..select(fleet, entries, scopes, bystanders, secrets, sources) })
}

/// The resources of files that were written for one target, whatever they call it. Any target
/// that they define plays no part.
pub(crate) fn read_for_one_target(
    path: &Path,
    vendor: &Vendor,
    secrets: &Secrets,
) -> Result<Vec<Arc<Resource>>, Problems> {
    let (mut form, substitutions) = (Form::default(), Rc::new(Substitutions::new(true, false)));
    let parts = parts::load(&[path], &|_| false, &substitutions, &mut form).unwrap_or_default();
    let mut kinds = HashMap::new();
    for kind in definitions(&parts, "kinds", &mut form) {
        kinds.insert(kind.name.text().to_owned(), form.take(Kind::from_node(kind.value)));
    }
    let (mut resources, mut first_target) = (Vec::new(), None);
    for (part, node) in listed(&parts, "resources", &mut form) {
        let target = node.get("target");
        if part.is_computed(node) {
            let problem = node.problem("this has to be unfolded before it can be compared");
            form.report(problem.help("compare the output of `trueup render`"));
        } else if let Some(target) =
            target.filter(|it| !first_target.get_or_insert(*it).is_identical(*it))
        {
            let problem = target.problem("this file is for several targets");
            form.report(problem.help("compare the import of one"));
            break;
        } else {
            let source = match parts::may_be_selected(node, &|_| false) {
                true => part.root.at(node),
                false => part.instance(node, None, &mut form),
            };
            let (kinds, settings) = (&kinds, &Map::new());
            let mut reader =
                spec::Reader { kinds, folder: &part.folder, settings, secrets, form: &mut form };
            resources.extend(reader.read(&source, Some(vendor)).map(Arc::new));
        }
    }
    for secret in substitutions.secrets.take() {
        secrets.add_by_name(&secret);
    }
    finish(form, resources, secrets)
}

/// The resource of an offline diff. Its `target` and `depends_on`, if any, play no part.
pub(crate) fn read_lone_resource(
    source: Source<'_>,
    vendor: &Vendor,
    secrets: &Secrets,
    form: &mut Form,
) -> Option<Resource> {
    let Part { root, folder, .. } = match source {
        Source::File(path) => {
            let substitutions = Rc::default();
            let part = Part::new(lone_document(path, form)?, path, &|_| true, &substitutions, form);
            for secret in substitutions.secrets.take() {
                secrets.add_by_name(&secret);
            }
            part
        }
        Source::Memory(doc) => Part::literal(*doc, form),
    };
    spec::Reader { kinds: &HashMap::new(), folder: &folder, settings: &Map::new(), secrets, form }
        .read(&root, Some(vendor))
}

fn lone_document(path: &Path, form: &mut Form) -> Option<Doc> {
    let Ok([doc]) = <[Doc; 1]>::try_from(form.take(parts::parse(path))?) else {
        let problem =
            Problem::new("this file must hold exactly one resource").at(&source::name(path), None);
        form.report(problem.help("write a mapping with `uri` and `config`"));
        return None;
    };
    Some(doc)
}

/// A resource that trueup itself asks for.
pub(crate) fn locate(spec: Spec, vendor: &Vendor, secrets: &Secrets) -> Result<Resource, String> {
    let mut form = Form::default();
    let resource = Resource::locate(
        spec,
        Some(vendor),
        &Map::new(),
        secrets,
        &mut Checked::default(),
        &mut form,
    );
    made(form, resource, secrets)
}

/// The keys of a file that trueup writes, read as a manifest's would be but with nothing substituted.
pub(crate) fn make_resource(
    keys: &Value,
    vendor: &Vendor,
    secrets: &Secrets,
) -> Result<Resource, String> {
    let mut form = Form::default();
    let (kinds, settings) = (&HashMap::new(), &Map::new());
    let mut reader =
        spec::Reader { kinds, folder: Path::new(""), settings, secrets, form: &mut form };
    let resource = reader.read(&Doc::from(keys).into(), Some(vendor));
    made(form, resource, secrets)
}

pub(super) fn made(
    form: Form,
    resource: Option<Resource>,
    secrets: &Secrets,
) -> Result<Resource, String> {
    let resource = finish(form, resource, secrets).map_err(|problems| problems.to_string())?;
    resource.ok_or_else(|| "it is not a resource".into())
}

/// A mistake's message can quote a value, which may have been substituted from a secret.
pub(crate) fn finish<T>(form: Form, value: T, secrets: &Secrets) -> Result<T, Problems> {
    let Err(problems) = form.finish(()) else { return Ok(value) };
    let mut hidden = Form::default();
    for mut problem in problems.iter().cloned() {
        secrets.hide(&mut problem.message);
        if let Some(help) = &mut problem.help {
            secrets.hide(help);
        }
        hidden.report(problem);
    }
    hidden.finish(value)
}

/// Also returns the ids and URIs of the resources that could not be read.
fn read_resources(
    parts: &[Part],
    fleet: &Fleet<'_>,
    unfolder: &mut Unfolder<'_>,
    kinds: &Arc<Kinds>,
    secrets: &Secrets,
    form: &mut Form,
) -> (PerEntry<Entry>, Vec<String>) {
    let (mut entries, mut unread) = (PerEntry::default(), Vec::new());
    let checked = &mut Checked::default();
    checked.locator = Locator::for_targets(fleet.members.len());
    for (part, node) in listed(parts, "resources", form) {
        if part.is_computed(node) {
            let mut take = |draft: Draft<'_>, form: &mut Form| {
                entries.extend(read_draft(draft, fleet, kinds, secrets, checked, form));
            };
            unfolder.unfold(node, &part.folder, &mut take, form);
            continue;
        }
        let names = ["id", "uri"].iter().filter_map(|key| Some(node.get(key)?.text().to_owned()));
        if fleet.passes_over(node) {
            unread.extend(names);
            continue;
        }
        let (instances, known) = (fleet.instances(node, part, &spec::KEYS, form), entries.len());
        let mut read = |source, vendor, settings| {
            spec::Reader { kinds, folder: &part.folder, settings, secrets, form }
                .read_next(&source, vendor, checked)
        };
        let (is_shared, no_settings) = (!part.uses_variables(node), Map::new());
        if instances.is_empty() && is_shared {
            read(part.root.at(node), None, &no_settings);
        }
        // Targets of one plugin share what was read, unless variables or settings set them apart.
        let mut shared = foldhash::HashMap::default();
        for (target, source) in instances {
            let (vendor, settings) =
                (fleet.members[target].vendor.as_deref(), fleet.members[target].uri_settings());
            let is_apart = !is_shared || !settings.is_empty();
            let sharing =
                (vendor.map(|vendor| &vendor.description().name), is_apart.then_some(target));
            let resource = shared
                .entry(sharing)
                .or_insert_with(|| read(source, vendor, settings).map(Arc::new));
            entries
                .extend(resource.clone().map(|it| Entry::new(target, fleet.origin_of(target), it)));
        }
        if entries.len() == known {
            unread.extend(names);
        }
    }
    (entries, unread)
}

fn read_draft(
    draft: Draft<'_>,
    fleet: &Fleet<'_>,
    kinds: &Arc<Kinds>,
    secrets: &Secrets,
    checked: &mut Checked,
    form: &mut Form,
) -> Option<Entry> {
    let Draft { target, source, folder, deferred, not_evaluated } = draft;
    let (target, member) = (TargetId(target), &fleet.members[TargetId(target)]);
    source.node().get("uri").and_then(|uri| form.take(member.check_origin(uri)));
    let mut reader = spec::Reader { kinds, folder, settings: member.uri_settings(), secrets, form };
    let mut resource = reader.read_next(&source, member.vendor.as_deref(), checked)?;
    resource.not_evaluated = not_evaluated.into();
    if let Some(deferred) = deferred.filter(|_| !resource.is_absent) {
        if resource.uri.contains("known%20after%20apply") {
            let problem = Problem::new("a live value is part of this resource's URI");
            form.report(resource.problem_at("params", problem.help("name the resource plainly")));
        }
        let (kinds, folder) = (Arc::clone(kinds), folder.to_owned());
        resource.later = Some(Arc::new(Later { deferred, kinds, folder }));
    }
    Some(Entry::new(target, fleet.origin_of(target), Arc::new(resource)))
}

fn read_scopes(
    parts: &[Part],
    fleet: &Fleet<'_>,
    unfolder: &mut Unfolder<'_>,
    form: &mut Form,
) -> Vec<Scope> {
    let mut scopes = Vec::new();
    for (part, node) in listed(parts, "scopes", form) {
        if part.is_computed(node) {
            let mut take = |draft: Draft<'_>, form: &mut Form| {
                let target = TargetId(draft.target);
                let vendor = fleet.members[target].vendor.as_deref();
                scopes.extend(Scope::read(draft.source.node(), target, vendor, form));
            };
            unfolder.unfold(node, &part.folder, &mut take, form);
            continue;
        }
        if fleet.passes_over(node) {
            continue;
        }
        form.fields(node, "a scope", &scope::KEYS);
        for (target, source) in fleet.instances(node, part, &scope::KEYS, form) {
            let vendor = fleet.members[target].vendor.as_deref();
            scopes.extend(Scope::read(source.node(), target, vendor, form));
        }
    }
    scope::refuse_keeps_astray(&scopes, form);
    scopes
}

/// Keeps the selected targets and what is on them, and numbers both again.
fn select(
    fleet: Fleet<'_>,
    entries: PerEntry<Entry>,
    mut scopes: Vec<Scope>,
    mut bystanders: Vec<Bystander>,
    secrets: Secrets,
    sources: Sources,
) -> Manifest {
    let mut target_ids = (0..).map(TargetId);
    let new_target: PerTarget<_> =
        fleet.members.map(|it| it.target.as_ref().and_then(|_| target_ids.next()));
    let is_kept = entries.map(|it| new_target[it.target].is_some());
    let entries = links::keep(entries, &is_kept).into_iter().filter_map(|entry| {
        Some(Entry {
            target: new_target[entry.target]?,
            origin: new_target[entry.origin]?,
            ..entry
        })
    });
    scopes = scopes
        .into_iter()
        .filter_map(|it| Some(Scope { target: new_target[it.target]?, ..it }))
        .collect();
    for bystander in &mut bystanders {
        bystander.origins = bystander.origins.iter().filter_map(|it| new_target[*it]).collect();
    }
    let has_one_target = fleet.members.len() == 1;
    let targets = fleet.members.into_iter().filter_map(|member| {
        let mut target = member.target?;
        target.origin = new_target[target.origin]?;
        Some(target)
    });
    Manifest {
        entries: entries.collect(),
        scopes,
        bystanders,
        has_one_target,
        targets: targets.collect(),
        secrets: Arc::new(secrets),
        sources,
        outputs: Map::new(),
    }
}
