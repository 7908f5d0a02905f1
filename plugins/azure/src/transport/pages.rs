//! Lists, which come in pages.

use serde_json::Value;
use trueup_sdk::{Error, ErrorKind, HttpResponse, Result};

use super::client::Client;
use super::refusal::{Refusal, read_object};

impl Client {
    /// Every item of a list; none if what would hold them does not exist.
    pub(crate) fn list(&self, url: &str) -> Result<Vec<Value>> {
        self.pages(self.get(url)?)
    }

    /// The same, with none if this resource cannot have such things.
    pub(crate) fn list_if_supported(&self, url: &str) -> Result<Vec<Value>> {
        let reply = self.get(url)?;
        let codes = ["FeatureNotSupportedForAccount", "ResourceTypeNotSupported"];
        if !reply.is_success() && codes.iter().any(|code| Refusal::of(&reply).has(code)) {
            return Ok(Vec::new());
        }
        self.pages(reply)
    }

    /// The same, but it is an error if what would hold them does not exist.
    pub(crate) fn list_scope(&self, url: &str) -> Result<Vec<Value>> {
        let reply = self.get(url)?;
        if Refusal::means_absent(&reply) {
            return Err(Error::of_kind(ErrorKind::Absent, "it does not exist"));
        }
        self.pages(reply)
    }

    /// Goes on from the reply to the first GET.
    pub(super) fn pages(&self, first: HttpResponse) -> Result<Vec<Value>> {
        if Refusal::means_absent(&first) {
            return Ok(Vec::new());
        }
        self.rest.pages(first, |reply| {
            let mut page = read_object(reply)?;
            let Value::Array(mut items) = page["value"].take() else {
                return Err(Error::new("the reply is not a list"));
            };
            items.iter_mut().for_each(complete_id);
            // Even an empty page may have another after it.
            Ok((items, page["nextLink"].as_str().filter(|link| !link.is_empty()).map(Into::into)))
        })
    }
}

/// Some providers leave out the first slash.
fn complete_id(item: &mut Value) {
    if let Some(Value::String(id)) = item.get_mut("id")
        && !id.starts_with('/')
    {
        id.insert(0, '/');
    }
}
