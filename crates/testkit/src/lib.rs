//! Runs a plugin against its simulator, with the conformance kit at hand.

mod lab;
mod mock;

use std::path::{Path, PathBuf};

pub use lab::Lab;
pub use mock::{Mock, Seen};
pub use trueup_conformance::{diff, host, run_cases, run_lifecycle};
use trueup_host::Options;
use trueup_sdk::Plugin;

/// A file of recorded vendor data, which is not part of the repository. Says so if it is absent.
pub fn recorded(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/recorded").join(name);
    if !path.exists() {
        // Written past the test harness's capture, so that a pass does not hide it.
        let message = format!("skipped: ../shared/recorded/{name} is absent\n");
        drop(std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes()));
    }
    path.exists().then_some(path)
}

fn name<P: Plugin>() -> String {
    P::default().describe().name
}

fn options(show_requests: bool) -> Options {
    let mut options = Options::default();
    options.show_requests = show_requests;
    options
}
