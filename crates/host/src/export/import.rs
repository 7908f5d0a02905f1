//! What is live, or in a vendor's own file, as a manifest.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use trueup_doc::Doc;
use trueup_sdk::{Live, Origin, Purpose};

use super::configuration::ConfigurationFile;
use super::inventory::{Found, Inventory};
use crate::connect::{Reading, Run};
use crate::manifest::{Spec, locate};
use crate::plan::{Subject, describe, watch};
use crate::secrets::Secrets;
use crate::{Error, Event, Export, Host, Manifest, Note, Options};

const TITLE: &str = "Imported by trueup. Read it together with the manifest that has its target.";

impl Manifest {
    /// Describes what is live on one target: each of `scopes` is a resource, a collection or a
    /// grouping such as a partition, and none at all is the whole target. This never writes.
    ///
    /// It leaves out server fields, factory objects, known defaults and secrets. Each resource has
    /// `manage: all`, so a plan still sees a default that changes.
    pub fn import(&self, target: &str, scopes: &[&str], options: Options) -> Result<Export, Error> {
        let id = self.target_named(target)?;
        let run = Run::new(self, options);
        for entry in self.entries.iter().filter(|entry| entry.target == id) {
            run.subject(id, &entry.resource).trace_wanted_secrets();
        }
        let Inventory { mut found, mut notes } = Inventory::take(&run, id, scopes)?;
        found.retain(|it| it.is_chosen);

        let (done, total) = (AtomicUsize::new(0), found.len());
        let wanted: Vec<_> = found.iter().map(|found| (id, &found.resource)).collect();
        let imported = run.read_all(&wanted, |at, reading| {
            run.options.emit(Event::Read { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            let (Found { resource, is_named, .. }, Reading { have, live }) = (&found[at], reading?);
            match have {
                Some(have) => import(run.subject(id, resource), &have, &live),
                None if *is_named => Err("it does not exist".into()),
                None => Ok(Imported::default()),
            }
        });
        let mut resources = Vec::new();
        for (Found { resource, .. }, imported) in found.iter().zip(imported) {
            let about = |message| format!("{}: {message}", resource.uri);
            match imported {
                Ok(Imported { keys, omitted }) => {
                    resources.extend(
                        keys.map(|keys| on_target(keys, (!self.has_one_target).then_some(target))),
                    );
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

impl Host {
    /// Describes what files in a vendor's own configuration language hold, offline. A later file
    /// beats an earlier one. Whatever no manifest can hold is named in the notes.
    pub fn import_files(&self, plugin: &str, paths: &[impl AsRef<Path>]) -> Result<Export, Error> {
        let (vendor, secrets, options) =
            (self.registry.vendor(plugin)?, Secrets::default(), Options::default());
        let file = ConfigurationFile::read(&vendor, paths)?;
        let (mut resources, mut notes) = (Vec::new(), Vec::new());
        for (name, configured) in &file.resources {
            let imported = match &configured.obstacle {
                _ if configured.is_implied => {
                    let keys = (configured.origin != Origin::Factory)
                        .then(|| json!({"uri": configured.uri}));
                    Ok(Imported { keys, omitted: Vec::new() })
                }
                Some(obstacle) => {
                    Ok(Imported { keys: None, omitted: vec![format!("left out: {obstacle}")] })
                }
                None => {
                    locate(Spec::present(&configured.uri), &vendor, &secrets).and_then(|resource| {
                        let (have, live) = ConfigurationFile::reading(configured, &vendor)?;
                        let subject = Subject {
                            vendor: &vendor,
                            resource: &resource,
                            options: &options,
                            secrets: &secrets,
                            sent: None,
                        };
                        import(subject, &have, &live)
                    })
                }
            };
            let mut note = |message: String, is_error| {
                let message = secrets.hidden(&format!("{}: {message}", configured.uri));
                notes.push(Note {
                    target: format!("{name}:{}", configured.line),
                    message,
                    is_error,
                });
            };
            match imported {
                Ok(Imported { keys, omitted }) => {
                    resources.extend(keys);
                    for message in omitted {
                        note(message, false);
                    }
                }
                Err(error) => note(error, true),
            }
        }
        Ok(Export::new(TITLE, resources, notes))
    }
}

#[derive(Default)]
struct Imported {
    /// The manifest's entry, if it gets one.
    keys: Option<Value>,
    /// A sentence for each thing that is left out.
    omitted: Vec<String>,
}

fn import(subject: Subject<'_>, have: &Doc, live: &Live) -> Result<Imported, String> {
    let uri = &subject.resource.uri;
    if subject.secrets.is_in(uri) {
        let omitted = vec!["left out, because its name is a secret".into()];
        return Ok(Imported { keys: None, omitted });
    }
    let mut described = describe::whole(subject, have, live, Purpose::Import)?;
    let mut omitted: Vec<_> = described.omitted.iter().map(ToString::to_string).collect();
    if described.config.is_null() {
        return Ok(Imported { keys: None, omitted });
    }
    let (mut keys, mut held) = (json!({"uri": uri, "manage": "all"}), Vec::new());
    if !described.service_fields.is_empty() {
        release(&mut described.config, &described.service_fields, &mut held);
    }
    if !held.is_empty() {
        keys["out_of_service"] =
            held.iter().map(|(name, _)| name.as_deref().unwrap_or(watch::ITSELF)).collect();
    }
    for (name, how) in held {
        omitted.push(format!(
            "{} is out of service ({how}), which is left out",
            name.as_deref().unwrap_or("it")
        ));
    }
    if described.config != json!({}) {
        keys["config"] = described.config;
    }
    Ok(Imported { keys: Some(keys), omitted })
}

/// Takes out what an operator has done for the time being. `held` gains each element's name, and how.
fn release(value: &mut Value, service_fields: &[String], held: &mut Vec<(Option<String>, String)>) {
    if let Value::Object(members) = value {
        let settings: Vec<_> = service_fields
            .iter()
            .filter_map(|name| Some(format!("{name}: {}", members.shift_remove(name)?)))
            .collect();
        if !settings.is_empty() {
            held.push((
                members.get("name").and_then(Value::as_str).map(Into::into),
                settings.join(", "),
            ));
        }
        for member in members.values_mut() {
            release(member, service_fields, held);
        }
    }
    for element in value.as_array_mut().into_iter().flatten() {
        release(element, service_fields, held);
    }
}

fn on_target(mut keys: Value, target: Option<&str>) -> Value {
    if let Some((keys, target)) = keys.as_object_mut().zip(target) {
        keys.shift_insert(0, "target".into(), target.into());
    }
    keys
}
