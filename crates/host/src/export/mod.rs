//! The files that trueup writes. None holds a secret, and each is written whole or not at all.

pub(crate) mod configuration;
mod confine;
mod digests;
mod file;
mod import;
pub(crate) mod inventory;
mod learned;
mod manifest;
mod render;
mod saved_plan;
mod undo;
mod yaml;

pub(crate) use confine::{confine, saved_writes};
pub use learned::Learned;
pub use manifest::Export;
pub use saved_plan::SavedPlan;
pub(crate) use undo::{Undo, UndoFile};
