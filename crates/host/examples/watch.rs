//! Plans a manifest every minute, and prints a line of JSON whenever the result moves. It never writes.
//!
//!     cargo run -p trueup-host --example watch -- PLUGIN_FOLDER MANIFEST...

use std::time::Duration;

use serde_json::{Value, json};
use trueup_host::{Action, Host, Options, ResourceReport};

const INTERVAL: Duration = Duration::from_secs(60);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1);
    let mut host = Host::default();
    host.load_plugins(paths.next().ok_or("usage: watch PLUGIN_FOLDER MANIFEST...")?)?;
    let manifest = host.read_manifest(&paths.collect::<Vec<_>>(), &[])?;

    let mut last = Value::Null;
    loop {
        let plan = manifest.plan(Options::default());
        let report = plan.report();
        let drifted: Vec<_> = report.resources.iter().filter(|it| needs_attention(it)).collect();
        let now = json!({"drifted": drifted, "unmanaged": report.unmanaged, "notes": report.notes});
        if now != last {
            println!("{now}");
            last = now;
        }
        std::thread::sleep(INTERVAL);
    }
}

/// A failed read counts, and so does a difference that no write can repair, which is a warning.
fn needs_attention(resource: &ResourceReport) -> bool {
    resource.action != Action::None || !resource.warnings.is_empty()
}
