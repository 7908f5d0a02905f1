//! Plans a manifest with the plugins in a folder, and applies it if the whole plan could be made.
//!
//!     cargo run -p trueup-host --example apply -- PLUGIN_FOLDER MANIFEST...

use std::sync::Arc;

use trueup_host::{Event, Host, Options, Warning};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1);
    let mut host = Host::default();
    host.load_plugins(paths.next().ok_or("usage: apply PLUGIN_FOLDER MANIFEST...")?)?;
    let manifest = host.read_manifest(&paths.collect::<Vec<_>>(), &[])?;

    let mut options = Options::default();
    options.on_event = Some(Arc::new(|event| {
        if let Event::Writing { target, uri, .. } = event {
            eprintln!("writing {uri:?} on {target:?}");
        }
    }));
    let plan = manifest.plan(options);
    let report = if plan.report().has_errors() { plan.report().clone() } else { plan.apply() };
    println!("{}", serde_json::to_string_pretty(&report)?);
    if report.has_errors() || report.count_warnings(Warning::NOT_STUCK) > 0 {
        return Err("the target does not match the manifest".into());
    }
    Ok(())
}
