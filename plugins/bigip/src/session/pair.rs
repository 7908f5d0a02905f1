//! The units behind a target: one, or the two of a pair.

use std::sync::OnceLock;

use serde_json::Value;
use trueup_sdk::catalogue::nearest;
use trueup_sdk::{Error, Host, Result, Target};

use super::client::Client;
use super::reply::status_in;
use crate::element;

const ACTIVE: &str = "ACTIVE";
const GROUPS: &str = "/mgmt/tm/cm/device-group";

pub(super) struct Units {
    /// Each with its URL.
    all: Vec<(String, Client)>,
    /// A run keeps to one unit, so that all its writes are on one side of a sync.
    chosen: OnceLock<Result<usize>>,
}

impl Units {
    pub(super) fn new(target: &Target, host: &Host) -> Result<Self> {
        let mut all = Vec::new();
        for url in &target.units {
            all.push((url.clone(), Client::new(target, host.on(url))?));
        }
        if all.is_empty() {
            all.push((target.url.clone(), Client::new(target, host.clone())?));
        }
        Ok(Self { all, chosen: OnceLock::new() })
    }

    pub(super) fn is_pair(&self) -> bool {
        self.all.len() > 1
    }

    /// The unit that was active when the run began.
    pub(super) fn chosen(&self) -> Result<&Client> {
        Ok(&self.all[self.position()?].1)
    }

    /// The other unit of a pair, with its URL.
    pub(super) fn peer(&self) -> Option<&(String, Client)> {
        self.all.get(1 - self.position().ok()?)
    }

    pub(super) fn log_out(&self) {
        for (_, client) in &self.all {
            client.log_out();
        }
    }

    fn position(&self) -> Result<usize> {
        self.chosen.get_or_init(|| if self.is_pair() { self.find_active() } else { Ok(0) }).clone()
    }

    fn find_active(&self) -> Result<usize> {
        let states: Vec<_> = self.all.iter().map(|(_, client)| failover_state(client)).collect();
        let Some(active) = states.iter().position(|state| state.as_deref() == Ok(ACTIVE)) else {
            let said = self.all.iter().zip(states).map(|((url, _), state)| {
                format!("{url}: {}", state.unwrap_or_else(|it| it.message))
            });
            return Err(Error::new(format!(
                "neither unit is active; {}",
                said.collect::<Vec<_>>().join("; ")
            )));
        };
        let ((_, client), (url, peer)) = (&self.all[active], &self.all[1 - active]);
        match &states[1 - active] {
            Err(error) => client.host.note(&format!("the peer {url} does not answer: {error}")),
            Ok(_) => {
                let theirs = own_entry(&devices(peer)?)["baseMac"].clone();
                let trusted = devices(client)?;
                if !trusted
                    .iter()
                    .any(|it| it["baseMac"] == theirs && !element::is_on(&it["selfDevice"]))
                {
                    return Err(Error::new(
                        "the two units in `url` are not each other's peers; check both addresses",
                    ));
                }
            }
        }
        Ok(active)
    }

    /// A sentence, if the unit that was written to is no longer the active one.
    pub(super) fn failover(&self) -> Option<String> {
        let (url, client) = self.all.get(self.position().ok().filter(|_| self.is_pair())?)?;
        let state = failover_state(client).ok().filter(|state| state != ACTIVE)?;
        Some(format!(
            "the pair failed over during the run: the changes were made on {url}, which is now {state}"
        ))
    }
}

fn failover_state(client: &Client) -> Result<String> {
    let stats = client.get("/mgmt/tm/cm/failover-status")?;
    status_in(&stats)
        .map(str::to_owned)
        .ok_or_else(|| Error::new("its failover status cannot be read"))
}

/// The devices that a unit trusts, with itself. Not every role may see them.
pub(super) fn devices(client: &Client) -> Result<Vec<Value>> {
    let devices = client.probe_if_allowed("/mgmt/tm/cm/device")?.unwrap_or_default();
    Ok(element::list(&devices, "items").to_vec())
}

pub(super) fn own_entry(devices: &[Value]) -> &Value {
    devices.iter().find(|device| element::is_on(&device["selfDevice"])).unwrap_or(&Value::Null)
}

/// Without this, a mistyped name would be found only by the sync, after the writes.
pub(super) fn refuse_unknown_group(client: &Client, group: &str) -> Result<()> {
    let groups = client.probe_if_allowed(GROUPS)?.unwrap_or_default();
    let names = element::list(&groups, "items").iter().filter_map(|it| it["name"].as_str());
    let (names, name) = (Vec::from_iter(names), group.rsplit('/').next().unwrap_or(group));
    if names.is_empty() || names.contains(&name) {
        return Ok(());
    }
    Err(Error::new(format!("there is no device group `{group}`; {}", nearest(name, names))))
}

/// The one group in which a pair fails over.
pub(super) fn failover_group(client: &Client) -> Result<String> {
    let groups = client.get(GROUPS)?;
    let mut names = element::list(&groups, "items")
        .iter()
        .filter(|it| it["type"] == "sync-failover")
        .filter_map(|it| it["name"].as_str());
    match (names.next(), names.next()) {
        (Some(name), None) => Ok(name.to_owned()),
        _ => Err(Error::new(
            "the pair does not have exactly one sync-failover group; name it as `device_group`",
        )),
    }
}
