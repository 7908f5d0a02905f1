//! One run's conversation with one device.

mod batch;
mod bulk;
mod client;
mod finish;
mod list;
mod login;
mod modules;
mod pages;
mod pair;
mod presence;
mod read;
mod reply;
mod sync;
mod transaction;
mod upload;
mod write;

use std::slice;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use trueup_doc::sorting::Sorting;
use trueup_sdk::{
    Error, Host, Listed, Live, Notice, Read, Result, Resumption, Session, Setting, SettingType,
    Target, Write,
};

pub(crate) use self::batch::describe_split;
use self::list::Lister;
use self::login::lock;
use self::pair::Units;
use self::read::Reader;
use self::sync::Standing;
use self::write::{DRAFT, Writer};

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
    host: Host,
    units: Units,
    reader: Reader,
    writer: Writer,
    saves: bool,
    /// Whether a write of this run or an earlier one may have taken effect.
    may_be_unsaved: AtomicBool,
    /// A pair's is found when it is first needed.
    device_group: OnceLock<Result<Option<String>>>,
}

impl Device {
    pub(crate) fn new(target: &Target, host: Host) -> Result<Self> {
        let (units, device_group) = (Units::new(target, &host)?, OnceLock::new());
        if let Some(name) = target.text("device_group") {
            sync::check_name(name)?;
            device_group.get_or_init(|| Ok(Some(name.to_owned())));
        }
        Ok(Self {
            host,
            reader: Reader::new(units.is_pair()),
            units,
            writer: Writer::default(),
            saves: target.flag("save").unwrap_or(true),
            may_be_unsaved: AtomicBool::new(false),
            device_group,
        })
    }

    fn lister(&self) -> Result<Lister<'_>> {
        Ok(Lister::new(self.units.chosen()?, &self.reader))
    }

    fn device_group(&self) -> Result<Option<&str>> {
        let find =
            || self.units.is_pair().then(|| pair::failover_group(self.units.chosen()?)).transpose();
        self.device_group.get_or_init(find).as_ref().map(Option::as_deref).map_err(Clone::clone)
    }

    /// How the group stands, unless a push to it would overwrite a peer's changes.
    fn standing(&self, group: &str) -> Result<Standing> {
        let client = self.units.chosen()?;
        let standing = Standing::read(client, group)?;
        standing.refuse_overwrite(|| {
            Ok(pair::own_entry(&pair::devices(client)?)["name"].as_str().map(Into::into))
        })?;
        Ok(standing)
    }

    /// The base MAC addresses of this unit and all that it trusts, which any of them would give.
    fn trust_domain(&self) -> Result<Option<String>> {
        let devices = pair::devices(self.units.chosen()?)?;
        let mut addresses: Vec<_> =
            devices.iter().filter_map(|it| it["baseMac"].as_str()).collect();
        addresses.order();
        Ok((!addresses.is_empty()).then(|| addresses.join(" ")))
    }

    /// Nothing on the device shows whether its configuration has been saved.
    fn remind_to_save(&self) {
        if self.saves
            && let Err(error) = self.host.remind(SAVE)
        {
            self.host.note(&format!(
                "if this run is cut short, the next will not know to save: {error}"
            ));
        }
    }

    /// A peer may have been changed while the plan was being read.
    fn ready_to_write(&self) -> Result<&client::Client> {
        if let Some(group) = self.device_group()? {
            self.standing(group)?;
        }
        self.units.chosen()
    }

    /// Pushes to the group. A pair's peer is then asked itself.
    fn sync(&self, group: &str) -> Result<()> {
        self.standing(group)?;
        sync::push(self.units.chosen()?, group)?;
        let Some((url, peer)) = self.units.peer() else { return Ok(()) };
        sync::wait(peer, group).map_err(|error| Error::new(format!("on {url}: {error}")))
    }
}

impl Session for Device {
    fn read(&self, read: &Read) -> Result<Live> {
        self.reader.read(self.units.chosen()?, read)
    }

    fn read_many(&self, reads: &[Read], found: &mut dyn FnMut(usize, Live)) -> Result<()> {
        self.reader.read_many(self.units.chosen()?, reads, found)
    }

    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        self.lister()?.list(scope)
    }

    fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        self.lister()?.list_among(ids)
    }

    fn list_around(&self, _: &[String]) -> Result<Vec<Listed>> {
        self.lister()?.possible_users()
    }

    fn unlisted(&self) -> Vec<String> {
        self.reader.gaps.sentences()
    }

    fn users_of(&self, ids: &[String]) -> Result<Vec<(String, String)>> {
        self.lister()?.users_of(ids)
    }

    fn write(&self, write: &Write) -> Result<()> {
        self.write_all(slice::from_ref(write)).into_iter().collect()
    }

    fn write_all(&self, writes: &[Write]) -> Vec<Result<()>> {
        let client = match self.ready_to_write() {
            Ok(client) => client,
            Err(error) => return vec![Err(error.in_doubt(false)); writes.len()],
        };
        self.remind_to_save();
        let results = self.writer.write_all(client, &self.reader, writes);
        let was_refused = |result: &Result<()>| result.as_ref().is_err_and(|it| !it.is_in_doubt());
        if !results.iter().all(was_refused) {
            self.may_be_unsaved.store(true, Ordering::Relaxed);
        } else if !self.may_be_unsaved.load(Ordering::Relaxed) {
            self.host.forget(SAVE);
        }
        results
    }

    fn validate(&self, writes: &[Write]) -> Result<Vec<Notice>> {
        self.writer.validate(self.units.chosen()?, &self.reader, writes)
    }

    /// A pair is the same device whichever unit is active.
    fn identity(&self) -> Result<Option<String>> {
        if self.units.is_pair() {
            return self.trust_domain();
        }
        Ok(pair::own_entry(&pair::devices(self.units.chosen()?)?)["baseMac"]
            .as_str()
            .map(Into::into))
    }

    fn sync_group(&self) -> Result<Option<String>> {
        let Some(group) = self.device_group()? else { return Ok(None) };
        let name = group.rsplit('/').next().unwrap_or(group);
        Ok(self.trust_domain()?.map(|units| format!("{name} {units}")))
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
        for draft in resumption.reminders.iter().filter_map(|task| task.strip_prefix(DRAFT)) {
            lock(&self.writer.left_drafts).insert(draft.to_owned());
            tasks.push(Notice::new(
                "left-draft",
                format!("an earlier run may have left the draft {draft}"),
            ));
        }
        if let Some(group) = self.device_group()? {
            let standing = self.standing(group)?;
            if !standing.names_the_group() {
                pair::refuse_unknown_group(self.units.chosen()?, group)?;
            }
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
        let (client, drafts) = (self.units.chosen()?, lock(&self.writer.left_drafts).clone());
        let discarded =
            drafts.iter().try_for_each(|draft| self.writer.discard_draft(client, draft));
        if let Some(failover) = self.units.failover() {
            self.host.note(&failover);
        }
        if self.saves {
            finish::save(client).map_err(|failure| failed("saved", failure.message))?;
            if !self.units.is_pair() {
                self.host.forget(SAVE);
            }
        }
        if let Some(group) = self.device_group()? {
            self.sync(group).map_err(|error| failed("synced", error.message))?;
        }
        if let Some((url, peer)) = self.units.peer().filter(|_| self.saves) {
            finish::save(peer).map_err(|it| failed(&format!("saved on {url}"), it.message))?;
            self.host.forget(SAVE);
        }
        discarded.map(|()| Vec::new())
    }

    fn close(&self) {
        self.units.log_out();
    }
}
