//! A manifest with nothing left to unfold.

use serde_json::{Value, json};

use crate::manifest::{Entry, IfAbsent};
use crate::plan::Subject;
use crate::{Error, Export, Manifest, Options, Problem};

const TITLE: &str = "The resources that these manifests stand for, with secrets hidden.";

impl Manifest {
    /// Each resource on each of its targets, as its loops, modules, templates and kinds make it.
    /// Nothing is sent anywhere, so live values are shown as not known yet.
    pub fn render(&self) -> Result<Export, Error> {
        let options = Options::default();
        let mut resources = Vec::new();
        for Entry { target, resource, depends_on, .. } in self.entries.iter() {
            let target = &self.targets[*target];
            let subject = Subject {
                vendor: &target.vendor,
                resource,
                options: &options,
                secrets: &self.secrets,
                sent: None,
            };
            let mut keys = json!({"target": target.name, "uri": resource.uri});
            if let Some(id) = &resource.id {
                keys["id"] = id.node().text().into();
            }
            if resource.is_absent || resource.if_absent != IfAbsent::Create {
                keys["state"] = if resource.is_absent { "absent" } else { "existing" }.into();
            }
            for key in
                ["method", "manage", "protect", "replace", "remove", "keys_ignore", "options"]
            {
                if let Some(value) = resource.source.node().get(key) {
                    keys[key] = value.to_value();
                }
            }
            if !depends_on.is_empty() {
                let mut uris: Vec<_> =
                    depends_on.iter().map(|it| &self.entries[*it].resource.uri).collect();
                uris.sort_unstable();
                uris.dedup();
                keys["depends_on"] = json!(uris);
            }
            keys["config"] =
                subject.configs(&resource.location.whole(), None).map_err(Problem::new)?.want;
            resources.push(keys);
        }
        let mut outputs = Value::from_iter(
            self.outputs.iter().map(|(name, value)| (name, json!({"value": value}))),
        );
        for value in resources.iter_mut().chain([&mut outputs]) {
            self.secrets.hide_in(value);
        }
        Ok(Export::as_meant(TITLE, resources, outputs))
    }
}
