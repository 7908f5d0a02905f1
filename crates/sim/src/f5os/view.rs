//! What a GET shows: the stored tree with defaults, state and members added.

use std::net::Ipv6Addr;

use serde_json::{Map, Value, json};

use super::checks::INTERFACES;
use super::leaf::{Type, expand_vlans, text_of};
use super::platform::{Platform, is_port};
use super::refusal::{Outcome, Refusal};
use super::schema::Node;
use super::tenants::Tenants;
use super::tree::{all, at, items, local, object_or_null};
use super::uri::{Target, find, node_at};
use crate::faults::Faults;

pub(super) struct View<'a> {
    pub tree: &'a Value,
    pub platform: Platform,
    pub tenants: &'a mut Tenants,
    pub faults: &'a mut Faults,
    pub with_state: bool,
    /// Grows with every request, and drives the counters.
    pub ticks: u64,
}

impl View<'_> {
    /// The top member's name and value. Null is an empty container or list.
    pub(super) fn read(&mut self, target: &Target) -> Outcome<(String, Value)> {
        let (node, stored) = (node_at(&target.steps), find(self.tree, &target.steps)?);
        let Some(last) = target.steps.last() else {
            return Ok(("ietf-restconf:data".into(), self.item(node, stored)));
        };
        let mut shown =
            if last.key.is_some() { self.item(node, stored) } else { self.node(node, stored) };
        if shown.is_null() && node.leaf.is_some() && !node.many {
            return Err(Refusal::not_found());
        }
        if last.key.is_some() && target.rest.is_empty() {
            shown = json!([shown]);
        }
        let (mut module, mut name) = (node.module.to_owned(), node.name.to_owned());
        for step in &target.rest {
            let mut members = shown.as_object().into_iter().flatten();
            let found = members.find(|(member, _)| local(member) == local(step));
            let (member, value) = found.ok_or_else(Refusal::not_found)?;
            module = member.split_once(':').map_or(module, |(own, _)| own.to_owned());
            name = local(member).to_owned();
            shown = value.clone();
        }
        Ok((format!("{module}:{name}"), shown))
    }

    fn node(&mut self, node: &Node, stored: &Value) -> Value {
        if stored.is_null() {
            return self.unset(node);
        }
        if !node.many {
            return self.item(node, stored);
        }
        let mut shown: Vec<_> = items(stored).iter().map(|item| self.item(node, item)).collect();
        if node.module == "f5-security-ciphers" && !self.faults.is_on("ordered-ciphers") {
            shown.sort_by_cached_key(text_of);
        }
        shown.into()
    }

    fn unset(&mut self, node: &Node) -> Value {
        match (node.name, &node.default) {
            _ if node.optional || (node.readonly && !self.with_state) => Value::Null,
            _ if !self.platform.has(node) => Value::Null,
            ("proto", _) if self.faults.is_on("no-proto-default") => Value::Null,
            ("description", _) if self.faults.is_on("empty-descriptions") => "".into(),
            ("tpid", _) if self.platform == Platform::Partition => {
                "openconfig-vlan-types:TPID_0X8100".into()
            }
            (_, Some(default)) if node.many => json!([default]),
            (_, Some(default)) => self.item(node, default),
            _ if node.many || node.leaf.is_some() => Value::Null,
            _ => self.item(node, &Value::Null),
        }
    }

    fn item(&mut self, node: &Node, stored: &Value) -> Value {
        if let Some(kind) = &node.leaf {
            return self.leaf(node.name, kind, stored);
        }
        let mut members = Map::new();
        for child in &node.children {
            let shown = self.node(child, &stored[child.member]);
            if shown.is_null() {
                continue;
            }
            let state = (child.name == "config" && self.with_state).then(|| shown.clone());
            members.insert(child.member.into(), shown);
            if let (Some(state), Some(prefix)) = (state, child.member.strip_suffix("config")) {
                members.insert(format!("{prefix}state"), state);
            }
        }
        let mut shown = object_or_null(members);
        if self.with_state {
            self.add_state(node, &mut shown);
        }
        shown
    }

    fn leaf(&self, name: &str, kind: &Type, stored: &Value) -> Value {
        let drifts = matches!(name, "vcpu-cores-per-node" | "prefix-length");
        let expands = kind.is_address() && self.faults.is_on("expanded-ipv6");
        match stored.as_str().filter(|_| expands).and_then(|text| text.parse::<Ipv6Addr>().ok()) {
            Some(address) => address.segments().map(|part| format!("{part:04x}")).join(":").into(),
            None if *kind == Type::Password => Value::Null,
            None if drifts && self.faults.is_on("numbers-as-text") => text_of(stored).into(),
            None => stored.clone(),
        }
    }

    fn add_state(&mut self, node: &Node, shown: &mut Value) {
        match (node.module, node.name) {
            ("openconfig-interfaces", "interface") => {
                let is_up = shown["config"]["enabled"] == true;
                shown["state"]["oper-status"] = if is_up { "UP" } else { "DOWN" }.into();
                shown["state"]["counters"] = json!({
                    "in-octets": (self.ticks * 1514).to_string(),
                    "out-octets": (self.ticks * 590).to_string(),
                });
                if is_port(shown) {
                    shown["openconfig-if-ethernet:ethernet"]["state"]["counters"] =
                        json!({"in-8021q-frames": self.ticks.to_string()});
                }
            }
            ("openconfig-vlan", "vlan") => {
                let carriers = self.interfaces_with(&shown["vlan-id"], &VLAN_LEAVES);
                add_members(shown, carriers, |name| json!({"state": {"interface": name}}));
            }
            ("openconfig-lacp", "interface") => {
                let ports = self.interfaces_with(&shown["name"], &["ethernet/config/aggregate-id"]);
                let counters = json!({"lacp-in-pkts": self.ticks.to_string()});
                add_members(
                    shown,
                    ports,
                    |name| json!({"interface": name, "state": {"interface": name, "counters": counters}}),
                );
            }
            ("f5-tenants", "tenant") => {
                shown["state"]["status"] = self.tenants.read_status(shown, self.faults).into();
                if shown["config"]["running-state"] == "deployed"
                    && self.faults.is_on("tenant-no-room")
                {
                    shown["state"]["status"] = "Pending".into();
                    shown["state"]["instances"]["instance"] =
                        json!([{"node": 1, "phase": "Insufficient slots to deploy tenant"}]);
                }
            }
            ("f5-tenant-images", "image") => {
                let used = all(self.tree, "tenants/tenant/config/image");
                shown["in-use"] = used.contains(&&shown["name"]).into();
            }
            ("openconfig-platform", "component") => shown["state"]["description"] = "r5900".into(),
            ("SNMPv2-MIB", "system") => shown["sysUpTime"] = self.ticks.into(),
            _ => {}
        }
    }

    /// The names of the interfaces that hold a value in any of these leaves.
    fn interfaces_with(&self, value: &Value, leaves: &[&str]) -> Vec<Value> {
        let holds = |interface: &&Value| {
            let mut held = leaves.iter().flat_map(|leaf| all(interface, leaf));
            held.any(|held| held == value || expand_vlans(held).contains(value))
        };
        let interfaces = all(self.tree, INTERFACES).into_iter().filter(holds);
        interfaces.map(|interface| at(interface, "name").clone()).collect()
    }
}

const VLAN_LEAVES: [&str; 4] = [
    "ethernet/switched-vlan/config/native-vlan",
    "ethernet/switched-vlan/config/trunk-vlans",
    "aggregation/switched-vlan/config/native-vlan",
    "aggregation/switched-vlan/config/trunk-vlans",
];

fn add_members(shown: &mut Value, names: Vec<Value>, member: impl Fn(Value) -> Value) {
    if !names.is_empty() {
        shown["members"]["member"] = names.into_iter().map(member).collect();
    }
}
