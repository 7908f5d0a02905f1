//! A value that most of an estate's resources leave at its default, and that then takes no room.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use serde_json::{Map, Value};

/// A type whose default can be lent without making one.
pub(crate) trait HasBlank: Default + 'static {
    fn blank() -> &'static Self;
    fn is_blank(&self) -> bool;
}

#[derive(Clone, Default)]
pub(crate) struct Sparse<T>(Option<Box<T>>);

impl<T: HasBlank> Sparse<T> {
    /// Gives the room back if writing to it has left it blank.
    pub(crate) fn shrink(&mut self) {
        self.0.take_if(|value| value.is_blank());
    }

    pub(crate) fn into_inner(self) -> T {
        self.0.map_or_else(T::default, |value| *value)
    }
}

impl<T: HasBlank> From<T> for Sparse<T> {
    fn from(value: T) -> Self {
        Self((!value.is_blank()).then(|| Box::new(value)))
    }
}

impl HasBlank for Map<String, Value> {
    fn blank() -> &'static Self {
        static BLANK: LazyLock<Map<String, Value>> = LazyLock::new(Map::new);
        &BLANK
    }

    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl<T: HasBlank> Deref for Sparse<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or_else(|| T::blank())
    }
}

impl<T: HasBlank> DerefMut for Sparse<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}
