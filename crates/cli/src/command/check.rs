//! `check`.

use serde_json::json;

use super::{Outcome, host, live_options};
use crate::args::{Check, Cli, Format};
use crate::exit::Status;
use crate::progress::Progress;
use crate::{output, render};

pub(super) fn run(cli: &Cli, args: &Check) -> Outcome {
    let targets: Vec<_> = args.target.iter().map(String::as_str).collect();
    let manifest = host(cli, &cli.rules)?.read_manifest_to_check(&args.paths, &targets)?;
    let progress = Progress::new(cli.verbose);
    let checked = manifest.check(args.write, &live_options(&progress));
    progress.clear();
    let checked = checked?;
    for fault in &checked.faults {
        output::tell(fault);
    }
    match cli.format {
        Format::Text => output::text(&render::commands(&checked.lines))?,
        _ => output::json(
            &json!({"format": 1, "report": checked.lines, "faults": checked.faults.len()}),
        )?,
    }
    output::tell(
        "Names and addresses are replaced in the report. Read it all the same before you share it.",
    );
    Ok(if checked.faults.is_empty() { Status::InSync } else { Status::Differs })
}
