//! One run's conversation with one device.

mod bulk;
mod client;
mod list;
mod login;
mod read;
mod refusal;
mod write;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use trueup_sdk::{Host, Listed, Live, Notice, Read, Request, Result, Session, Target, Write};

use self::client::Client;
use self::write::Writer;

const MEDIA_TYPE: &str = "application/yang-data+json";
const TOKEN_HEADER: &str = "X-Auth-Token";

pub(crate) struct Device {
    client: Client,
    username: String,
    wait_for: Duration,
    /// Deletes that wait for the end of the run.
    postponed: Mutex<Vec<Request>>,
}

impl Device {
    pub(crate) fn new(target: &Target, host: Host) -> Result<Self> {
        Ok(Self {
            client: Client::new(target, host)?,
            username: target.text("username").unwrap_or_default().into(),
            wait_for: target.wait_for,
            postponed: Mutex::default(),
        })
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
        writer.run()?;
        self.postponed().extend(writer.postponed);
        Ok(())
    }

    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        list::resources(&self.client, scope, &self.username)
    }

    fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        list::among(&self.client, ids, &self.username)
    }

    fn finish(&self) -> Result<Vec<Notice>> {
        let postponed = std::mem::take(&mut *self.postponed());
        write::catch_up(&self.client, &postponed).map(|()| Vec::new())
    }
}
