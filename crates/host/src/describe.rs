//! A live resource as the `config` that would bring it about, for an import or an undo.

use std::collections::HashSet;

use serde_json::Value;
use trueup_engine::{Doc, HIDDEN, Verdict, inspect};
use trueup_sdk::boundary::operation;
use trueup_sdk::{self as sdk, Live};

use crate::assess::{Assessor, Depth};

pub(crate) struct Described {
    /// Null if no manifest could bring the resource about.
    pub config: Value,
    /// The paths that an update would add.
    pub additions: Vec<String>,
    /// A sentence for each thing that is not in `config`.
    pub omitted: Vec<String>,
}

impl Assessor<'_> {
    /// All of it, in a form that plans clean if there is one.
    pub(crate) fn describe_whole(&self, have: &Doc, live: &Live) -> Result<Described, String> {
        let location = self.present_location(live)?;
        let describe = |nulls_secrets| {
            let resource = self.plain_resource(&location);
            let export = inspect::whole(&self.vendor.engine, &resource, have.root(), nulls_secrets);
            let described =
                self.tidy(export.map_err(|problem| problem.to_string())?, &location, false)?;
            let difference = self.first_difference(&described.config, &location, have);
            Ok::<_, String>((described, difference))
        };
        if let (described, None) = describe(false)? {
            return Ok(described);
        }
        let (mut described, difference) = describe(true)?;
        described
            .omitted
            .extend(difference.map(|difference| format!("it does not plan clean: {difference}")));
        Ok(described)
    }

    /// What updating it would overwrite. Where a write replaces everything, that is all of it.
    pub(crate) fn describe_overwritten(
        &self,
        have: &Doc,
        live: &Live,
    ) -> Result<Described, String> {
        let location = self.location(live);
        let (resource, options) =
            (self.engine_resource(&location), self.engine_options(&location, Depth::Findings));
        let masked = self.without_replaced_secrets(&resource, have, options);
        let have = masked.as_ref().unwrap_or(have);
        let export = inspect::overwritten(&self.vendor.engine, &resource, have.root(), options);
        let mut partial =
            self.tidy(export.map_err(|problem| problem.to_string())?, &location, true)?;
        partial.omitted.extend(self.secrets_sent_along(&resource, &location, have));
        if self.first_difference(&partial.config, &location, have).is_none() {
            return Ok(partial);
        }
        let mut whole = self.describe_whole(have, live)?;
        // A secret that is left as null stays as it is, so only those that change are lost.
        whole.omitted.retain(|sentence| !sentence.ends_with(IS_SECRET));
        whole.omitted.extend(partial.omitted);
        whole.additions = partial.additions;
        Ok(whole)
    }

    /// A sentence for each secret that cannot be compared, if the write holds any secret.
    fn secrets_sent_along(
        &self,
        resource: &trueup_engine::Resource<'_>,
        location: &sdk::Location,
        have: &Doc,
    ) -> Vec<String> {
        let options = self.engine_options(location, Depth::Steps);
        let diff = self.vendor.engine.diff(resource, Some(have.root()), options).ok();
        let diff = diff.filter(|it| it.body.as_ref().is_some_and(|body| body.shown != body.value));
        let skipped = diff.iter().flat_map(|diff| diff.with_verdict(Verdict::NotCompared));
        skipped
            .filter(|it| it.reason == "secret")
            .map(|it| format!("{} is a secret that the write sends, and may change", it.path))
            .collect()
    }

    /// Text that a wanted secret replaces most likely holds the secret before it, which no
    /// manifest names any more. `None` if there is no such text.
    pub(crate) fn without_replaced_secrets(
        &self,
        resource: &trueup_engine::Resource<'_>,
        have: &Doc,
        mut options: trueup_engine::Options,
    ) -> Option<Doc> {
        // Another spelling of the same text gives the secret away too.
        options.explain = true;
        let diff = self.vendor.engine.diff(resource, Some(have.root()), options).ok()?;
        let has_secret = |text: &str| self.secrets.hidden(text) != text;
        let replaced: HashSet<_> = (diff.findings.iter())
            .filter(|it| it.want.as_ref().and_then(Value::as_str).is_some_and(has_secret))
            .filter_map(|it| it.have.as_ref()?.as_str())
            .collect();
        (!replaced.is_empty()).then(|| {
            let mut masked = have.root().to_value();
            mask(&mut masked, &replaced);
            Doc::from(&masked)
        })
    }

    /// The ids that a live resource refers to, as far as the plugin can tell.
    pub(crate) fn references(&self, have: &Doc, live: &Live) -> Vec<String> {
        let mut change = sdk::Change::default();
        (change.location, change.action) = (self.location(live), sdk::Action::Delete);
        change.have = have.root().to_value();
        self.vendor
            .call::<sdk::Steps>(operation::STEPS, &change)
            .map(|steps| [steps.references, steps.companions].concat())
            .unwrap_or_default()
    }

    /// A resource that is to be absent may be located differently from one that is to be there.
    fn present_location(&self, live: &Live) -> Result<sdk::Location, String> {
        let mut location = self.location(live);
        if self.resource.is_absent {
            let mut address = sdk::Address::default();
            address.uri = location.uri;
            location = self.vendor.call(operation::LOCATE, &address)?;
            location.context = live.context.clone().unwrap_or(location.context);
        }
        Ok(location)
    }

    /// The resource as the new manifest will have it: without its own rules, query or kind.
    fn plain_resource<'r>(&self, location: &'r sdk::Location) -> trueup_engine::Resource<'r> {
        let mut resource = crate::assess::located(location);
        let generated = location
            .generated_rules
            .as_ref()
            .and_then(|name| self.vendor.generated_rules(name).ok());
        resource.rules = generated.unwrap_or_default();
        resource.rules.extend(&self.resource.rules.secrets_only());
        resource
    }

    fn first_difference(
        &self,
        config: &Value,
        location: &sdk::Location,
        have: &Doc,
    ) -> Option<String> {
        let config = Some(Doc::from(config)).filter(|_| !config.is_null())?;
        let mut resource = self.plain_resource(location);
        resource.config = Some(config.root());
        match self.vendor.engine.diff(&resource, Some(have.root()), Default::default()) {
            Ok(diff) => diff
                .with_verdict(Verdict::Changed)
                .next()
                .map(|finding| format!("{} differs", finding.path)),
            Err(problem) => Some(problem.to_string()),
        }
    }

    fn tidy(
        &self,
        export: inspect::Export,
        location: &sdk::Location,
        is_partial: bool,
    ) -> Result<Described, String> {
        let mut tidied = sdk::Export::default();
        (tidied.location, tidied.config, tidied.is_partial) =
            (location.clone(), export.config, is_partial);
        tidied.omitted = export.omitted.iter().map(|path| format!("{path}{IS_SECRET}")).collect();
        match self.vendor.plugin.table.call(operation::TIDY, &tidied) {
            Ok(answer) => tidied = answer,
            Err(error) if error.kind == sdk::ErrorKind::Unsupported => {}
            Err(error) => return Err(error.message),
        }
        let (mut additions, mut omitted) = (export.additions, tidied.omitted);
        omitted.extend(
            export
                .unnameable
                .iter()
                .map(|path| format!("what is added at {path} cannot be named, so it stays")),
        );
        self.secrets.hide_in(&mut tidied.config);
        let has_secret = null_hidden(&mut tidied.config)
            | additions.iter().any(|path| self.secrets.hidden(path) != *path);
        additions.retain(|path| self.secrets.hidden(path) == *path);
        omitted.extend(has_secret.then(|| format!("a value{IS_SECRET}")));
        Ok(Described { config: tidied.config, additions, omitted })
    }
}

const IS_SECRET: &str = " is a secret, and is left out";

fn mask(value: &mut Value, texts: &HashSet<&str>) {
    match value {
        Value::Object(members) => members.values_mut().for_each(|it| mask(it, texts)),
        Value::Array(elements) => elements.iter_mut().for_each(|it| mask(it, texts)),
        Value::String(text) if texts.contains(&**text) => *value = HIDDEN.into(),
        _ => {}
    }
}

/// The placeholder must never be written as a value, so what holds one becomes unmanaged.
fn null_hidden(value: &mut Value) -> bool {
    let is_hidden = |value: &Value| value.as_str().is_some_and(|text| text.contains(HIDDEN));
    match value {
        Value::Object(members) => {
            let before = members.len();
            members.retain(|name, _| !name.contains(HIDDEN));
            members.values_mut().fold(false, |found, it| null_hidden(it) | found)
                || members.len() < before
        }
        Value::Array(elements) if !elements.iter().any(is_hidden) => {
            elements.iter_mut().fold(false, |found, it| null_hidden(it) | found)
        }
        _ if value.is_array() || is_hidden(value) => !std::mem::take(value).is_null(),
        _ => false,
    }
}
