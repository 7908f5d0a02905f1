//! From a manifest's documents to its entries as they are meant: with placeholders and
//! expressions filled in, and loops, modules and templates unfolded.

mod empty_names;
pub(crate) mod entries;
mod expression;
mod functions;
pub(crate) mod live;
mod module;
pub(crate) mod parts;
pub(crate) mod placeholder;
mod render;
pub(crate) mod slips;
pub(crate) mod substitute;
mod template;
pub(crate) mod variables;

pub(crate) use expression::Scope;
