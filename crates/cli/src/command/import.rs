//! `import`.

use std::path::Path;

use trueup_host::{Export, Manifest};

use super::{Outcome, host, live_options};
use crate::args::{Cli, Format, Import};
use crate::exit::{Failure, Status};
use crate::output;
use crate::progress::Progress;

pub(super) fn run(cli: &Cli, args: &Import) -> Outcome {
    let host = host(cli, &cli.rules)?;
    let import = if !args.from.is_empty() {
        host.import_files(&args.plugin, &args.from)?
    } else {
        let manifest = host.read_manifest(&args.paths, args.target.as_deref().as_slice())?;
        if let Some(folder) = &args.out {
            return into_folder(cli, args, &manifest, folder);
        }
        let target = match (args.target.as_deref(), &Vec::from_iter(manifest.targets())[..]) {
            (Some(target), _) | (None, &[target]) => target,
            _ => {
                return Err(Failure::new(
                    "name one target with --target, or import them all with --out",
                ));
            }
        };
        import(cli, args, &manifest, target)?
    };
    output::notes(import.notes());
    match cli.format {
        Format::Text => output::text(&import.to_yaml())?,
        _ => output::json(&import)?,
    }
    Ok(if import.has_errors() { Status::Error } else { Status::InSync })
}

fn import(cli: &Cli, args: &Import, manifest: &Manifest, target: &str) -> Result<Export, Failure> {
    let scopes: Vec<_> = args.uri.iter().map(String::as_str).collect();
    let progress = Progress::new(cli.verbose);
    let mut options = live_options(&progress);
    options.adopt = args.adopt;
    options.follow_references = args.follow;
    let import = manifest.import(target, &scopes, options);
    progress.clear();
    Ok(import?)
}

/// A target that cannot be read keeps the file that it has.
fn into_folder(cli: &Cli, args: &Import, manifest: &Manifest, folder: &Path) -> Outcome {
    let mut status = Status::InSync;
    for target in manifest.targets() {
        let import = import(cli, args, manifest, target)?;
        output::notes(import.notes());
        match import.write_into(folder, target) {
            Ok(file) => {
                output::tell(&format!("Wrote {}, in place of any earlier import.", file.display()))
            }
            Err(error) => {
                output::failure(&error.into(), Format::Text);
                status = Status::Error;
            }
        }
    }
    Ok(status)
}
