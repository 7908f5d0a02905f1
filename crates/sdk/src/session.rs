//! The part of a plugin that talks to one target.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::is_default;

use crate::{Action, Declared, Error, Listed, Location, Notice, Request, Result};

/// One run's connection to one target. Calls may come from several threads, up to the
/// plugin's [`readers`](crate::Description::readers) and [`writers`](crate::Description::writers).
pub trait Session: Send + Sync {
    /// Reads a resource. A read that fails is an error, never an absent resource.
    fn read(&self, read: &Read) -> Result<Live>;

    /// Reads resources of one [collection](Location::collection) with fewer requests than `read`
    /// would take, making one request at a time. It keeps no resource for a later call.
    ///
    /// As each turns up, `found` gets its position in `reads` and just what `read` would give.
    /// The host leaves all the others to `read`, even after an error. So it does with any that
    /// seems absent, unless [bulk reads are exact](crate::Description::bulk_reads_are_exact).
    fn read_many(&self, reads: &[Read], found: &mut dyn FnMut(usize, Live)) -> Result<()> {
        let _ = (reads, found);
        Err(Error::unsupported("reading in bulk"))
    }

    /// Carries out one change, and returns once it has taken effect.
    fn write(&self, write: &Write) -> Result<()>;

    /// Carries out changes in order, with a result for each. Used instead of `write` by a plugin
    /// that [writes together](crate::Description::writes_together).
    fn write_all(&self, writes: &[Write]) -> Vec<Result<()>> {
        writes.iter().map(|write| self.write(write)).collect()
    }

    /// The resources in a scope, in a stable order: in a collection, in a grouping such as a
    /// partition (itself included), or on the whole target if there is no scope. A resource's own
    /// URI lists just that resource, if it exists. What one holds inline is not listed again.
    ///
    /// A listing that is not complete must be an error. For a scope that does not exist, its
    /// kind is [`Absent`](crate::ErrorKind::Absent).
    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        let _ = scope;
        Err(Error::unsupported("listing resources"))
    }

    /// The children of these resources that `list` leaves out and an import should have. A prune
    /// never sees them. What cannot be listed belongs in `unlisted`.
    fn list_inside(&self, uris: &[String]) -> Result<Vec<Listed>> {
        let _ = uris;
        Ok(Vec::new())
    }

    /// A sentence for each part of the target that `list` has passed over so far. An import shows them.
    fn unlisted(&self) -> Vec<String> {
        Vec::new()
    }

    /// For each of these [ids](Location::id) that a live resource refers to: that id, and the
    /// resource's. A plan warns of a delete of something that stays in use.
    fn users_of(&self, ids: &[String]) -> Result<Vec<(String, String)>> {
        let _ = ids;
        Ok(Vec::new())
    }

    /// What names the group that `finish` pushes this target's configuration to, if it does. Two
    /// targets with the same answer would overwrite each other, so only one may write in a run.
    ///
    /// If its words include each unit's [`identity`](Self::identity), a target for one of those units
    /// may meanwhile write only what is [its own](crate::Steps::is_own_to_unit).
    fn sync_group(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// Of what `list` finds on the whole target, at least the resources with these
    /// [ids](Location::id). Some of the ids may name nothing. A prune follows references with it.
    fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        let _ = ids;
        Err(Error::unsupported("listing resources by id"))
    }

    /// Every resource that could refer to something in these scopes. A prune reads them all.
    /// Without it, the host takes what `list` finds on the whole target.
    fn list_around(&self, scopes: &[String]) -> Result<Vec<Listed>> {
        let _ = scopes;
        Err(Error::unsupported("listing what lies around a scope"))
    }

    /// Answers a request that a [template](crate::Expanded::needs) made. It changes nothing, and
    /// [hides](crate::Host::hide) the secrets in the answer.
    fn look_up(&self, request: &str) -> Result<Value> {
        let _ = request;
        Err(Error::unsupported("looking up a live value"))
    }

    /// What tells this device from any other, such as its base MAC address. An undo file is
    /// applied only to the device that it was made on. `None` leaves that to the target's URL.
    fn identity(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// What `finish` has to do even if this run writes nothing, because an earlier one did not get
    /// that far. Each plan asks once, and counts the answer as a change. An error keeps the run
    /// from writing to the target.
    fn unfinished(&self, resumption: &Resumption) -> Result<Vec<Notice>> {
        let _ = resumption;
        Ok(Vec::new())
    }

    /// Has the target check changes without making them.
    fn validate(&self, writes: &[Write]) -> Result<Vec<Notice>> {
        let _ = writes;
        Err(Error::unsupported("checking a plan on the target"))
    }

    /// Called once after the last write, if any may have taken effect or work is `unfinished`.
    fn finish(&self) -> Result<Vec<Notice>> {
        Ok(Vec::new())
    }

    /// Logs out. Called once, however the run ends.
    fn close(&self) {}
}

/// A target's settings.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Target {
    /// Its scheme, host and port, with no trailing slash.
    pub url: String,
    /// If the target is a [pair](crate::Description::has_pairs): the same for each unit, of which
    /// `url` is the first. A request may have a whole URL on any of them.
    pub units: Vec<String>,
    /// The keys that the plugin [declared](crate::Description::settings), checked.
    pub settings: Map<String, Value>,
    /// The limit on one request, which the host enforces. It is for a plugin that waits for
    /// something else, such as a program. `None` from an older host.
    pub timeout: Option<Duration>,
    /// How long to keep retrying a target that is busy or restarting.
    pub retry_for: Duration,
    /// How long to wait for an operation that the target has accepted.
    pub wait_for: Duration,
}

impl Target {
    /// A text, secret or path setting.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.settings.get(name)?.as_str()
    }

    /// A flag setting.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.settings.get(name)?.as_bool()
    }
}

/// What earlier runs left behind on a target.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Resumption {
    /// The [reminders](crate::Host::remind) of runs that have ended.
    pub reminders: Vec<String>,
    /// If there are any: the resources that this run wants present, which may overrule one.
    pub wanted: Vec<Declared>,
}

/// What to read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Read {
    /// Where the resource lives.
    pub location: Location,
    /// The paths that `config` and `remove` mention, down to three names and never inside a list.
    /// They tell whether a part that needs a request of its own is wanted.
    pub mentions: Vec<String>,
    /// Whether the resource is to be deleted if it exists.
    #[serde(skip_serializing_if = "is_default")]
    pub is_absent: bool,
    /// Whether a prune will search it for the names of other resources. Any part that may hold
    /// one is then wanted, whatever `mentions` says.
    #[serde(skip_serializing_if = "is_default")]
    pub is_searched: bool,
    /// Whether it will be described whole, although `mentions` names only some of it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_described: bool,
}

/// What a read found. `Live::default()` is an absent resource.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Live {
    /// The resource as JSON text; `None` if it does not exist.
    #[serde(skip)]
    pub body: Option<Vec<u8>>,
    /// Replaces the location's context, with what only the target knows.
    #[serde(skip_serializing_if = "is_default")]
    pub context: Option<String>,
    /// Why it has to be written again even if it matches, such as a failed deployment.
    #[serde(skip_serializing_if = "is_default")]
    pub unhealthy: Option<String>,
    /// If it is to be deleted: the URIs of the resources that would go with it, and that `body`
    /// does not hold.
    #[serde(skip_serializing_if = "is_default")]
    pub contents: Vec<String>,
    /// What the user should know about it.
    #[serde(skip_serializing_if = "is_default")]
    pub notices: Vec<Notice>,
}

impl Live {
    /// A resource that exists.
    pub fn found(body: Vec<u8>) -> Self {
        Self { body: Some(body), ..Self::default() }
    }
}

/// What to write.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Write {
    /// Where the resource lives.
    pub location: Location,
    /// The resource's `options`.
    pub options: Map<String, Value>,
    /// What happens to it.
    pub action: Action,
    /// What [`Plugin::steps`](crate::Plugin::steps) planned.
    pub requests: Vec<Request>,
    /// The ids of the resources whose writes it has to follow.
    pub follows: Vec<String>,
}
