//! The Azure plugin against its simulator, and against small scripted servers.

mod conformance;
mod errors;
mod inventory;
mod kinds;
mod login;
mod mock;
mod operations;
mod order;
mod replay;
mod support;
mod templates;
mod updates;
mod web_apps;
