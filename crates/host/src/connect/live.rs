//! The live values that resources take from one another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use trueup_doc::{Doc, PENDING};
use trueup_engine::inspect;

use super::Run;
use crate::expand::live::{LiveBody, LiveValues};
use crate::manifest::{EntryId, Resource, Spec, TargetId, locate};

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Entry(EntryId),
    /// A plugin's request about an entry's resource.
    About(EntryId, String),
    /// The URI of a resource that no manifest has, or a plugin's request.
    Other(TargetId, String),
}

/// What has been read for others to use, and is still good.
#[derive(Default)]
pub(super) struct Known(Mutex<HashMap<Key, Arc<LiveBody>>>);

impl Known {
    fn bodies(&self) -> MutexGuard<'_, HashMap<Key, Arc<LiveBody>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_or_read(
        &self,
        key: Key,
        read: impl FnOnce() -> Result<LiveBody, String>,
    ) -> Result<Arc<LiveBody>, String> {
        if let Some(known) = self.bodies().get(&key) {
            return Ok(Arc::clone(known));
        }
        let body = Arc::new(read()?);
        self.bodies().insert(key, Arc::clone(&body));
        Ok(body)
    }
}

impl Run<'_> {
    /// An entry's resource, with as many of its live values as are known.
    pub(crate) fn resolved(&self, entry: EntryId) -> Result<Arc<Resource>, String> {
        let reader = Reader { run: self, entry };
        self.entries[entry].resource.resolved(
            self.target_of(entry),
            &reader,
            &self.manifest.secrets,
        )
    }

    /// Offers what a plan has read of an entry. `None` is one that is yet to be made, and the values
    /// at `changing` are yet to be written.
    pub(crate) fn offer(&self, entry: EntryId, have: Option<&Doc>, changing: &[&str]) {
        let (target, resource) = (self.entries[entry].target, &self.entries[entry].resource);
        let mut body = match have {
            Some(have) => self.body(target, resource, have),
            None => LiveBody { value: PENDING.into(), secrets: Vec::new() },
        };
        for path in changing {
            make_pending(&mut body.value, &inspect::leading_names(path).0);
        }
        self.known.bodies().insert(Key::Entry(entry), Arc::new(body));
    }

    /// The entry has had its write, so whoever needs it next reads it again.
    pub(crate) fn withdraw(&self, entry: EntryId) {
        let mut bodies = self.known.bodies();
        if bodies.remove(&Key::Entry(entry)).is_some() {
            bodies.retain(|key, _| !matches!(key, Key::About(about, _) if *about == entry));
        }
    }

    fn read_body(&self, target: TargetId, resource: &Resource) -> Result<LiveBody, String> {
        let reading = self.read(target, resource);
        let reading = reading.map_err(|error| format!("cannot read {}: {error}", resource.uri))?;
        let have = reading
            .have
            .ok_or_else(|| format!("it reads {}, which does not exist", resource.uri))?;
        Ok(self.body(target, resource, &have))
    }

    fn body(&self, target: TargetId, resource: &Resource, have: &Doc) -> LiveBody {
        let mut compared = resource.location.for_engine();
        compared.rules = resource.rules.clone();
        let shown =
            inspect::shown(&self.target(target).vendor.engine, &compared, Some(have.root()));
        LiveBody {
            value: have.root().to_value(),
            secrets: shown.map(|it| it.secrets).unwrap_or_default(),
        }
    }
}

/// A reply may hold the value under a longer name, as `membersReference` holds `members`.
fn make_pending(value: &mut Value, names: &[String]) {
    let ([first, rest @ ..], Some(members)) = (names, value.as_object_mut()) else {
        *value = PENDING.into();
        return;
    };
    for (name, member) in members.iter_mut() {
        if name.strip_prefix(first) == Some("Reference") {
            *member = PENDING.into();
        }
    }
    let spelled =
        members.keys().find(|name| name.eq_ignore_ascii_case(first)).unwrap_or(first).clone();
    make_pending(members.entry(spelled).or_insert(Value::Null), rest);
}

/// What is yet to be written in a body is not known in another view of it either.
fn copy_pending(body: &Value, view: &mut Value) {
    if body == PENDING {
        *view = PENDING.into();
    }
    let Some(view) = view.as_object_mut() else { return };
    for (name, member) in body.as_object().into_iter().flatten() {
        match view.get_mut(name) {
            Some(seen) => copy_pending(member, seen),
            None if member == PENDING => drop(view.insert(name.clone(), PENDING.into())),
            None => {}
        }
    }
}

struct Reader<'r> {
    run: &'r Run<'r>,
    entry: EntryId,
}

impl Reader<'_> {
    fn entry_named(&self, name: &str) -> Option<EntryId> {
        let reads = &self.run.entries[self.entry].reads;
        reads.iter().find(|(known, _)| known == name).map(|(_, read)| *read)
    }

    fn of_entry(&self, read: EntryId) -> Result<Arc<LiveBody>, String> {
        let run = self.run;
        let (target, resource) = (run.entries[read].target, &run.entries[read].resource);
        run.known.get_or_read(Key::Entry(read), || run.read_body(target, resource))
    }
}

impl LiveValues for Reader<'_> {
    fn by_id(&self, id: &str) -> Result<Arc<LiveBody>, String> {
        let missing = || format!("`live.{id}` is on no target that is selected");
        self.of_entry(self.entry_named(id).ok_or_else(missing)?)
    }

    fn by_uri(&self, uri: &str, request: Option<&str>) -> Result<Arc<LiveBody>, String> {
        let (run, target) = (self.run, self.run.entries[self.entry].target);
        let look_up = |key, request| {
            run.known.get_or_read(key, || {
                let value = run.connection(target)?.look_up(request)?;
                Ok(LiveBody { value, secrets: Vec::new() })
            })
        };
        match (self.entry_named(uri), request) {
            (Some(read), None) => self.of_entry(read),
            (Some(read), Some(request)) => {
                let body = self.of_entry(read)?;
                if body.value == PENDING {
                    return Ok(body);
                }
                let mut value = look_up(Key::About(read, request.into()), request)?.value.clone();
                if value.get("id") == body.value.get("id") {
                    copy_pending(&body.value, &mut value);
                }
                Ok(Arc::new(LiveBody { value, secrets: body.secrets.clone() }))
            }
            (None, Some(request)) => look_up(Key::Other(target, request.into()), request),
            (None, None) => run.known.get_or_read(Key::Other(target, uri.into()), || {
                let vendor = &run.target(target).vendor;
                run.read_body(target, &locate(Spec::present(uri), vendor, &run.manifest.secrets)?)
            }),
        }
    }

    fn hide(&self, secret: &str) {
        self.run.manifest.secrets.add(secret);
    }
}
