//! A resource's location, kept so that an estate of like resources takes little room.

use std::sync::Arc;

use trueup_sdk::Location;

#[derive(Clone)]
pub(crate) struct Located {
    pub uri: String,
    pub id: String,
    /// All the rest, which neighbours in a collection have in common. Its own names are empty.
    pub common: Arc<Location>,
}

impl Located {
    /// `last` is the common part of the resource before it, and becomes this one's.
    pub(super) fn new(mut location: Location, last: &mut Arc<Location>) -> Self {
        let (uri, id) = (std::mem::take(&mut location.uri), std::mem::take(&mut location.id));
        if **last != location {
            *last = Arc::new(location);
        }
        Self { uri, id, common: Arc::clone(last) }
    }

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
