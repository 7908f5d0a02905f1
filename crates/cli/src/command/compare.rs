//! `compare`.

use std::path::Path;

use trueup_host::{Compared, Comparison};

use super::{Outcome, host, live_options};
use crate::args::{Cli, Compare};
use crate::exit::Status;
use crate::progress::Progress;
use crate::{output, render};

pub(super) fn run(cli: &Cli, args: &Compare) -> Outcome {
    let mut comparison = Comparison::new(side(&args.left), side(&args.right));
    comparison.manifests.clone_from(&args.paths);
    comparison.plugin.clone_from(&args.plugin);
    comparison.scopes.clone_from(&args.uri);
    comparison.renames.clone_from(&args.map);
    let progress = Progress::new(cli.verbose);
    let report = host(cli, &cli.rules)?.compare(&comparison, &live_options(&progress));
    progress.clear();
    let report = report?;
    output::report(&report, cli.format, render::plan)?;
    Ok(Status::of(&report, report.has_changes(), args.strict))
}

fn side(written: &Path) -> Compared {
    match written.to_str().and_then(|it| it.strip_prefix("target:")) {
        Some(name) => Compared::Target(name.to_owned()),
        None => Compared::File(written.to_owned()),
    }
}
