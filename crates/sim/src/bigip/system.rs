//! Commands and status: version, saving, config sync and failover.

use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::kinds::text;
use super::store::{Name, Store};
use super::uri::{VERSION, link};
use super::write::Command;
use crate::faults::Faults;
use crate::service::random_mac;

pub(super) struct System {
    pub base_mac: String,
    pub synced_generation: u64,
    /// The state of each save task, by id from 1.
    tasks: Vec<&'static str>,
}

impl System {
    pub(super) fn new(store: &Store) -> Self {
        Self { base_mac: random_mac(), synced_generation: store.generation, tasks: Vec::new() }
    }

    /// Returns nothing for a request that is about configuration objects.
    pub(super) fn handle(
        &mut self,
        store: &Store,
        request: &Command,
        path: &[&str],
        faults: &mut Faults,
    ) -> Option<Outcome<Value>> {
        Some(match (request.method.as_str(), path) {
            ("GET", [module @ ("sys" | "ltm" | "net" | "cm" | "auth")]) => {
                let kind = format!("tm:{module}:{module}collectionstate");
                Ok(json!({"kind": kind, "selfLink": link(module), "items": []}))
            }
            ("GET", ["sys", "version"]) => {
                Ok(stats("sys/version", &[("Product", "BIG-IP"), ("Version", VERSION)]))
            }
            ("GET", ["cm", "device"]) => {
                let own = json!({"name": "bigip1", "selfDevice": "true", "baseMac": self.base_mac});
                Ok(json!({"kind": "tm:cm:device:devicecollectionstate", "items": [own]}))
            }
            ("GET", ["cm", "failover-status"]) => {
                let status = if faults.strikes("standby") { "STANDBY" } else { "ACTIVE" };
                Ok(stats("cm/failover-status", &[("status", status)]))
            }
            ("GET", ["cm", "sync-status"]) => {
                let status = self.sync_status(store, faults);
                Ok(stats("cm/sync-status", &[("mode", "high-availability"), ("status", status)]))
            }
            ("POST", ["sys", "failover"]) => {
                Ok(json!({"kind": "tm:sys:failover:runstate", "command": "run"}))
            }
            ("POST", ["cm"]) => self.sync(store, request),
            ("POST", ["sys", "config"]) => check_save(request).and_then(|()| {
                if faults.strikes("save-fails") {
                    return Err(Failure::invalid(
                        "Unexpected Error: Can't save the configuration.",
                    ));
                }
                Ok(json!({"kind": "tm:sys:config:savestate", "command": "save"}))
            }),
            ("POST", ["task", "sys", "config"]) => check_save(request).map(|()| {
                self.tasks.push("STARTED");
                json!({"_taskId": self.tasks.len(), "_taskState": "STARTED", "command": "save"})
            }),
            (method, ["task", "sys", "config", id]) => self.task(method, id, faults),
            _ => return None,
        })
    }

    fn sync_status(&self, store: &Store, faults: &mut Faults) -> &'static str {
        if faults.strikes("sync-disconnected") {
            "Disconnected"
        } else if self.synced_generation < store.generation || faults.strikes("sync-pending") {
            "Changes Pending"
        } else {
            "In Sync"
        }
    }

    fn sync(&mut self, store: &Store, request: &Command) -> Outcome<Value> {
        let arguments = text(&request.body, "utilCmdArgs");
        let mut words: Vec<_> = arguments.split_whitespace().collect();
        words.retain(|word| *word != "force-full-load-push");
        let ("run", ["config-sync", "to-group" | "from-group", group]) =
            (text(&request.body, "command"), &words[..])
        else {
            return Err(Failure::syntax(format!("cannot run \"{arguments}\"")));
        };
        let found = store.resolve("cm/device-group", group, &Name::default());
        found.ok_or_else(|| Failure::not_found("device group", group))?;
        self.synced_generation = store.generation;
        Ok(json!({"kind": "tm:cm:runstate", "command": "run", "utilCmdArgs": arguments}))
    }

    fn task(&mut self, method: &str, id: &str, faults: &mut Faults) -> Outcome<Value> {
        let number = id.parse::<usize>().unwrap_or(0);
        let state = number.checked_sub(1).and_then(|at| self.tasks.get_mut(at));
        let state = state.ok_or_else(|| Failure::not_found("task", id))?;
        *state = match (method, *state) {
            ("PUT", "STARTED") => "VALIDATING",
            ("GET", "VALIDATING") if faults.strikes("save-fails") => "FAILED",
            ("GET", "VALIDATING") => "COMPLETED",
            (_, unchanged) => unchanged,
        };
        Ok(json!({"_taskId": number, "_taskState": state}))
    }
}

fn check_save(request: &Command) -> Outcome<()> {
    let is_save = text(&request.body, "command") == "save";
    is_save.then_some(()).ok_or_else(|| Failure::syntax("the command must be \"save\""))
}

pub(super) fn stats(path: &str, values: &[(&str, &str)]) -> Value {
    let entries: Value =
        values.iter().map(|(name, text)| (*name, json!({"description": text}))).collect();
    let first = format!("https://localhost/mgmt/tm/{path}/0");
    json!({
        "kind": format!("tm:{}:{}stats", path.replace('/', ":"), Name::of(path).leaf),
        "selfLink": link(path),
        "entries": {first: {"nestedStats": {"entries": entries}}},
    })
}
