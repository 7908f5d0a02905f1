//! From files to a [`Manifest`].

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;
use trueup_engine::form::{Form, suggest};
use trueup_engine::{Doc, Glob, Kind, Node, Problem, Problems};

use super::fleet::Fleet;
use super::parts::{self, Part, definitions};
use super::resource::{self, Resource};
use super::{Entry, Manifest, Scope, Sources, files, links, overlap, scope};
use crate::Host;
use crate::plugin::Vendor;
use crate::secrets::Secrets;

/// Where one document comes from.
pub(crate) enum Source<'p> {
    File(&'p Path),
    Memory(Doc),
}

/// Reads `made`, a manifest that a program made, or else the files that `sources` name.
pub(crate) fn read(host: &Host, sources: Sources, made: Option<Doc>) -> Result<Manifest, Problems> {
    let (mut form, secrets) = (Form::default(), Secrets::default());
    let globs: Vec<_> = sources.targets.iter().map(|pattern| Glob::new(pattern)).collect();
    let is_selected = |name: &str| globs.is_empty() || globs.iter().any(|glob| glob.matches(name));
    let paths: Vec<_> = sources.manifests.iter().map(AsRef::as_ref).collect();
    let parts = match made {
        Some(doc) => parts::load_literal(doc, &mut form),
        None => parts::load(&paths, &is_selected, &mut form),
    };

    let fleet =
        Fleet::read(parts.as_deref().unwrap_or_default(), host, &is_selected, &secrets, &mut form);
    for (pattern, glob) in sources.targets.iter().zip(&globs) {
        if parts.is_some() && !fleet.names().any(|name| glob.matches(name)) {
            form.report(
                Problem::new(format!("no target matches `{pattern}`"))
                    .help(suggest(pattern, fleet.names())),
            );
        }
    }
    let parts = parts.unwrap_or_default();
    let (mut entries, unread) = read_resources(&parts, &fleet, &secrets, &mut form);
    links::resolve_dependencies(&mut entries, &unread, &mut form);
    overlap::refuse_overlaps(&entries, |target| fleet.0[target].vendor.as_deref(), &mut form);
    let scopes = read_scopes(&parts, &fleet, &mut form);

    finish(form, (), &secrets)?;
    Ok(select(fleet, entries, scopes, secrets, sources))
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
            Part::new(lone_document(path, form)?, path, &|_| true, &Rc::default(), form)
        }
        Source::Memory(doc) => Part::literal(doc, form),
    };
    resource::Reader { kinds: &HashMap::new(), folder: &folder, secrets, form }
        .read(&root, Some(vendor))
}

fn lone_document(path: &Path, form: &mut Form) -> Option<Doc> {
    let Ok([doc]) = <[Doc; 1]>::try_from(form.take(parts::parse(path))?) else {
        let problem =
            Problem::new("this file must hold exactly one resource").at(&files::name(path), None);
        form.report(problem.help("write a mapping with `uri` and `config`"));
        return None;
    };
    Some(doc)
}

/// A resource that trueup made up, read as a manifest's would be but with nothing substituted.
pub(crate) fn make_resource(
    keys: &Value,
    vendor: &Vendor,
    secrets: &Secrets,
) -> Result<Resource, String> {
    let mut form = Form::default();
    let mut reader = resource::Reader {
        kinds: &HashMap::new(),
        folder: Path::new(""),
        secrets,
        form: &mut form,
    };
    let resource = reader.read(&Doc::from(keys).into(), Some(vendor));
    let resource = finish(form, resource, secrets).map_err(|problems| problems.to_string())?;
    resource.ok_or_else(|| "it is not a resource".into())
}

/// A mistake's message can quote a value, which may have been substituted from a secret.
pub(crate) fn finish<T>(form: Form, value: T, secrets: &Secrets) -> Result<T, Problems> {
    let Err(problems) = form.finish(()) else { return Ok(value) };
    let mut hidden = Form::default();
    for mut problem in problems.iter().cloned() {
        problem.help.iter_mut().chain([&mut problem.message]).for_each(|text| secrets.hide(text));
        hidden.report(problem);
    }
    hidden.finish(value)
}

fn listed<'p>(parts: &'p [Part], key: &str, form: &mut Form) -> Vec<(&'p Part, Node<'p>)> {
    let sections = parts.iter().filter_map(|part| Some((part, part.section(key)?)));
    sections
        .flat_map(|(part, it)| {
            form.list(it, &format!("`{key}`")).into_iter().map(move |entry| (part, entry))
        })
        .collect()
}

/// Also returns the ids and URIs of the resources that could not be read.
fn read_resources(
    parts: &[Part],
    fleet: &Fleet,
    secrets: &Secrets,
    form: &mut Form,
) -> (Vec<Entry>, Vec<String>) {
    let kinds = definitions(parts, "kinds", form).into_iter();
    let kinds =
        kinds.map(|it| (it.name.text().to_owned(), form.take(Kind::from_node(it.value)))).collect();
    let (mut entries, mut unread) = (Vec::new(), Vec::new());
    for (part, node) in listed(parts, "resources", form) {
        let names = ["id", "uri"].iter().filter_map(|key| Some(node.get(key)?.text().to_owned()));
        if fleet.passes_over(node) {
            unread.extend(names);
            continue;
        }
        let (instances, known) =
            (fleet.instances(node, part, &resource::KEYS, form), entries.len());
        let mut reader = resource::Reader { kinds: &kinds, folder: &part.folder, secrets, form };
        let is_shared = !part.uses_variables(node);
        if instances.is_empty() && is_shared {
            reader.read(&part.root.at(node), None);
        }
        // Targets of one plugin share what was read, unless variables set them apart.
        let mut shared = HashMap::new();
        for (target, source) in instances {
            let vendor = fleet.0[target].vendor.as_deref();
            let sharing =
                (vendor.map(|vendor| &vendor.description().name), (!is_shared).then_some(target));
            let resource =
                shared.entry(sharing).or_insert_with(|| reader.read(&source, vendor).map(Arc::new));
            entries.extend(resource.clone().map(|resource| Entry {
                target,
                resource,
                depends_on: Vec::new(),
            }));
        }
        unread.extend(names.filter(|_| entries.len() == known));
    }
    (entries, unread)
}

fn read_scopes(parts: &[Part], fleet: &Fleet, form: &mut Form) -> Vec<Scope> {
    let mut scopes = Vec::new();
    for (part, node) in
        listed(parts, "scopes", form).into_iter().filter(|(_, node)| !fleet.passes_over(*node))
    {
        form.fields(node, "a scope", &scope::KEYS);
        for (target, source) in fleet.instances(node, part, &scope::KEYS, form) {
            scopes.extend(Scope::read(source.node(), target, form));
        }
    }
    scopes
}

/// Keeps the selected targets and what is on them, and numbers both again.
fn select(
    fleet: Fleet,
    entries: Vec<Entry>,
    mut scopes: Vec<Scope>,
    secrets: Secrets,
    sources: Sources,
) -> Manifest {
    fn renumber(kept: impl Iterator<Item = bool>) -> Vec<Option<usize>> {
        let mut numbers = 0..;
        kept.map(|is_kept| if is_kept { numbers.next() } else { None }).collect()
    }
    let target_numbers = renumber(fleet.0.iter().map(|member| member.target.is_some()));
    let entry_numbers =
        renumber(entries.iter().map(|entry| target_numbers[entry.target].is_some()));
    let entries = entries.into_iter().filter_map(|Entry { target, resource, depends_on }| {
        let depends_on = depends_on.into_iter().filter_map(|other| entry_numbers[other]).collect();
        Some(Entry { target: target_numbers[target]?, resource, depends_on })
    });
    scopes.retain_mut(|scope| {
        target_numbers[scope.target].map(|target| scope.target = target).is_some()
    });
    Manifest {
        entries: entries.collect(),
        scopes,
        has_one_target: fleet.0.len() == 1,
        targets: fleet.0.into_iter().filter_map(|member| member.target).collect(),
        secrets: Arc::new(secrets),
        sources,
    }
}
