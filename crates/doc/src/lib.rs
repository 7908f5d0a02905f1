//! Documents, and the mistakes in them. It knows no rule and no vendor.
//!
//! A [`Doc`] is JSON or YAML in a flat form, in which each [`Node`] keeps its spelling and its
//! place in the file. The hidden modules serve trueup's other crates, and promise nothing.

#[doc(hidden)]
pub mod bytes;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod form;
#[doc(hidden)]
pub mod glob;
#[doc(hidden)]
pub mod members;
#[doc(hidden)]
pub mod number;
#[doc(hidden)]
pub mod path;
mod problem;
#[doc(hidden)]
pub mod sorting;

#[doc(inline)]
pub use document::{Doc, Node, Shape};
#[doc(hidden)]
pub use glob::Glob;

/// What stands for a value that a target has yet to choose.
#[doc(hidden)]
pub const PENDING: &str = "(known after apply)";
pub use problem::{Problem, Problems};
/// Stands in a text for a credential that is to stay as it is live.
pub const KEEP_LIVE: &str = "${keep:secret}";
