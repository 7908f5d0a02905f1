//! Resources that several tests share, and another administrator who makes them.

use std::io::Write;

use serde_json::{Value, json};
use trueup_sim::Simulator;

use crate::{Folder, Ran, read_until};

pub(crate) const POOLS: &str = "/mgmt/tm/ltm/pool";
pub(crate) const VLANS: &str = "/data/openconfig-vlan:vlans";
pub(crate) const SUBSCRIPTION: &str = "/subscriptions/00000000-0000-0000-0000-000000000000";

pub(crate) fn pool(name: &str) -> String {
    format!("{POOLS}/~Common~{name}")
}

pub(crate) fn group(name: &str) -> Value {
    let uri = format!("{SUBSCRIPTION}/resourceGroups/{name}?api-version=2021-04-01");
    json!({"uri": uri, "config": {"location": "eastus"}})
}

/// `path` is a namespace, a type and a name.
pub(crate) fn in_group(group: &str, path: &str, properties: Value) -> Value {
    let uri =
        format!("{SUBSCRIPTION}/resourceGroups/{group}/providers/{path}?api-version=2023-05-01");
    json!({"uri": uri, "config": {"location": "eastus", "properties": properties}})
}

pub(crate) fn widget(group: &str, name: &str) -> Value {
    in_group(group, &format!("Example.Tools/widgets/{name}"), json!({}))
}

pub(crate) fn absent(resource: &Value) -> Value {
    json!({"uri": resource["uri"], "state": "absent"})
}

pub(crate) fn vlan(id: u16) -> Value {
    json!({"kind": "vlan", "params": {"id": id}})
}

#[track_caller]
pub(crate) fn by_hand(simulator: &Simulator, method: &str, uri: &str, body: Value) {
    let (status, reply) = simulator.console(method, uri, Some(&body));
    assert!(status < 300, "{reply}");
}

/// Null if there is nothing.
pub(crate) fn live(simulator: &Simulator, uri: &str) -> Value {
    let root = if uri.starts_with("/data") { "/api" } else { "" };
    match simulator.console("GET", &format!("{root}{uri}"), None) {
        (200, body) => body,
        _ => Value::Null,
    }
}

pub(crate) fn has(simulator: &Simulator, resource: &Value) -> bool {
    !live(simulator, resource["uri"].as_str().unwrap()).is_null()
}

impl Folder {
    pub(crate) fn site(&self, manifest: Value) -> &Self {
        self.file("site.json", manifest.to_string())
    }

    pub(crate) fn wanting(&self, resources: impl IntoIterator<Item = Value>) -> &Self {
        self.site(json!({"resources": Value::from_iter(resources)}))
    }

    /// Applies resources that are no part of the folder's manifests.
    #[track_caller]
    pub(crate) fn make(&self, resources: impl IntoIterator<Item = Value>) {
        let on_lab = |mut resource: Value| {
            resource["target"] = "lab".into();
            resource
        };
        let resources = Value::from_iter(resources.into_iter().map(on_lab));
        self.file("made.txt", json!({"resources": resources}).to_string());
        self.run("apply targets.json made.txt --yes").exits(0);
    }

    /// Calls `meanwhile` once the command asks, and answers yes.
    pub(crate) fn run_and_at_prompt(&self, arguments: &str, meanwhile: impl FnOnce()) -> Ran {
        let mut child = self.command(&format!("{arguments} --prompt-timeout 600")).spawn().unwrap();
        read_until(&mut child, "[y/N] ");
        meanwhile();
        child.stdin.take().unwrap().write_all(b"y\n").unwrap();
        Ran::ended(child)
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.out.contains(words) || self.err.contains(words), "{}{}", self.out, self.err);
        self
    }
}
