//! Which rules apply to a resource, and why.

use serde::Serialize;
use serde_json::{Map, Value, json};
use trueup_doc::Problem;
use trueup_engine::{Level, inspect};

use crate::manifest::make_resource;
use crate::secrets::Secrets;
use crate::{Error, Host};

/// One rule, in the words that it was written in.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Whose it is: `user`, `plugin` or `generated`.
    pub level: &'static str,
    /// Its file and line.
    pub origin: String,
    /// Its paths that can match in this resource.
    pub paths: Vec<String>,
    /// Its conditions, as phrases.
    pub when: Vec<String>,
    /// What it says, as text by key.
    pub facts: Map<String, Value>,
    /// Its reason.
    pub why: String,
}

impl Host {
    /// The rules for a URI, strongest first: all of them, or those that hold at one `path`.
    pub fn rules_for(
        &self,
        plugin: &str,
        uri: &str,
        method: Option<&str>,
        path: Option<&str>,
    ) -> Result<Vec<RuleInfo>, Error> {
        let vendor = self.registry.vendor(plugin)?;
        let keys = json!({"uri": uri, "method": method});
        let made = make_resource(&keys, &vendor, &Secrets::default()).map_err(Problem::new)?;
        let mut resource = made.location.for_engine();
        resource.rules = made.rules.clone();
        let info = |rule: inspect::RuleText| RuleInfo {
            level: match rule.level {
                Level::Generated => "generated",
                Level::Plugin => "plugin",
                _ => "user",
            },
            facts: rule
                .facts
                .into_iter()
                .map(|(key, written)| (key.to_owned(), written.into()))
                .collect(),
            origin: rule.origin,
            paths: rule.paths,
            when: rule.when,
            why: rule.why,
        };
        Ok(inspect::rules(&vendor.engine, &resource, path)?.into_iter().map(info).collect())
    }
}
