//! What is live, as a manifest.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use trueup_engine::Problem;
use trueup_engine::form::suggest;
use trueup_sdk::boundary::operation;
use trueup_sdk::{ErrorKind, Listed, Origin};

use super::read::Reading;
use super::{Run, note};
use crate::manifest::{Resource, clean_uri, make_resource};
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
        let index = self.targets().position(|name| name == target).ok_or_else(|| {
            Problem::new(format!("there is no target `{target}`"))
                .help(suggest(target, self.targets()))
        })?;
        let scopes: Vec<_> =
            scopes.iter().map(|scope| clean_uri(scope).map(Some)).collect::<Result<_, _>>()?;
        let (run, target) = (Run::new(self, options), &self.targets[index]);
        for entry in self.entries.iter().filter(|entry| entry.target == index) {
            run.assessor(index, &entry.resource).trace_wanted_secrets();
        }
        let (mut found, mut notes, mut ids) = (Vec::new(), Vec::new(), HashSet::new());
        for scope in if scopes.is_empty() { vec![None] } else { scopes } {
            match run.find(index, scope.as_deref()) {
                Ok(listed) => found.extend(
                    listed.into_iter().filter(|it| ids.insert(it.resource.location.id.clone())),
                ),
                Err(error) => notes.push(note(
                    target,
                    format!("{}: {error}", scope.as_deref().unwrap_or("the whole target")),
                    true,
                )),
            }
        }

        let (done, total, mut resources) = (AtomicUsize::new(0), found.len(), Vec::new());
        let wanted: Vec<_> = found.iter().map(|found| &found.resource).collect();
        for (resource, its_notes) in run.read_all(index, &wanted, |at, reading| {
            run.options.emit(Event::Read { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            run.describe(index, &found[at], reading)
        }) {
            resources.extend(resource);
            notes.extend(its_notes);
        }
        Ok(Export::new(TITLE, resources, run.notes(notes)))
    }
}

impl Run<'_> {
    fn find(&self, target: usize, scope: Option<&str>) -> Result<Vec<Found>, String> {
        let make = |uri: &str| {
            make_resource(
                &json!({"uri": uri}),
                &self.manifest.targets[target].vendor,
                &self.manifest.secrets,
            )
        };
        let listed =
            match (self.sessions[target].call::<Vec<Listed>>(operation::LIST, &scope), scope) {
                // A plugin that cannot list can still read one resource.
                (Err(error), Some(uri)) if error.kind == ErrorKind::Unsupported => {
                    vec![Listed::new(uri, Origin::User)]
                }
                (listed, _) => listed.map_err(|error| error.message)?,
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
        if let Some(scope) = scope.filter(|_| found.is_empty()) {
            self.sessions[target].note(format!("{scope}: there is nothing to import"));
        }
        Ok(found)
    }

    fn describe(
        &self,
        index: usize,
        Found { resource, origin, is_named }: &Found,
        reading: Reading,
    ) -> (Option<Value>, Vec<Note>) {
        let target = &self.manifest.targets[index];
        let say = |message: String, is_error| {
            note(target, format!("{}: {message}", resource.uri), is_error)
        };
        if self.manifest.secrets.hidden(&resource.uri) != resource.uri {
            return (None, vec![say("left out, because its name is a secret".into(), false)]);
        }
        let described = reading.and_then(|(have, live)| {
            have.map(|have| self.assessor(index, resource).describe_whole(&have, &live)).transpose()
        });
        let described = match described {
            Ok(Some(described)) => described,
            Ok(None) => {
                return (
                    None,
                    Vec::from_iter(is_named.then(|| say("it does not exist".into(), true))),
                );
            }
            Err(error) => return (None, vec![say(error, true)]),
        };
        let is_empty = described.config == json!({});
        let is_kept =
            !described.config.is_null() && (!is_empty || *origin != Origin::Settings || *is_named);
        let mut keys = serde_json::Map::new();
        keys.extend((!self.manifest.has_one_target).then(|| ("target".into(), json!(target.name))));
        keys.insert("uri".into(), json!(resource.uri));
        keys.extend((!is_empty).then(|| ("config".into(), described.config)));
        (
            is_kept.then(|| keys.into()),
            described.omitted.into_iter().map(|it| say(it, false)).collect(),
        )
    }
}
