//! A resource whose `config` is completed from what is live.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};
use trueup_doc::Doc;
use trueup_doc::form::Form;
use trueup_engine::{Kind, inspect};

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
        let resource = Self { neighbours, not_evaluated, ..resource };
        Ok(Arc::new(match &self.inherited {
            Some(live) => resource.inheriting(Arc::clone(live)),
            None => resource,
        }))
    }

    /// With each of a live resource's settings that it neither mentions nor removes.
    pub(crate) fn inheriting(mut self, live: Arc<Value>) -> Self {
        fn fill(wanted: &mut Value, live: &Value) {
            let (Some(wanted), Some(live)) = (wanted.as_object_mut(), live.as_object()) else {
                return;
            };
            for (name, value) in live {
                let spelled =
                    wanted.keys().find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name).clone();
                match wanted.entry(spelled).or_insert(Value::Null) {
                    unmanaged @ Value::Null => *unmanaged = value.clone(),
                    given => fill(given, value),
                }
            }
        }
        let mut kept = (*live).clone();
        for names in self.remove.iter().map(|path| inspect::leading_names(path).0) {
            let Some((last, above)) = names.split_last() else { continue };
            let holder = above.iter().try_fold(&mut kept, |value, name| value.get_mut(name));
            holder.and_then(Value::as_object_mut).map(|it| it.shift_remove(last));
        }
        let mut config = self.config.as_ref().map_or(json!({}), |it| it.node().to_value());
        fill(&mut config, &kept);
        self.spec.config = Some(Doc::from(&config).into());
        Self { inherited: Some(live), ..self }
    }
}
