//! A resource that is read again from its keys once live values are known.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use trueup_doc::form::Form;
use trueup_engine::Kind;

use super::{Resource, Target, reader, spec};
use crate::expand::live::{Deferred, LiveValues};
use crate::secrets::Secrets;

pub(crate) type Kinds = HashMap<String, Option<Kind>>;

pub(crate) struct Later {
    pub deferred: Arc<dyn Deferred>,
    pub(super) kinds: Arc<Kinds>,
    pub(super) folder: PathBuf,
}

impl Resource {
    /// With as many of its live values as are known.
    pub(crate) fn resolved(
        self: &Arc<Self>,
        target: &Target,
        live: &dyn LiveValues,
        secrets: &Secrets,
    ) -> Result<Arc<Self>, String> {
        let Some(Later { deferred, kinds, folder }) = self.later.as_deref() else {
            return Ok(Arc::clone(self));
        };
        let (source, mut form) = (deferred.resolve(live)?, Form::default());
        let settings = &target.uri_settings;
        let mut reader = spec::Reader { kinds, folder, settings, secrets, form: &mut form };
        let resource = reader.read(&source, Some(&target.vendor));
        let resource = reader::made(form, resource, secrets)?;
        let (neighbours, not_evaluated) = (self.neighbours.clone(), self.not_evaluated.clone());
        Ok(Arc::new(Self { neighbours, not_evaluated, ..resource }))
    }
}
