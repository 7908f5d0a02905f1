//! The words that rules and kinds are read with.
//!
//! Shared with `trueup-host`, which makes JSON Schemas of them, and not part of the stable API.

/// The keys that a rule and a kind's field have in common.
pub use crate::rules::{FACTS, FactKey};
/// A rule's other keys.
pub const RULE: &[&str] = &crate::rules::OTHER_KEYS;
/// A field's other keys.
pub const FIELD: &[&str] = &crate::kind::FIELD_KEYS;

/// The names of the built-in comparisons.
pub fn comparisons() -> Vec<&'static str> {
    crate::scalar::BUILT_IN.map(|(name, _)| name).into()
}
