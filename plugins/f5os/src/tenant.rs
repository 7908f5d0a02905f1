//! Tenants: what cannot change while one is deployed, and how one is stopped and started.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trueup_sdk::{Answer, Field, Request};

use crate::context::{ALLOW_OUTAGE, Context};
use crate::path::{Path, Step};
use crate::tree;

pub(crate) const TENANTS: &str = "tenants/tenant";
pub(crate) const RUNNING_STATE: &str = "running-state";
pub(crate) const DEPLOYED: &str = "deployed";
pub(crate) const PROVISIONED: &str = "provisioned";
const CONFIGURED: &str = "configured";

/// The leaves under the `fixed-while-deployed` rule, each with what it holds when left out.
const FIXED: [(&str, Option<&str>); 6] = [
    ("vcpu-cores-per-node", None),
    ("memory", None),
    ("size", None),
    ("deployment-file", None),
    ("dag-ipv6-prefix-length", Some("128")),
    ("mac-block-size", Some("one")),
];

/// Holds back a change to a tenant that is deployed and is to stay so, unless it may be stopped.
pub(crate) fn compare_fixed(field: &Field) -> Answer {
    let context = Context::decode(&field.context);
    let is_deployed = |config| tree::member(config, RUNNING_STATE).map(|state| state == DEPLOYED);
    let stays_deployed = is_deployed(&field.have).unwrap_or(context.is_in_deployed_tenant)
        && is_deployed(&field.want).unwrap_or(true);
    if field.differs && stays_deployed && !context.allows_outage {
        Answer::NotUpdatable(format!(
            "F5OS changes this only while the tenant is stopped; \
             `options: {{{ALLOW_OUTAGE}: true}}` lets trueup stop and restart it"
        ))
    } else {
        Answer::Default
    }
}

/// One tenant's leaves in a body, by local name.
#[derive(Default)]
pub(crate) struct Settings(BTreeMap<String, String>);

impl Settings {
    /// The settings of each tenant that a body for `path` mentions, by name.
    pub(crate) fn by_tenant(path: &Path, body: &Value) -> BTreeMap<String, Self> {
        let mut tenants = BTreeMap::<String, Self>::new();
        if let Some(name) = path.key_in(TENANTS) {
            tenants.insert(name.into(), Self::default());
        }
        tree::walk(path, body, |leaf, value| {
            if let (Some(name), Some(last)) = (leaf.key_in(TENANTS), leaf.0.last()) {
                let settings = tenants.entry(name.into()).or_default();
                settings.0.extend(tree::text(value).map(|text| (last.local().into(), text)));
            }
        });
        tenants
    }

    pub(crate) fn running_state(&self) -> Option<&str> {
        self.get(RUNNING_STATE)
    }

    /// Whether writing these alters something fixed. A whole body also resets what it leaves out.
    pub(crate) fn alter_fixed(&self, live: &Self, is_whole: bool) -> bool {
        FIXED.iter().any(|(leaf, default)| match (self.get(leaf), live.get(leaf)) {
            (Some(written), live) => !live.or(*default).is_some_and(|live| is_same(written, live)),
            (None, live) => is_whole && live.is_some() && live != *default,
        })
    }

    fn get(&self, leaf: &str) -> Option<&str> {
        self.0.get(leaf).map(String::as_str)
    }
}

fn is_same(one: &str, other: &str) -> bool {
    // Sizes are far too small to lose anything in a float.
    one == other || one.parse::<f64>().is_ok_and(|one| other.parse() == Ok(one))
}

pub(crate) fn path(name: &str) -> Path {
    Path::of_entry("f5-tenants:tenants/tenant", name)
}

pub(crate) fn stop(name: &str) -> Request {
    set_running_state(name, PROVISIONED)
}

pub(crate) fn start(name: &str) -> Request {
    set_running_state(name, DEPLOYED)
}

fn set_running_state(name: &str, state: &str) -> Request {
    let uri = path(name).join(Step::member("config")).uri();
    Request::new("PATCH", &uri, json!({"f5-tenants:config": {RUNNING_STATE: state}}))
}

/// How far a tenant has come, as a read of it tells.
pub(crate) struct Progress<'t> {
    pub running_state: &'t str,
    pub status: Option<&'t str>,
    /// What its instances say, which before release 2.0 is why it does not start.
    phases: Vec<&'t str>,
}

impl<'t> Progress<'t> {
    pub(crate) fn of(reply: &'t Value) -> Option<Self> {
        let tenant = tree::elements(tree::member(reply, "tenant")?).first()?;
        let leaf = |holder, name| tree::member(tree::member(tenant, holder)?, name)?.as_str();
        let instances = ["state", "instances", "instance"]
            .iter()
            .try_fold(tenant, |it, name| tree::member(it, name));
        let phase = |instance| tree::member(instance, "phase")?.as_str();
        Some(Self {
            phases: instances.map_or(&[][..], tree::elements).iter().filter_map(phase).collect(),
            running_state: leaf("config", RUNNING_STATE).unwrap_or(CONFIGURED),
            status: leaf("state", "status"),
        })
    }

    pub(crate) fn is_settled(&self) -> bool {
        let goal = if self.running_state == DEPLOYED { "running" } else { self.running_state };
        // A tenant with no status has never been started.
        self.status.unwrap_or(CONFIGURED).eq_ignore_ascii_case(goal)
    }

    /// Whether waiting will not help.
    pub(crate) fn cannot_start(&self) -> bool {
        let is_final = |phase: &&str| {
            ["insufficient", "fail", "error", "not found"]
                .iter()
                .any(|it| phase.to_lowercase().contains(it))
        };
        self.running_state != CONFIGURED && self.phases.iter().any(is_final)
    }

    pub(crate) fn describe(&self, name: &str) -> String {
        let (running_state, status) = (self.running_state, self.status.unwrap_or("unknown"));
        let phases: String = self.phases.iter().map(|phase| format!(": {phase}")).collect();
        format!("tenant `{name}` is to be {running_state}, and its status is `{status}`{phases}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_a_status_only_a_tenant_that_is_to_start_is_waited_for() {
        let is_settled = |running_state| {
            Progress { running_state, status: None, phases: Vec::new() }.is_settled()
        };
        assert_eq!([CONFIGURED, PROVISIONED, DEPLOYED].map(is_settled), [true, false, false]);
    }
}
