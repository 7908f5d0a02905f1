//! The trueup plugin for Azure.
//!
//! It works on any Resource Manager type: a resource is its id and an `api-version`.

mod cloud;
mod comparison;
mod contents;
mod defaults;
mod facts;
mod id;
mod inventory;
mod location;
mod login;
mod overlap;
mod prune;
mod short_uri;
mod steps;
mod template;
mod tidy;
mod transport;

pub use facts::rules_from_openapi;
use serde_json::{Map, Value};
use trueup_doc::Doc;
use trueup_sdk::flat::{FlatChange, FlatSteps};
use trueup_sdk::{
    Address, Answer, Change, Declared, Description, Error, Export, Field, Host, Location, Outline,
    Plugin, References, Result, Session, Setting, SettingType, Side, Steps, Target,
};

/// Azure Resource Manager.
#[derive(Debug, Default)]
pub struct Azure;

impl Plugin for Azure {
    fn describe(&self) -> Description {
        let about = "Azure Resource Manager, any resource type";
        let mut description = Description::new("azure", env!("CARGO_PKG_VERSION"), about);
        description.kinds = include_str!("../kinds.yaml").into();
        description.settings = (cloud::SETTINGS.iter().chain(&login::SETTINGS))
            .map(|(name, value_type)| Setting::optional(name, *value_type))
            .chain(short_uri::SETTINGS.map(|name| Setting::optional(name, SettingType::Text)))
            .chain([Setting::optional(transport::REGISTER_PROVIDERS, SettingType::Flag)])
            .collect();
        description.uri_settings = short_uri::SETTINGS.map(Into::into).into();
        description.trials = include_str!("../trials.yaml").into();
        description.empty_lists_yield = true;
        description.removes_to_defaults = true;
        description.bulk_reads_are_exact = true;
        description.options = vec![Setting::optional(steps::ALLOW_SECRET_LOSS, SettingType::Flag)];
        description.has_default_url = true;
        description.readers = transport::AT_ONCE;
        description.writers = transport::AT_ONCE;
        comparison::describe(&mut description);
        description.rules.push(("overlap.yaml".into(), include_str!("overlap.yaml").into()));
        description
    }

    fn locate(&self, address: &Address) -> Result<Location> {
        location::locate(address)
    }

    fn steps(&self, change: &Change) -> Result<Steps> {
        steps::plan(change, Doc::from(&change.body), Doc::from(&change.have).root())?.with_trees()
    }

    fn flat_steps(&self, change: FlatChange<'_>) -> Result<FlatSteps> {
        let read = |name, json| Doc::from_json(name, json).map_err(|it| Error::new(it.to_string()));
        let (body, have) = (read("the body", change.body)?, read("the reply", change.have)?);
        steps::plan(&change.rest, body, have.root())
    }

    fn references(&self, location: &Location, have: &Value) -> Result<References> {
        prune::references(location, have)
    }

    fn id_patterns(&self, uri: &str) -> Result<Vec<String>> {
        prune::id_patterns(uri)
    }

    fn connect(&self, target: &Target, host: Host) -> Result<Box<dyn Session>> {
        Ok(Box::new(transport::Arm::new(target, host)?))
    }

    fn normalise(&self, name: &str, text: &str, _side: Side, _context: &str) -> Option<String> {
        comparison::normalise(name, text)
    }

    fn compare(&self, name: &str, field: &Field) -> Result<Answer> {
        comparison::compare(name, field)
    }

    fn is_error_reply(&self, reply: &Value) -> bool {
        transport::is_error_reply(reply)
    }

    fn generated_rules(&self, name: &str) -> Result<String> {
        facts::rules(name)
    }

    fn outline(&self, name: &str) -> Option<Outline> {
        facts::outline(name)
    }

    fn overlap(&self, outer: &Declared, inner: &Declared) -> Option<String> {
        overlap::find(outer, inner)
    }

    fn expand(&self, input: &trueup_sdk::Template) -> Result<trueup_sdk::Expansion> {
        Ok(template::expand(input))
    }

    fn tidy(&self, export: &mut Export) {
        tidy::tidy(export);
    }

    fn default_url(&self, settings: &Map<String, Value>) -> Result<String> {
        cloud::default_url(settings)
    }
}
