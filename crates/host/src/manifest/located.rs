//! A resource's location, kept so that an estate of like resources takes little room.

use std::mem::take;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::{Map, Value};
use trueup_sdk::{Address, Location};

use crate::vendor::Vendor;

pub(crate) struct Located {
    pub uri: String,
    pub id: String,
    /// All the rest, which neighbours in a collection have in common. Its own names are empty.
    pub common: Arc<Location>,
}

/// Asks plugins where a manifest's resources are.
#[derive(Default)]
pub(super) struct Locator {
    /// The common part of the last resource.
    last: Arc<Location>,
    /// With several targets, which often have the same resources: for each bare URI, the vendor
    /// that was last asked about it, and its answer.
    known: Option<HashMap<String, (*const Vendor, Arc<Located>)>>,
}

impl Locator {
    pub(super) fn for_targets(count: usize) -> Self {
        Self { known: (count > 1).then(HashMap::default), ..Self::default() }
    }

    /// Also returns the fields that the resource's options stand for.
    pub(super) fn locate(
        &mut self,
        vendor: &Vendor,
        address: &Address,
    ) -> trueup_sdk::Result<(Arc<Located>, Map<String, Value>)> {
        let is_bare = address.method.is_none()
            && !address.is_absent
            && address.options.is_empty()
            && address.settings.is_empty();
        let known = self.known.as_mut().filter(|_| is_bare);
        if let Some((asked, located)) = known.as_ref().and_then(|it| it.get(&address.uri))
            && std::ptr::eq(*asked, vendor)
        {
            return Ok((Arc::clone(located), Map::new()));
        }

        let mut location = vendor.backend().locate(address)?;
        let (uri, id) = (take(&mut location.uri), take(&mut location.id));
        let added = take(&mut location.config);
        if *self.last != location {
            self.last = Arc::new(location);
        }
        let located = Arc::new(Located { uri, id, common: Arc::clone(&self.last) });
        if let Some(known) = known.filter(|_| added.is_empty()) {
            known.insert(address.uri.clone(), (vendor, Arc::clone(&located)));
        }
        Ok((located, added))
    }
}

impl Located {
    pub(crate) fn parents(&self) -> &[String] {
        &self.common.parents
    }

    /// As its plugin gave it.
    pub(crate) fn whole(&self) -> Location {
        let mut location = Location::clone(&self.common);
        location.uri.clone_from(&self.uri);
        location.id.clone_from(&self.id);
        location
    }

    /// What the engine is told of it.
    pub(crate) fn for_engine(&self) -> trueup_engine::Resource<'_> {
        let mut resource = super::located(&self.common);
        resource.uri = &self.uri;
        resource
    }
}
