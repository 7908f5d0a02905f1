//! The surroundings that give an object's names and addresses their meaning.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use crate::catalog::is_stock_name;
use crate::inheritance::Inheritance;

pub(crate) const COMMON: &str = "Common";

/// Travels as a location's `context`. Offline, only the partition is known.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scope {
    pub partition: String,
    /// What an address without a suffix is in.
    #[serde(skip_serializing_if = "is_usual")]
    pub route_domain: u16,
    #[serde(skip_serializing_if = "is_usual")]
    pub is_standby: bool,
    /// The target is both units of a pair.
    #[serde(skip_serializing_if = "is_usual")]
    pub is_pair: bool,
    /// The object is or belongs to a policy that predates drafts.
    #[serde(skip_serializing_if = "is_usual")]
    pub is_legacy_policy: bool,
    /// A virtual server's `ipProtocol`, which decides the profile that the device adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<String>,
    /// Read only for an object that may have to be described whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inheritance: Option<Inheritance>,
}

fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Scope {
    pub(crate) fn new(partition: &str) -> Self {
        Self { partition: partition.to_owned(), ..Self::default() }
    }

    pub(crate) fn from_context(context: &str) -> Self {
        serde_json::from_str(context).unwrap_or_else(|_| Self::new(COMMON))
    }

    /// The same for a normaliser, which is asked many times in a row about one resource.
    pub(crate) fn with_context<T>(context: &str, work: impl FnOnce(&Self) -> T) -> T {
        thread_local! {
            static LAST: RefCell<Option<(String, Scope)>> = const { RefCell::new(None) };
        }
        LAST.with_borrow_mut(|last| {
            last.take_if(|(known, _)| known != context);
            work(&last.get_or_insert_with(|| (context.to_owned(), Self::from_context(context))).1)
        })
    }

    pub(crate) fn to_context(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// The path of `name`, taking a bare one to be in this partition.
    pub(crate) fn own_path(&self, name: &str) -> String {
        // The device quotes a name that has spaces.
        let name = name.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(name);
        if name.starts_with('/') {
            name.to_owned()
        } else {
            ["/", &self.partition, "/", name].concat()
        }
    }

    /// The same, but a stock name falls back to /Common, as it does on the device.
    pub(crate) fn path(&self, name: &str) -> String {
        if is_stock_name(name) { format!("/{COMMON}/{name}") } else { self.own_path(name) }
    }

    pub(crate) fn refers_to(&self, name: &str, live: &str) -> bool {
        self.path(name) == self.path(live) || self.own_path(name) == live
    }

    /// `name` as it is written, so that the device cannot take a namesake in /Common for it.
    pub(crate) fn pinned(&self, name: &str) -> String {
        if is_stock_name(name) { name.to_owned() } else { self.own_pinned(name) }
    }

    /// The same for a type that has no stock objects.
    pub(crate) fn own_pinned(&self, name: &str) -> String {
        let is_safe = self.partition == COMMON || is_unset(name) || name == "default";
        if is_safe { name.to_owned() } else { self.own_path(name) }
    }
}

pub(crate) fn is_unset(text: &str) -> bool {
    matches!(text, "" | "none")
}
