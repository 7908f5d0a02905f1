//! The live values that resources take from one another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use trueup_doc::{Doc, PENDING};
use trueup_engine::inspect;

use super::Run;
use crate::expand::live::{LiveBody, LiveValues};
use crate::manifest::{EntryId, Resource, Spec, TargetId, locate, located};

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Entry(EntryId),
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
        self.known.bodies().remove(&Key::Entry(entry));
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
        let mut compared = located(&resource.location);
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

struct Reader<'r> {
    run: &'r Run<'r>,
    entry: EntryId,
}

impl Reader<'_> {
    fn of_entry(&self, name: &str) -> Option<Result<Arc<LiveBody>, String>> {
        let run = self.run;
        let (_, read) = run.entries[self.entry].reads.iter().find(|(known, _)| known == name)?;
        let (target, resource) = (run.entries[*read].target, &run.entries[*read].resource);
        Some(run.known.get_or_read(Key::Entry(*read), || run.read_body(target, resource)))
    }
}

impl LiveValues for Reader<'_> {
    fn by_id(&self, id: &str) -> Result<Arc<LiveBody>, String> {
        self.of_entry(id)
            .unwrap_or_else(|| Err(format!("`live.{id}` is on no target that is selected")))
    }

    fn by_uri(&self, uri: &str, request: Option<&str>) -> Result<Arc<LiveBody>, String> {
        let (run, target) = (self.run, self.run.entries[self.entry].target);
        match (self.of_entry(uri).transpose()?, request) {
            (Some(body), None) => Ok(body),
            (Some(body), Some(_)) if body.value == PENDING => Ok(body),
            (_, Some(request)) => run.known.get_or_read(Key::Other(target, request.into()), || {
                Ok(LiveBody {
                    value: run.connection(target)?.look_up(request)?,
                    secrets: Vec::new(),
                })
            }),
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
