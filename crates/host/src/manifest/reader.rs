//! From files to a [`Manifest`].

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;
use trueup_doc::form::{Form, suggest};
use trueup_doc::{Doc, Glob, Problem, Problems};
use trueup_engine::Kind;

use super::Resource;
use super::fleet::Fleet;
use super::spec::{self, Spec};
use super::{
    Bystander, Entry, EntryId, Manifest, PerEntry, PerTarget, Scope, Sources, TargetId, bystanders,
    links, overlap, scope,
};
use crate::expand::parts::{self, Part, definitions, listed};
use crate::expand::substitute::Substitutions;
use crate::secrets::Secrets;
use crate::source;
use crate::vendor::{Registry, Vendor};

/// Where one document comes from.
pub(crate) enum Source<'p> {
    File(&'p Path),
    Memory(Doc),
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
    let substitutions = Rc::new(Substitutions::new(sources.spares_secrets));
    let parts = match made {
        Some(doc) => parts::load_literal(doc, &mut form),
        None => parts::load(&paths, &is_selected, &substitutions, &mut form),
    };

    let fleet = Fleet::read(
        parts.as_deref().unwrap_or_default(),
        registry,
        &is_selected,
        &secrets,
        &mut form,
    );
    for (pattern, glob) in sources.targets.iter().zip(&globs) {
        if parts.is_some() && !fleet.names().any(|name| glob.matches(name)) {
            form.report(
                Problem::new(format!("no target matches `{pattern}`"))
                    .help(suggest(pattern, fleet.names())),
            );
        }
    }
    let parts = parts.as_deref().unwrap_or_default();
    let mut kinds = HashMap::new();
    for kind in definitions(parts, "kinds", &mut form) {
        kinds.insert(kind.name.text().to_owned(), form.take(Kind::from_node(kind.value)));
    }
    let (mut entries, unread) = read_resources(parts, &fleet, &kinds, &secrets, &mut form);
    links::resolve_dependencies(&mut entries, &unread, &mut form);
    overlap::refuse_overlaps(&entries, |it| fleet.members[it].vendor.as_deref(), &mut form);
    let scopes = read_scopes(parts, &fleet, &mut form);

    let mut bystanders = Vec::new();
    if !scopes.is_empty() || entries.iter().any(|entry| entry.resource.is_absent) {
        bystanders = bystanders::read(parts, &fleet, &kinds, &secrets);
        bystanders::refuse_deletes(&bystanders, &entries, &mut form);
    }

    for secret in substitutions.secrets.take() {
        secrets.add_by_name(&secret);
    }
    finish(form, (), &secrets)?;
    Ok(select(fleet, entries, scopes, bystanders, secrets, sources))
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
        Source::Memory(doc) => Part::literal(doc, form),
    };
    spec::Reader { kinds: &HashMap::new(), folder: &folder, secrets, form }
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
    let resource = Resource::locate(spec, Some(vendor), secrets, &mut form);
    made(form, resource, secrets)
}

/// The keys of a file that trueup writes, read as a manifest's would be but with nothing substituted.
pub(crate) fn make_resource(
    keys: &Value,
    vendor: &Vendor,
    secrets: &Secrets,
) -> Result<Resource, String> {
    let mut form = Form::default();
    let mut reader =
        spec::Reader { kinds: &HashMap::new(), folder: Path::new(""), secrets, form: &mut form };
    let resource = reader.read(&Doc::from(keys).into(), Some(vendor));
    made(form, resource, secrets)
}

fn made(form: Form, resource: Option<Resource>, secrets: &Secrets) -> Result<Resource, String> {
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
    kinds: &HashMap<String, Option<Kind>>,
    secrets: &Secrets,
    form: &mut Form,
) -> (PerEntry<Entry>, Vec<String>) {
    let (mut entries, mut unread) = (PerEntry::default(), Vec::new());
    for (part, node) in listed(parts, "resources", form) {
        let names = ["id", "uri"].iter().filter_map(|key| Some(node.get(key)?.text().to_owned()));
        if fleet.passes_over(node) {
            unread.extend(names);
            continue;
        }
        let (instances, known) = (fleet.instances(node, part, &spec::KEYS, form), entries.len());
        let mut reader = spec::Reader { kinds, folder: &part.folder, secrets, form };
        let is_shared = !part.uses_variables(node);
        if instances.is_empty() && is_shared {
            reader.read(&part.root.at(node), None);
        }
        // Targets of one plugin share what was read, unless variables set them apart.
        let mut shared = HashMap::new();
        for (target, source) in instances {
            let vendor = fleet.members[target].vendor.as_deref();
            let sharing =
                (vendor.map(|vendor| &vendor.description().name), (!is_shared).then_some(target));
            let resource =
                shared.entry(sharing).or_insert_with(|| reader.read(&source, vendor).map(Arc::new));
            entries.extend(resource.clone().map(|resource| Entry {
                target,
                origin: fleet.origin_of(target),
                resource,
                depends_on: Vec::new(),
            }));
        }
        if entries.len() == known {
            unread.extend(names);
        }
    }
    (entries, unread)
}

fn read_scopes(parts: &[Part], fleet: &Fleet<'_>, form: &mut Form) -> Vec<Scope> {
    let mut scopes = Vec::new();
    for (part, node) in
        listed(parts, "scopes", form).into_iter().filter(|(_, node)| !fleet.passes_over(*node))
    {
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
    let mut entry_ids = (0..).map(EntryId);
    let new_entry: PerEntry<_> =
        entries.map(|it| new_target[it.target].and_then(|_| entry_ids.next()));

    let entries = entries.into_iter().filter_map(|entry| {
        Some(Entry {
            target: new_target[entry.target]?,
            origin: new_target[entry.origin]?,
            resource: entry.resource,
            depends_on: entry.depends_on.into_iter().filter_map(|it| new_entry[it]).collect(),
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
    }
}
