//! One run's conversation with one device.

mod batch;
mod bulk;
mod client;
mod finish;
mod list;
mod login;
mod pages;
mod presence;
mod read;
mod reply;
mod sync;
mod transaction;
mod upload;

use std::collections::BTreeSet;
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;
use trueup_sdk::{
    Error, ErrorKind, Host, Listed, Live, Notice, Read, Result, Resumption, Session, Setting,
    SettingType, Target, Write,
};

use self::batch::{Batch, MOST_REQUESTS};
use self::client::Client;
use self::list::Lister;
use self::read::Reader;
use self::sync::Standing;
use self::transaction::Purpose;
use self::upload::Staged;
use crate::element;
use crate::object::Object;
use crate::steps::policy;

/// The reminder that the running configuration may have changes that are not saved.
const SAVE: &str = "save";

pub(crate) fn settings() -> Vec<Setting> {
    vec![
        Setting::required("username", SettingType::Text),
        Setting::required("password", SettingType::Secret),
        Setting::optional("auth", SettingType::Text),
        Setting::optional("login_provider", SettingType::Text),
        Setting::optional("save", SettingType::Flag),
        Setting::optional("device_group", SettingType::Text),
    ]
}

pub(crate) struct Device {
    client: Client,
    reader: Reader,
    saves: bool,
    /// Whether a write of this run or an earlier one may have taken effect.
    may_be_unsaved: AtomicBool,
    device_group: Option<String>,
}

impl Device {
    pub(crate) fn new(target: &Target, host: Host) -> Result<Self> {
        let device_group = target.text("device_group").map(str::to_owned);
        // The name becomes part of a command line on the device.
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "._-/".contains(it);
        if device_group.as_ref().is_some_and(|it| it.is_empty() || !it.chars().all(is_plain)) {
            return Err(Error::new("`device_group` takes only letters, digits and . _ - /"));
        }
        Ok(Self {
            client: Client::new(target, host)?,
            reader: Reader::default(),
            saves: target.flag("save").unwrap_or(true),
            may_be_unsaved: AtomicBool::new(false),
            device_group,
        })
    }

    fn send(&self, batch: &Batch<'_>, purpose: Purpose) -> Result<()> {
        self.client.host.check_running()?;
        self.refuse_open_drafts(batch)?;
        let mut staged = Staged::new(&self.client);
        batch.writes.iter().try_for_each(|(write, _)| staged.add(write))?;
        match batch.requests(|uri| self.reader.is_floating(uri))[..] {
            [] => Ok(()),
            // One request is already all or nothing.
            [request] if purpose == Purpose::Apply => {
                transaction::send_alone(&self.client, request)
            }
            ref requests => transaction::send_together(&self.client, requests, purpose),
        }
    }

    /// This unit's own entry among the devices that it trusts. Not every role may see it.
    fn own_entry(&self) -> Result<Value> {
        let devices = self.client.probe_if_allowed("/mgmt/tm/cm/device")?.unwrap_or_default();
        let is_own = |device: &&Value| element::is_on(&device["selfDevice"]);
        Ok(element::list(&devices, "items").iter().find(is_own).cloned().unwrap_or_default())
    }

    /// How the group stands, unless a push to it would overwrite a peer's changes.
    fn standing(&self, group: &str) -> Result<Standing> {
        let standing = Standing::read(&self.client, group)?;
        standing.refuse_overwrite(|| Ok(self.own_entry()?["name"].as_str().map(Into::into)))?;
        Ok(standing)
    }

    /// Nothing on the device shows whether its configuration has been saved.
    fn remind_to_save(&self) {
        if self.saves
            && let Err(error) = self.client.host.remind(SAVE)
        {
            let message =
                format!("if this run is cut short, the next will not know to save: {error}");
            self.client.host.note(&message);
        }
    }

    /// Our own drafts never outlive their transaction, so one that exists is someone else's work.
    fn refuse_open_drafts(&self, batch: &Batch<'_>) -> Result<()> {
        let publishing = batch.writes.iter().filter(|(write, object)| {
            policy::is_published(object) && write.requests.contains(&policy::publish(object))
        });
        let drafts: BTreeSet<_> = publishing.map(|(_, it)| policy::draft_of(it).name).collect();
        for draft in drafts {
            if self
                .reader
                .presence
                .find(&self.client, &Object::new("ltm/policy", &draft).uri())?
                .is_some()
            {
                return Err(Error::new(format!(
                    "someone else's draft {draft} is open; publish or delete it first"
                )));
            }
        }
        Ok(())
    }
}

impl Session for Device {
    fn read(&self, read: &Read) -> Result<Live> {
        self.reader.read(&self.client, read)
    }

    fn read_many(&self, reads: &[Read], found: &mut dyn FnMut(usize, Live)) -> Result<()> {
        self.reader.read_many(&self.client, reads, found)
    }

    fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        Lister::new(&self.client, &self.reader).list_among(ids)
    }

    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        Lister::new(&self.client, &self.reader).list(scope)
    }

    fn write(&self, write: &Write) -> Result<()> {
        self.write_all(slice::from_ref(write)).into_iter().collect()
    }

    fn write_all(&self, writes: &[Write]) -> Vec<Result<()>> {
        let batches = match batch::divide(writes) {
            Ok(batches) => batches,
            Err(error) => return vec![Err(error); writes.len()],
        };
        let transactions = batches.iter().filter(|batch| batch.is_transactional).count();
        if transactions > 1 {
            self.client.host.note(&format!(
                "the changes are split into {transactions} transactions of up to {MOST_REQUESTS} \
                 requests; a failure does not undo the earlier ones"
            ));
        }
        self.remind_to_save();
        let mut results = Vec::with_capacity(writes.len());
        for batch in &batches {
            let result = self.send(batch, Purpose::Apply);
            self.reader.forget_partitions();
            results.extend(std::iter::repeat_n(result.clone(), batch.writes.len()));
            if let Err(error) = result {
                let skipped = match error.kind {
                    ErrorKind::Skipped => error,
                    kind => {
                        // The host tries these again, too.
                        let kind = if kind == ErrorKind::Stale { kind } else { ErrorKind::Skipped };
                        Error::of_kind(
                            kind,
                            format!("not tried, as an earlier write failed: {error}"),
                        )
                    }
                };
                results.resize(writes.len(), Err(skipped.in_doubt(false)));
                break;
            }
        }
        let was_refused = |result: &Result<()>| result.as_ref().is_err_and(|it| !it.is_in_doubt());
        if !results.iter().all(was_refused) {
            self.may_be_unsaved.store(true, Ordering::Relaxed);
        } else if !self.may_be_unsaved.load(Ordering::Relaxed) {
            self.client.host.forget(SAVE);
        }
        results
    }

    /// Only the first transaction can be checked, as later ones may build on it.
    fn validate(&self, writes: &[Write]) -> Result<Vec<Notice>> {
        let batches = batch::divide(writes)?;
        let first = batches.iter().find(|batch| batch.is_transactional);
        first.map(|batch| self.send(batch, Purpose::Validate)).transpose()?;
        let unchecked = writes.len() - first.map_or(0, |batch| batch.writes.len());
        let message =
            format!("changes outside the first transaction were not checked: {unchecked}");
        Ok((unchecked > 0).then(|| Notice::new("not-validated", message)).into_iter().collect())
    }

    fn identity(&self) -> Result<Option<String>> {
        Ok(self.own_entry()?["baseMac"].as_str().map(Into::into))
    }

    fn unfinished(&self, resumption: &Resumption) -> Result<Vec<Notice>> {
        let mut tasks = Vec::new();
        if resumption.reminders.iter().any(|task| task == SAVE) {
            self.may_be_unsaved.store(true, Ordering::Relaxed);
            if self.saves {
                tasks.push(Notice::new(
                    "not-saved",
                    "an earlier run did not save the configuration",
                ));
            }
        }
        if let Some(group) = &self.device_group {
            let standing = self.standing(group)?;
            if !standing.is_in_sync() {
                let message =
                    format!("the device group {group} is not in sync: {}", standing.status);
                tasks.push(Notice::new("not-synced", message));
            }
        }
        Ok(tasks)
    }

    fn finish(&self) -> Result<Vec<Notice>> {
        let failed = |what: &str, cause: String| {
            Error::new(format!("the changes are live but not {what}: {cause}"))
        };
        if self.saves {
            finish::save(&self.client).map_err(|failure| failed("saved", failure.message))?;
            self.client.host.forget(SAVE);
        }
        if let Some(group) = &self.device_group {
            let synced = self.standing(group).and_then(|_| sync::push(&self.client, group));
            synced.map_err(|error| failed("synced", error.message))?;
        }
        Ok(Vec::new())
    }

    fn close(&self) {
        self.client.log_out();
    }
}
