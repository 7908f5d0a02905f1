//! Both sides of a comparison, whole, as a person may see them.

use serde::Serialize;
use serde_json::Value;
use trueup_doc::Doc;
use trueup_engine::inspect;
use trueup_sdk::Location;

use super::describe::without_replaced_secrets;
use super::{Depth, Subject};
use crate::secrets::Secrets;

/// What was compared, with secrets hidden. A side that does not exist is null.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Configs {
    /// The live resource, as it was read.
    pub reply: Value,
    /// The same without its read-only values.
    pub have: Value,
    /// The wanted configuration.
    pub want: Value,
    /// After a write: the live resource, as it was read back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_back: Option<Value>,
}

impl Configs {
    pub(crate) fn hide(&mut self, secrets: &Secrets) {
        for value in
            [&mut self.reply, &mut self.have, &mut self.want].into_iter().chain(&mut self.read_back)
        {
            secrets.hide_in(value);
        }
    }
}

impl Subject<'_> {
    /// Makes the resource's secret fields known without comparing it.
    pub(crate) fn trace_wanted_secrets(&self) {
        // A resource whose rules fail has no secret fields to tell of.
        drop(self.configs(&self.resource.location.whole(), None));
    }

    pub(crate) fn configs(
        &self,
        location: &Location,
        have: Option<&Doc>,
    ) -> Result<Configs, String> {
        let resource = self.engine_resource(location);
        let options = self.engine_options(Depth::Findings);
        let masked =
            have.and_then(|have| without_replaced_secrets(*self, &resource, have, options));
        let have = masked.as_ref().or(have).map(Doc::root);
        let inspect::Shown { reply, have, want, secrets } =
            inspect::shown(&self.vendor.engine, &resource, have).map_err(|it| it.to_string())?;
        for secret in secrets.iter() {
            self.secrets.trace(secret);
        }
        Ok(Configs { reply, have, want, read_back: None })
    }
}
