//! Telling an absent object from a device that denies having anything, as while mcpd restarts.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use trueup_sdk::{Backoff, Error, HttpRequest, Result};

use super::client::{Client, Repeat};
use super::login::lock;
use super::reply::Cause;

const TCP_PROFILES: &str = "/mgmt/tm/ltm/profile/tcp";
/// Far less than mcpd takes to stop and to answer again.
const SIGHTING_LASTS: Duration = Duration::from_secs(2);

/// A passing failure hides the profiles too, but not each time that the target is just answering.
const MISSES_TO_BE_SURE: u8 = 3;

/// What is known of the stock TCP profile, which a loaded configuration always has.
#[derive(Default, Clone, Copy)]
enum Witness {
    #[default]
    NotAsked,
    SeenAt(Instant),
    /// The target showed no profiles at all: how often, and when last. If that goes on, its 404s
    /// have to be taken at their word.
    Missed(u8, Instant),
}

#[derive(Default)]
pub(super) struct Presence(Mutex<Witness>);

impl Presence {
    /// The JSON at `uri`, or `None` if nothing is there.
    pub(super) fn find(&self, client: &Client, uri: &str) -> Result<Option<Vec<u8>>> {
        let get = || match client.send(&HttpRequest::new("GET", uri), Repeat::Safe) {
            Ok(reply) => Ok(Some(reply.body)),
            Err(failure) if failure.cause == Cause::NotFound => Ok(None),
            Err(failure) => Err(Error::from(failure)),
        };
        loop {
            let asked = Instant::now();
            if let Some(body) = get()? {
                return Ok(Some(body));
            }
            if !self.must_ask_again(client, asked)? {
                return Ok(None);
            }
            // A sighting may have grown old by the time that a slow device has answered again.
            if matches!(*lock(&self.0), Witness::SeenAt(_)) {
                return get();
            }
        }
    }

    /// Whether the stock profile is there at this moment.
    pub(super) fn is_loaded(&self, client: &Client) -> Result<bool> {
        Ok(client.probe_if_allowed(&format!("{TCP_PROFILES}/~Common~tcp"))?.is_some())
    }

    /// "Nothing" counts only if the configuration was seen to be loaded just before it was asked.
    pub(super) fn must_ask_again(&self, client: &Client, asked: Instant) -> Result<bool> {
        let mut witness = lock(&self.0);
        let mut backoff = Backoff::new(client.retry_for);
        loop {
            let misses = match *witness {
                Witness::SeenAt(seen) if seen.elapsed() < SIGHTING_LASTS => return Ok(seen > asked),
                Witness::Missed(times, at) if times == MISSES_TO_BE_SURE || at > asked => {
                    return Ok(at > asked);
                }
                Witness::Missed(times, _) => Some(times),
                Witness::NotAsked => Some(0),
                Witness::SeenAt(_) => None,
            };
            if client.probe_if_allowed(&format!("{TCP_PROFILES}/~Common~tcp"))?.is_some() {
                *witness = Witness::SeenAt(Instant::now());
            } else if let Some(misses) = misses
                && !has_profiles(client)?
            {
                *witness = Witness::Missed(misses + 1, Instant::now());
            } else if !backoff.wait(&client.host, None, "waiting for the configuration to load")? {
                return Err(Error::new(
                    "the device does not find even its stock objects; is mcpd restarting?",
                ));
            }
        }
    }
}

fn has_profiles(client: &Client) -> Result<bool> {
    let page = client.probe_if_allowed(&format!("{TCP_PROFILES}?$top=1"))?;
    Ok(page.is_some_and(|page| page["kind"] == "tm:ltm:profile:tcp:tcpcollectionstate"))
}
