//! The checks that every trueup plugin should pass. Call them from the plugin's own tests; each
//! panics with what went wrong.
//!
//! - [`run_cases`] checks verdicts offline.
//! - [`run_lifecycle`] checks the transport against a stand-in for the service.
//!
//! The plugin is built in, unless `TRUEUP_PLUGIN_DIR` names a folder that holds it as the shared
//! library `trueup_plugin_NAME`. Run the tests both ways.

mod breakage;
mod cases;
mod lifecycle;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;

pub use cases::run_cases;
#[doc(hidden)]
pub use cases::{diff, read_cases};
pub use lifecycle::run_lifecycle;
use trueup_host::{Host, Table};
use trueup_sdk::Plugin;

/// A host with just this plugin, for tests of your own.
pub fn host<P: Plugin>() -> Host {
    let mut host = Host::default();
    match std::env::var_os("TRUEUP_PLUGIN_DIR") {
        Some(folder) => {
            let name = P::default().describe().name;
            let file = format!("{DLL_PREFIX}trueup_plugin_{name}{DLL_SUFFIX}");
            host.load_plugin(Path::new(&folder).join(file))
        }
        None => host.add_plugin(Table::of::<P>()),
    }
    .unwrap_or_else(|error| panic!("{error}"));
    host
}
