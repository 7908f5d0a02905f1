//! From a manifest's documents to its entries as they are meant, with placeholders filled in.

mod empty_names;
pub(crate) mod parts;
pub(crate) mod placeholder;
pub(crate) mod slips;
pub(crate) mod substitute;
