//! Stateful HTTPS stand-ins for the BIG-IP, F5OS and Azure APIs.
//!
//! Each one rewrites what it is sent as its vendor documents: defaults, order, spelling and
//! server fields. They share no code or rules with the engine or the plugins, so agreement
//! between the two sides means something. They listen on loopback only.

mod azure;
mod bigip;
mod f5os;
mod faults;
mod held;
mod http;
mod server;
mod service;
mod simulator;

#[doc(hidden)]
pub use held::Held;
pub use simulator::{Error, Exchange, Options, Simulator};
