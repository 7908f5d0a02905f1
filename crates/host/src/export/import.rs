//! What is live, as a manifest.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use trueup_doc::Problem;
use trueup_doc::form::suggest;
use trueup_sdk::{ErrorKind, Listed, Origin};

use crate::connect::{Reading, Run};
use crate::manifest::{Resource, Spec, TargetId};
use crate::plan::describe;
use crate::uri;
use crate::{Error, Event, Export, Manifest, Note, Options};

const TITLE: &str = "Imported by trueup. Read it together with the manifest that has its target.";

/// A resource to import.
struct Found {
    resource: Resource,
    origin: Origin,
    /// The user asked for it by its own URI.
    is_named: bool,
}

impl Manifest {
    /// Describes what is live on one target: each of `scopes` is a resource, a collection or a
    /// grouping such as a partition, and none at all is the whole target. This never writes.
    ///
    /// It leaves out server fields, factory objects, known defaults and secrets.
    pub fn import(&self, target: &str, scopes: &[&str], options: Options) -> Result<Export, Error> {
        let id = self.targets().position(|name| name == target).map(TargetId).ok_or_else(|| {
            Problem::new(format!("there is no target `{target}`"))
                .help(suggest(target, self.targets()))
        })?;
        let mut scopes: Vec<_> =
            scopes.iter().map(|scope| uri::clean(scope).map(Some)).collect::<Result<_, _>>()?;
        if scopes.is_empty() {
            scopes.push(None);
        }
        let run = Run::new(self, options);
        for entry in self.entries.iter().filter(|entry| entry.target == id) {
            run.subject(id, &entry.resource).trace_wanted_secrets();
        }

        let (mut found, mut notes, mut ids) = (Vec::new(), Vec::new(), HashSet::new());
        for scope in scopes {
            match find(&run, id, scope.as_deref()) {
                Ok(listed) => found.extend(
                    listed.into_iter().filter(|it| ids.insert(it.resource.location.id.clone())),
                ),
                Err(error) => {
                    let scope = scope.as_deref().unwrap_or("the whole target");
                    notes.push(Note::error(run.target(id), format!("{scope}: {error}")));
                }
            }
        }

        let (done, total) = (AtomicUsize::new(0), found.len());
        let wanted: Vec<_> = found.iter().map(|found| (id, &found.resource)).collect();
        let imported = run.read_all(&wanted, |at, reading| {
            run.options.emit(Event::Read { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            import(&run, id, &found[at], reading)
        });
        let mut resources = Vec::new();
        for (Found { resource, .. }, imported) in found.iter().zip(imported) {
            let about = |message| format!("{}: {message}", resource.uri);
            match imported {
                Ok(Imported { keys, omitted }) => {
                    resources.extend(keys);
                    notes.extend(
                        omitted.into_iter().map(|it| Note::remark(run.target(id), about(it))),
                    );
                }
                Err(error) => notes.push(Note::error(run.target(id), about(error))),
            }
        }
        Ok(Export::new(TITLE, resources, run.notes(notes)))
    }
}

fn find(run: &Run<'_>, target: TargetId, scope: Option<&str>) -> Result<Vec<Found>, String> {
    let make = |uri: &str| run.locate(target, Spec::present(uri));
    let listed = match (run.connection(target)?.list(scope), scope) {
        // A plugin that cannot list can still read one resource.
        (Err(error), Some(uri)) if error.kind == ErrorKind::Unsupported => {
            vec![Listed::new(uri, Origin::User)]
        }
        (listed, _) => listed?,
    };
    let named = scope.and_then(|scope| make(scope).ok()).map(|named| named.location.id);
    let mut found = Vec::new();
    for Listed { uri, origin, .. } in listed {
        let resource = make(&uri)?;
        let is_named = named.as_ref() == Some(&resource.location.id);
        found.push(Found { resource, origin, is_named });
    }
    // A factory grouping that is named for the sake of what it holds is still left out.
    let is_alone = found.len() == 1;
    found.retain(|it| it.origin != Origin::Factory || it.is_named && is_alone);
    if found.is_empty()
        && let Some(scope) = scope
    {
        run.sessions[target].note(format!("{scope}: there is nothing to import"));
    }
    Ok(found)
}

#[derive(Default)]
struct Imported {
    /// The manifest's entry, if it gets one.
    keys: Option<Value>,
    /// A sentence for each thing that is left out.
    omitted: Vec<String>,
}

fn import(
    run: &Run<'_>,
    target: TargetId,
    found: &Found,
    reading: Result<Reading, String>,
) -> Result<Imported, String> {
    let Found { resource, origin, is_named } = found;
    if run.manifest.secrets.is_in(&resource.uri) {
        let omitted = vec!["left out, because its name is a secret".into()];
        return Ok(Imported { keys: None, omitted });
    }
    let Reading { have, live } = reading?;
    let Some(have) = have else {
        return if *is_named { Err("it does not exist".into()) } else { Ok(Imported::default()) };
    };
    let described = describe::whole(run.subject(target, resource), &have, &live)?;
    let omitted = described.omitted.iter().map(ToString::to_string).collect();
    let is_empty = described.config == json!({});
    if described.config.is_null() || is_empty && *origin == Origin::Settings && !is_named {
        return Ok(Imported { keys: None, omitted });
    }

    let mut keys = json!({});
    if !run.manifest.has_one_target {
        keys["target"] = json!(run.target(target).name);
    }
    keys["uri"] = json!(resource.uri);
    if !is_empty {
        keys["config"] = described.config;
    }
    Ok(Imported { keys: Some(keys), omitted })
}
