//! The session with Azure Resource Manager.

mod absence;
mod children;
mod client;
mod look_up;
mod operation;
mod pace;
mod pages;
mod refusal;
mod registration;
mod state;
mod throughput;
mod validation;
mod web_app;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub(crate) use client::{Client, random_guid, retry_after};
use operation::Operation;
pub(crate) use refusal::is_error_reply;
use refusal::{Refusal, UNREGISTERED, read_object};
pub(crate) use registration::REGISTER_PROVIDERS;
use state::State;
use trueup_sdk::{
    Backoff, Error, Host, HttpRequest, Listed, Live, Notice, Read, Request, Result, Session,
    Target, Write,
};
pub(crate) use web_app::WEB_APP_TYPES;

use crate::id::{ResourceId, ResourceUri};
use crate::inventory;

/// The most reads, or writes, that run at once.
pub(crate) const AT_ONCE: usize = 8;

const MACHINE_TYPES: [&str; 2] =
    ["Microsoft.Compute/virtualMachines", "Microsoft.Compute/virtualMachineScaleSets"];

pub(crate) struct Arm {
    client: Client,
    wait_for: Duration,
    registers_providers: bool,
    has_written: AtomicBool,
    unlisted: Mutex<Vec<String>>,
}

impl Arm {
    pub(crate) fn new(target: &Target, host: Host) -> Result<Self> {
        Ok(Self {
            client: Client::new(target, host)?,
            wait_for: target.wait_for,
            registers_providers: target.flag(REGISTER_PROVIDERS) == Some(true),
            has_written: AtomicBool::new(false),
            unlisted: Mutex::default(),
        })
    }

    /// Reads a resource once no operation runs on it: until then it shows what was asked for,
    /// which may yet fail.
    fn read_at_rest(&self, uri: &ResourceUri<'_>, read: &Read) -> Result<Live> {
        let request = read_request(uri, &read.mentions);
        let must_be_sure = read.is_absent && !self.has_written.load(Ordering::Relaxed);
        let mut backoff = Backoff::new(self.wait_for);
        loop {
            let reply = self.client.read(&request)?;
            if absence::is_shown(&self.client, &uri.id, &reply, must_be_sure) {
                return Ok(Live::default());
            }
            let body = read_object(&reply)?;
            if uri.id.name().is_empty() && body["value"].is_array() {
                return Err(Error::new("the uri names a collection; add the name of a resource"));
            }
            let mut live = Live::default();
            match State::of(&body) {
                State::Succeeded => {}
                State::Failed(state) => {
                    live.unhealthy = Some(format!("its provisioning state is {state}"));
                }
                State::Unusual(state) => {
                    let message = format!("its provisioning state is {state}, not Succeeded");
                    live.notices.push(Notice::new("provisioning-state", message));
                }
                State::Running(state) => {
                    let reason = format!("{} is still {state}", uri.id.name());
                    if backoff.wait(&self.client.host, retry_after(&reply), &reason)? {
                        continue;
                    }
                    return Err(Error::new(format!("{reason}; try later, or raise `wait_for`")));
                }
            }
            live.context = reply.header("ETag").map(Into::into);
            live.body = Some(reply.body);
            return Ok(live);
        }
    }

    fn carry_out(&self, planned: &Request, id: &ResourceId<'_>) -> Result<()> {
        let mut request = HttpRequest::new(&planned.method, &planned.uri);
        request.headers.clone_from(&planned.headers);
        if !planned.body.is_null() {
            request = request.body("application/json", planned.body.to_string());
        }
        let mut is_in_doubt = false;
        let mut sent = self.client.write(&request, &mut is_in_doubt);
        if self.registers_providers
            && let Ok(reply) = &sent
            && let Some(refusal) = Some(Refusal::of(reply)).filter(|it| it.has(UNREGISTERED))
        {
            sent = registration::register(&self.client, id, &refusal, self.wait_for)
                .and_then(|()| self.client.write(&request, &mut is_in_doubt));
        }
        let reply = sent.map_err(|error| error.in_doubt(is_in_doubt))?;
        let ending = Operation::new(&self.client, planned, id.name(), self.wait_for).follow(reply);
        ending.map_err(|error| if is_in_doubt { error.in_doubt(true) } else { error })
    }
}

impl Session for Arm {
    fn read(&self, read: &Read) -> Result<Live> {
        let uri = ResourceUri::parse(&read.location.uri)?;
        let mut live = self.read_at_rest(&uri, read)?;
        let Some(body) = &mut live.body else { return Ok(live) };
        if uri.id.is_any_of(&WEB_APP_TYPES) {
            web_app::complete(&self.client, &uri, read, body)?;
        }
        live.notices.extend(throughput::complete(&self.client, &uri, &read.mentions, body)?);
        if read.is_absent {
            children::add_contents(&self.client, &uri, &mut live)?;
        }
        Ok(live)
    }

    fn read_many(&self, reads: &[Read], found: &mut dyn FnMut(usize, Live)) -> Result<()> {
        // A list may lag behind this run's own writes.
        if self.has_written.load(Ordering::Relaxed) {
            return Ok(());
        }
        absence::find_in_list(&self.client, reads, found)
    }

    fn validate(&self, writes: &[Write]) -> Result<Vec<Notice>> {
        validation::validate(&self.client, writes, self.wait_for)
    }

    fn write(&self, write: &Write) -> Result<()> {
        let id = ResourceUri::parse(&write.location.uri)?.id;
        self.has_written.store(true, Ordering::Relaxed);
        for (position, request) in write.requests.iter().enumerate() {
            let outcome = self.carry_out(request, &id);
            // The earlier requests have taken effect.
            outcome.map_err(|error| if position > 0 { error.in_doubt(true) } else { error })?;
        }
        Ok(())
    }

    fn list(&self, scope: Option<&str>) -> Result<Vec<Listed>> {
        inventory::list(&self.client, scope)
    }

    fn look_up(&self, request: &str) -> Result<serde_json::Value> {
        look_up::look_up(&self.client, request)
    }

    fn list_inside(&self, uris: &[String]) -> Result<Vec<Listed>> {
        let (found, unlisted) = inventory::list_inside(&self.client, uris)?;
        self.unlisted.lock().unwrap_or_else(PoisonError::into_inner).extend(unlisted);
        Ok(found)
    }

    fn unlisted(&self) -> Vec<String> {
        self.unlisted.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn list_around(&self, scopes: &[String]) -> Result<Vec<Listed>> {
        inventory::list_around(&self.client, scopes)
    }

    fn list_among(&self, ids: &[String]) -> Result<Vec<Listed>> {
        inventory::list_among(&self.client, ids)
    }
}

fn read_request(uri: &ResourceUri<'_>, mentions: &[String]) -> HttpRequest {
    if web_app::is_read_by_listing(&uri.id) {
        HttpRequest::new("POST", &uri.url_below("list"))
    } else if uri.id.is_any_of(&["Microsoft.Insights/workbooks"]) {
        HttpRequest::new("GET", &uri.url_with("canFetchContent", "true"))
    } else if uri.id.is_any_of(&MACHINE_TYPES)
        && mentions.iter().any(|it| it.ends_with("/userData"))
    {
        HttpRequest::new("GET", &uri.url_with("$expand", "userData"))
    } else {
        HttpRequest::new("GET", &uri.url())
    }
}
