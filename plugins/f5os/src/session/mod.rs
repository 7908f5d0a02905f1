//! One run's conversation with one device.

mod bulk;
mod client;
mod images;
mod list;
mod login;
mod merge;
mod read;
mod refusal;
mod restarts;
mod write;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use trueup_sdk::{
    Error, ErrorKind, Host, Listed, Live, Notice, Read, Request, Result, Resumption, Session,
    Target, Write,
};

use self::client::{Client, IfLost};
pub(crate) use self::merge::merged;
use self::restarts::Stopped;
use self::write::Writer;
use crate::path::Path;
use crate::{tenant, tree};

const MEDIA_TYPE: &str = "application/yang-data+json";
const TOKEN_HEADER: &str = "X-Auth-Token";

pub(crate) struct Device {
    client: Client,
    username: String,
    wait_for: Duration,
    /// Deletes that wait for the end of the run.
    postponed: Mutex<Vec<Request>>,
    has_failed: AtomicBool,
    stopped: OnceLock<Stopped>,
}

impl Device {
    pub(crate) fn new(target: &Target, host: Host) -> Result<Self> {
        Ok(Self {
            client: Client::new(target, host)?,
            username: target.text("username").unwrap_or_default().into(),
            wait_for: target.wait_for,
            postponed: Mutex::default(),
            has_failed: AtomicBool::new(false),
            stopped: OnceLock::new(),
        })
    }

    fn start_stopped_tenants(&self) -> Result<()> {
        let Some(stopped) = self.stopped.get() else { return Ok(()) };
        for name in &stopped.to_start {
            if restarts::is_stopped(&self.client, name)? {
                let mut start = Write::default();
                start.requests = vec![tenant::start(name)];
                self.write(&start).map_err(|error| {
                    Error::new(format!("tenant `{name}` is still stopped: {error}"))
                })?;
            }
            self.client.host.forget(&restarts::task(name));
        }
        if !self.has_failed.load(Ordering::Relaxed) {
            for name in &stopped.overruled {
                self.client.host.forget(&restarts::task(name));
            }
        }
        Ok(())
    }

    fn postponed(&self) -> MutexGuard<'_, Vec<Request>> {
        self.postponed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Session for Device {
    fn read(&self, read: &Read) -> Result<Live> {
        read::resource(&self.client, read)
    }

    fn read_many(&self, reads: &[Read], found: &mut dyn FnMut(usize, Live)) -> Result<()> {
        bulk::resources(&self.client, reads, found)
    }

    fn write(&self, write: &Write) -> Result<()> {
        let mut writer = Writer {
            client: &self.client,
            wait_for: self.wait_for,
            write,
            postponed: Vec::new(),
            may_have_written: false,
        };
        if let Err(error) = writer.run() {
            // The host tries a stale write again.
            self.has_failed.fetch_or(error.kind != ErrorKind::Stale, Ordering::Relaxed);
            return Err(error);
        }
        self.postponed().extend(writer.postponed);
        Ok(())
    }

    /// If the device refuses them together, each is sent by itself and gets its own answer.
    fn write_all(&self, writes: &[Write]) -> Vec<Result<()>> {
        if let Some(request) = merged(writes) {
            let mut may_have_written = false;
            let outcome = match self.client.write(&request, IfLost::Reread, &mut may_have_written) {
                Ok(reply) if reply.is_success() => Some(Ok(())),
                Ok(reply) if may_have_written => Some(Err(Error::of_kind(
                    ErrorKind::Stale,
                    format!("POST got HTTP {}", reply.status),
                ))),
                Ok(_) => None,
                Err(error) => {
                    self.has_failed.fetch_or(error.kind != ErrorKind::Stale, Ordering::Relaxed);
                    Some(Err(error.in_doubt(may_have_written)))
                }
            };
            if let Some(outcome) = outcome {
                return vec![outcome; writes.len()];
            }
        }
        writes
            .iter()
            .map(|write| self.client.host.check_running().and_then(|()| self.write(write)))
            .collect()
    }

    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        list::resources(&self.client, scope, &self.username)
    }

    fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        list::among(&self.client, ids, &self.username)
    }

    fn identity(&self) -> Result<Option<String>> {
        let reply = read::document(&self.client, &Path::of("openconfig-system:system/state"))?;
        let address =
            tree::member(&reply, "state").and_then(|state| tree::member(state, "base-mac"));
        Ok(address.and_then(tree::text))
    }

    fn unfinished(&self, resumption: &Resumption) -> Result<Vec<Notice>> {
        let stopped = restarts::find(&self.client, resumption)?;
        let notice = |name| {
            let message =
                format!("an earlier run stopped tenant `{name}`, and did not deploy it again");
            Notice::new("tenant-stopped", message)
        };
        Ok(self.stopped.get_or_init(|| stopped).to_start.iter().map(notice).collect())
    }

    fn finish(&self) -> Result<Vec<Notice>> {
        let postponed = std::mem::take(&mut *self.postponed());
        let caught_up = if postponed.is_empty() || !self.has_failed.load(Ordering::Relaxed) {
            write::catch_up(&self.client, &postponed)
        } else {
            let uris: Vec<_> = postponed.iter().map(|request| &*request.uri).collect();
            Err(Error::new(format!(
                "nothing is deleted after a failure, so these are still there: {}",
                uris.join(", ")
            )))
        };
        self.start_stopped_tenants()?;
        caught_up.map(|()| Vec::new())
    }
}
