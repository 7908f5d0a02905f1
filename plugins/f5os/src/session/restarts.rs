//! Tenants that an earlier run stopped for a change, and did not deploy again.
//!
//! The device cannot tell them from tenants that were stopped on purpose, so a reminder does.

use trueup_sdk::{Result, Resumption};

use super::client::Client;
use super::read::document;
use crate::path::Path;
use crate::tenant::{self, PROVISIONED, Progress, Settings};

const START: &str = "start tenant ";

pub(super) fn task(tenant: &str) -> String {
    format!("{START}{tenant}")
}

pub(super) struct Stopped {
    /// To be deployed at the end of the run.
    pub to_start: Vec<String>,
    /// The manifest says itself in which state these are to be.
    pub overruled: Vec<String>,
}

pub(super) fn find(client: &Client, resumption: &Resumption) -> Result<Stopped> {
    let mut stopped = Stopped { to_start: Vec::new(), overruled: Vec::new() };
    for name in resumption.reminders.iter().filter_map(|task| task.strip_prefix(START)) {
        if !is_stopped(client, name)? {
            client.host.forget(&task(name));
        } else if states_running_state(resumption, name)? {
            stopped.overruled.push(name.to_owned());
        } else {
            stopped.to_start.push(name.to_owned());
        }
    }
    Ok(stopped)
}

/// Whether the tenant is as a stop leaves it. In any other state, someone has seen to it since.
pub(super) fn is_stopped(client: &Client, name: &str) -> Result<bool> {
    let reply = document(client, &tenant::path(name))?;
    Ok(Progress::of(&reply).is_some_and(|tenant| tenant.running_state == PROVISIONED))
}

fn states_running_state(resumption: &Resumption, name: &str) -> Result<bool> {
    for wanted in &resumption.wanted {
        let tenants = Settings::by_tenant(&Path::parse(&wanted.location.uri)?, &wanted.config);
        if tenants.get(name).is_some_and(|settings| settings.running_state().is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}
