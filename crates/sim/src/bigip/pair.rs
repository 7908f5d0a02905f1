//! Two units that fail over, and sync their configuration.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value, json};

use super::kinds::Fields;
use super::store::Object;
use super::system::stats;
use super::{BigIp, misbehaviour};
use crate::faults::Faults;
use crate::http::{Reply, Request};
use crate::service::Service;

const NAMES: [&str; 2] = ["bigip1", "bigip2"];
const GROUP: &str = "failover-group";
/// The starts of the keys that a sync leaves alone.
const UNSYNCED: [&str; 5] =
    ["sys/global-settings", "sys/management-", "sys/provision", "net/interface", "net/trunk"];

struct Pair {
    units: [BigIp; 2],
    active: usize,
}

struct Unit {
    pair: Arc<Mutex<Pair>>,
    position: usize,
}

pub(super) fn build() -> [Box<dyn Service>; 2] {
    let mut units = [BigIp::new(), BigIp::new()];
    units[1].accounts.password = units[0].accounts.password.clone();
    let pair = Arc::new(Mutex::new(Pair { units, active: 0 }));
    [0, 1].map(|position| -> Box<dyn Service> {
        Box::new(Unit { pair: Arc::clone(&pair), position })
    })
}

impl Unit {
    fn pair(&self) -> MutexGuard<'_, Pair> {
        self.pair.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Service for Unit {
    fn credentials(&self) -> Map<String, Value> {
        self.pair().units[self.position].credentials()
    }

    /// The unit answers first, so that logins and faults are as on any other.
    fn handle(&mut self, request: &Request, faults: &mut Faults) -> Reply {
        let (mut pair, own) = (self.pair(), self.position);
        let before = misbehaviour::is_write(request).then(|| pair.settled_objects(own)).flatten();
        let reply = pair.units[own].handle(request, faults);
        if before.is_some_and(|before| before == pair.synced_objects(own)) {
            let unit = &mut pair.units[own];
            unit.system.synced_generation = unit.device.store.generation;
        }
        if reply.status != 200 {
            return reply;
        }
        if misbehaviour::is_write(request) && faults.strikes("failover") {
            pair.active = 1 - own;
        }
        let body = match (&*request.method, request.path.trim_start_matches("/mgmt/tm/")) {
            ("GET", "cm/device") => pair.devices(own),
            ("GET", "cm/failover-status") => stats(
                "cm/failover-status",
                &[("status", if pair.active == own { "ACTIVE" } else { "STANDBY" })],
            ),
            ("GET", "cm/sync-status") if !faults.is_on("sync-disconnected") => pair.sync_status(),
            ("POST", "cm") => {
                let is_pull = String::from_utf8_lossy(&request.body).contains("from-group");
                pair.sync_from(if is_pull { 1 - own } else { own });
                return reply;
            }
            ("POST", "sys/failover") => {
                pair.active = 1 - own;
                return reply;
            }
            _ => return reply,
        };
        Reply::json(200, &body)
    }

    fn store(&self) -> Value {
        self.pair().units[self.position].store()
    }
}

fn is_synced(object: &&Object) -> bool {
    let is_local_address = object.kind.path == "net/self" && object.text("floating") != "enabled";
    !is_local_address && !UNSYNCED.iter().any(|start| object.key.starts_with(start))
}

impl Pair {
    fn synced_objects(&self, unit: usize) -> Vec<(String, Fields)> {
        let objects = self.units[unit].device.store.all().filter(is_synced);
        objects.map(|object| (object.key.clone(), object.fields.clone())).collect()
    }

    /// The same, unless the unit has changes to sync. A write that leaves them alone gives it none.
    fn settled_objects(&self, unit: usize) -> Option<Vec<(String, Fields)>> {
        (!self.has_changes(unit)).then(|| self.synced_objects(unit))
    }

    fn has_changes(&self, unit: usize) -> bool {
        self.units[unit].system.synced_generation < self.units[unit].device.store.generation
    }

    fn devices(&self, own: usize) -> Value {
        let device = |at: usize| json!({"name": NAMES[at], "selfDevice": (at == own).to_string(), "baseMac": self.units[at].system.base_mac});
        json!({"kind": "tm:cm:device:devicecollectionstate", "items": [device(0), device(1)]})
    }

    fn sync_status(&self) -> Value {
        let (status, summary) = match (self.has_changes(0), self.has_changes(1)) {
            (false, false) => ("In Sync", "All devices in the device group are in sync"),
            (true, true) => (
                "Changes Pending",
                "There is a possible change conflict between bigip1 and bigip2.",
            ),
            _ => ("Changes Pending", "Changes pending"),
        };
        let mut lines = vec![format!("{GROUP} ({status}): {summary}")];
        let ahead = (0..2).rev().find(|at| self.has_changes(*at));
        lines.extend(ahead.map(|at| {
            format!(" - Recommended action: Synchronize {} to group {GROUP}", NAMES[at])
        }));

        let nested = |entries: Value| json!({"nestedStats": {"entries": entries}});
        let details = "https://localhost/mgmt/tm/cm/syncStatus/0/details";
        let lines = lines.iter().enumerate().map(|(at, line)| {
            (format!("{details}/{at}"), nested(json!({"details": {"description": line}})))
        });
        let mut reply =
            stats("cm/sync-status", &[("mode", "high-availability"), ("status", status)]);
        reply["entries"]["https://localhost/mgmt/tm/cm/sync-status/0"]["nestedStats"]["entries"]
            [details] = nested(lines.collect());
        reply
    }

    /// Whatever only the other unit had is lost, as on a device.
    fn sync_from(&mut self, source: usize) {
        let objects: Vec<_> =
            self.units[source].device.store.all().filter(is_synced).cloned().collect();
        let store = &mut self.units[1 - source].device.store;
        let old: Vec<_> = store.all().filter(is_synced).map(|object| object.key.clone()).collect();
        for key in old {
            store.remove(&key);
        }
        for object in objects {
            store.put(object);
        }
        store.commit();
        for unit in &mut self.units {
            unit.system.synced_generation = unit.device.store.generation;
        }
    }
}
