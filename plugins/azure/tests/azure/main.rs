//! The Azure plugin against its simulator, and against small scripted servers.

mod children;
mod conformance;
mod drift;
mod errors;
mod fields;
mod inventory;
mod kinds;
mod login;
mod mock;
mod operations;
mod order;
mod quirks;
mod replay;
mod scale;
mod scopes;
mod support;
mod templates;
mod updates;
mod validation;
mod web_apps;
