//! Values that only a target can give.

use std::sync::Arc;

use serde_json::Value;
use trueup_doc::form::Fragment;

/// A resource whose values are worked out again once live ones are known.
pub(crate) trait Deferred: Send + Sync {
    /// The ids of the resources that it reads.
    fn ids(&self) -> &[String];

    /// The URIs of those that it reads, whether or not a manifest has them.
    fn uris(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Its keys, with `PENDING` for whatever is still not known.
    fn resolve(&self, live: &dyn LiveValues) -> Result<Fragment, String>;
}

/// What a run knows. A body, or any value in it, is `PENDING` while a write to it is due.
pub(crate) trait LiveValues {
    fn by_id(&self, id: &str) -> Result<Arc<LiveBody>, String>;

    /// The resource's body, or else the answer to a request about it.
    fn by_uri(&self, uri: &str, request: Option<&str>) -> Result<Arc<LiveBody>, String>;

    /// Keeps text that was made from a secret out of all output.
    fn hide(&self, secret: &str);
}

pub(crate) struct LiveBody {
    pub value: Value,
    /// The texts in it that are secrets.
    pub secrets: Vec<String>,
}
