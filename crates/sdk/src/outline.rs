//! The fields that a type has, so that the host can name a wrong one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The objects that a type's `config` is made of. The first is `config` itself.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Outline {
    /// Members name these by position, so an object may hold one like itself.
    pub objects: Vec<ObjectOutline>,
    /// Whether `slow-ramp-time` stands for `slowRampTime`.
    pub takes_hyphens: bool,
    /// Whether the case of a name counts for nothing.
    pub ignores_case: bool,
}

/// One sort of object.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ObjectOutline {
    /// By name.
    pub members: BTreeMap<String, MemberOutline>,
    /// Whether it may well have others, so that only a near miss is suspect.
    pub is_partial: bool,
}

/// One member of an object.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MemberOutline {
    /// The position of its object, or of each object in its list. `None` leaves the inside unchecked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<usize>,
    /// The words that it takes, if they are known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// Whether it takes other words too, so that only a near miss is suspect.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_other_choices: bool,
    /// For a name that users write but the object lacks: what to write instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instead: Option<String>,
}
