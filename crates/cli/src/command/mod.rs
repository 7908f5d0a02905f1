//! The commands.

mod check;
mod compare;
mod demo;
mod import;
mod inputs;
mod rules;
mod sim;
mod sync;

use std::path::PathBuf;
use std::sync::Arc;

use clap::CommandFactory;
use serde_json::json;
use trueup_host::{Host, Options};

use self::inputs::Needs;
use crate::args::{Cli, Command, Format, Manifests, SchemaFile};
use crate::exit::{Failure, Status};
use crate::progress::Progress;
use crate::{output, prompt, render};

type Outcome = Result<Status, Failure>;

pub(crate) fn run(cli: &Cli) -> Outcome {
    let format = cli.format;
    let has_format = match format {
        Format::Text | Format::Json => true,
        Format::Tmsh => matches!(cli.command, Command::Plan(_)),
        _ => matches!(cli.command, Command::Plan(_) | Command::Compare(_)),
    };
    if !has_format {
        return Err(Failure::new("this command does not have that format; use text or json"));
    }
    let host = || host(cli, &cli.rules);
    match &cli.command {
        Command::Demo => demo::run(&host()?, format),
        Command::Diff(args) => sync::diff(cli, args),
        Command::Plan(args) => sync::plan(cli, args),
        Command::Apply(args) => sync::apply(cli, args),
        Command::Import(args) => import::run(cli, args),
        Command::Compare(args) => compare::run(cli, args),
        Command::Render(args) => render_manifest(host()?, args, format),
        Command::Check(args) => check::run(cli, args),
        Command::Validate(args) => validate(host()?, args, format),
        Command::Rules(args) => rules::run(cli, args),
        Command::Plugins => plugins(&host()?, format),
        Command::Schema { file } => schema(&host()?, *file),
        Command::Completions { shell } => completions(*shell),
        Command::Sim(args) => sim::run(args, format),
    }
}

/// A signal stops the run in good order, so that it still logs out and reports.
fn live_options(progress: &Progress) -> Options {
    let (mut options, progress) = (Options::default(), progress.clone());
    options.on_event = Some(Arc::new(move |event| progress.show(event)));
    options.stop = prompt::stop_on_signal();
    options
}

fn host(cli: &Cli, rule_files: &[PathBuf]) -> Result<Host, Failure> {
    let mut host = Host::default();
    for plugin in trueup_builtin::plugins() {
        host.add_plugin(plugin)?;
    }
    for path in &cli.plugin_path {
        if path.is_dir() { host.load_plugins(path) } else { host.load_plugin(path) }?;
    }
    for path in &cli.var_file {
        host.add_variables(path);
    }
    for (name, value) in &cli.var {
        host.set_variable(name, value);
    }
    let failures = rule_files.iter().filter_map(|path| host.add_rules(path).err());
    let problems: Vec<_> = failures.flat_map(|error| Failure::from(error).0).collect();
    if problems.is_empty() { Ok(host) } else { Err(Failure(problems)) }
}

fn render_manifest(mut host: Host, args: &Manifests, format: Format) -> Outcome {
    let rendered = inputs::read(&mut host, args, Needs::NoSecrets)?.render()?;
    match format {
        Format::Text => output::text(&rendered.to_yaml())?,
        _ => output::json(&rendered)?,
    }
    Ok(Status::InSync)
}

fn validate(mut host: Host, args: &Manifests, format: Format) -> Outcome {
    let manifest = inputs::read(&mut host, args, Needs::Everything)?;
    let doubts: Vec<_> = manifest.check_fields()?.iter().map(ToString::to_string).collect();
    for doubt in &doubts {
        output::tell(&format!("warning: {doubt}"));
    }
    let (targets, resources) = (manifest.targets().count(), manifest.resource_count());
    match format {
        Format::Text => {
            let (resources, targets) =
                (render::count(resources, "resource"), render::count(targets, "target"));
            output::text(&format!("Valid: {resources} on {targets}.\n"))?;
        }
        _ => {
            let mut verdict =
                json!({"format": 1, "errors": [], "targets": targets, "resources": resources});
            if !doubts.is_empty() {
                verdict["warnings"] = doubts.into();
            }
            output::json(&verdict)?;
        }
    }
    Ok(Status::InSync)
}

fn plugins(host: &Host, format: Format) -> Outcome {
    let plugins = host.plugins().into_iter().map(|plugin| {
        let source =
            plugin.path.map_or_else(|| "built in".into(), |path| path.display().to_string());
        [plugin.name, plugin.version, source, plugin.about]
    });
    match format {
        Format::Text => output::text(&render::table(&plugins.collect::<Vec<_>>()))?,
        _ => {
            let entry = |[name, version, source, about]: [String; 4]| json!({"name": name, "version": version, "source": source, "about": about});
            output::json(&json!({"format": 1, "plugins": plugins.map(entry).collect::<Vec<_>>()}))?;
        }
    }
    Ok(Status::InSync)
}

fn schema(host: &Host, file: SchemaFile) -> Outcome {
    output::json(&match file {
        SchemaFile::Manifest => host.manifest_schema()?,
        SchemaFile::Rules => host.rules_schema()?,
    })?;
    Ok(Status::InSync)
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // The generator panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "trueup", &mut script);
    output::text(&String::from_utf8_lossy(&script))?;
    Ok(Status::InSync)
}
