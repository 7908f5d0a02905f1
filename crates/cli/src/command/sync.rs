//! `diff`, `plan` and `apply`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trueup_host::{Host, Options, Report, SavedPlan};

use super::inputs::{self, Needs};
use super::{Outcome, host, live_options};
use crate::args::{Apply, Cli, Detail, Diff, Format, Plan, Scope};
use crate::exit::{Failure, Status};
use crate::progress::Progress;
use crate::{output, prompt, render};

pub(super) fn diff(cli: &Cli, args: &Diff) -> Outcome {
    let host = host_with(cli, Vec::new(), args.learn.as_deref())?;
    let mut options = Options::default();
    set_detail(&mut options, &args.detail);
    options.learn = args.learn.is_some();
    let report = host.diff_files(&args.plugin, &args.resource, &args.have, &options)?;
    output::report(&report, cli.format, render::plan)?;
    if let Some(file) = &args.learn {
        learn(&report, file)?;
    }
    Ok(Status::of(&report, report.has_changes(), args.detail.strict))
}

pub(super) fn plan(cli: &Cli, args: &Plan) -> Outcome {
    if let Some(file) = &args.out {
        SavedPlan::check_destination(file)?;
    }
    let mut host = host(cli, &cli.rules)?;
    let is_only_a_check = args.out.is_none() && !args.validate && !args.scope.rotate_secrets;
    let needs = if is_only_a_check { Needs::NoSecrets } else { Needs::Everything };
    // The process ends after this, which frees a large manifest faster than taking it apart would.
    let manifest = ManuallyDrop::new(inputs::read(&mut host, &args.manifests, needs)?);
    let progress = Progress::new(cli.verbose);
    let mut options = live_options(&progress);
    set_detail(&mut options, &args.detail);
    set_scope(&mut options, &args.scope);
    // The page gives the reason for everything that was treated as equal.
    options.explain |= cli.format == Format::Html;

    let mut plan = manifest.plan(options);
    if args.validate {
        plan.validate();
    }
    progress.clear();
    let report = plan.report();
    output::report(report, cli.format, render::plan)?;
    if cli.format == Format::Tmsh {
        output::text(&render::commands(&plan.commands()?))?;
    }
    if args.out.is_some() && report.has_errors() {
        output::tell("The plan is not saved, because it has errors.");
    } else if let Some(file) = &args.out {
        plan.save().write(file)?;
        output::tell(&format!(
            "Saved the plan. `trueup apply {}` makes just these changes.",
            file.display()
        ));
    }
    let is_strict = args.exit_code && args.detail.strict;
    let has_drifted =
        report.has_changes() || report.count_warnings(trueup_host::Warning::OUT_OF_SERVICE) > 0;
    Ok(Status::of(report, args.exit_code && has_drifted, is_strict))
}

pub(super) fn apply(cli: &Cli, args: &Apply) -> Outcome {
    let saved = saved_plan(cli, args)?;
    let mut host = host_with(
        cli,
        saved.iter().flat_map(SavedPlan::rule_files).collect(),
        args.learn.as_deref(),
    )?;
    let progress = Progress::new(cli.verbose);
    let mut options = live_options(&progress);
    set_detail(&mut options, &args.detail);
    set_scope(&mut options, &args.scope);
    options.targets_at_once = args.batch.map(Into::into);
    options.stop_at_failure = args.fail_fast;
    options.keep_going = args.keep_going;
    let manifest = match &saved {
        Some(saved) => {
            saved.restore(&mut options);
            saved.restore_inputs(&mut host);
            host.read_manifest(&saved.manifests(), &saved.targets())?
        }
        None => inputs::read(&mut host, &args.manifests, Needs::Everything)?,
    };

    let stop = Arc::clone(&options.stop);
    let mut plan = manifest.plan(options);
    if let Some(saved) = &saved {
        plan.confine_to(saved);
    }
    progress.clear();
    let would_write = plan.would_write();
    if !plan.report().has_changes() && !would_write {
        output::report(plan.report(), cli.format, render::plan)?;
        return Ok(Status::of(plan.report(), plan.report().falls_short(), args.detail.strict));
    }
    let undo = args.undo.as_deref().filter(|_| would_write);
    if let Some(file) = undo {
        plan.check_undo_file(file)?;
    }
    let asks = would_write && !args.yes;
    match cli.format {
        Format::Text => {
            output::text(&(render::plan(plan.report()) + if asks { "" } else { "\n" }))?
        }
        _ if asks => output::aside(&render::plan(plan.report())),
        _ => {}
    }
    if asks && !prompt::confirm("Apply these changes?", args.prompt_timeout, &stop)? {
        return Err(Failure::new("nothing was written, because the plan was not approved"));
    }

    let report = match undo {
        Some(file) => plan.apply_with_undo(file, |undo| output::notes(undo.notes()))?,
        None => plan.apply(),
    };
    progress.clear();
    output::report(&report, cli.format, render::applied)?;
    match &args.learn {
        Some(file) => learn(&report, file)?,
        None => {
            if let Some(rules) = report.learnable() {
                output::aside(&format!("\n{OFFER_TO_LEARN}\n\n{rules}"));
            }
        }
    }
    Ok(Status::of(&report, report.falls_short(), args.detail.strict))
}

/// The rules are shown because a second apply could not learn them: by then the stored values
/// are what was there before.
const OFFER_TO_LEARN: &str = "The service stored something other than what it was sent. If that is only its way of\n\
    spelling these values, save the rules below and pass them with `--rules FILE`.\n\
    With `--learn FILE`, an apply records such rules itself.";

fn saved_plan(cli: &Cli, args: &Apply) -> Result<Option<SavedPlan>, Failure> {
    let [path] = &args.manifests.paths[..] else { return Ok(None) };
    let saved = SavedPlan::read(path)?;
    let selects = !args.manifests.target.is_empty() || !args.manifests.only.is_empty();
    let sets_variables =
        !cli.var.is_empty() || !cli.var_file.is_empty() || !args.manifests.parameters.is_empty();
    if saved.is_some()
        && (args.scope.prune || args.scope.rotate_secrets || selects || sets_variables)
    {
        return Err(Failure::new(
            "a saved plan is applied as it was reviewed; give --target, --only, --var, --prune and --rotate-secrets to `plan`",
        ));
    }
    Ok(saved)
}

/// The file that is being learned into is read too, so that nothing is learned twice.
fn host_with(cli: &Cli, mut rules: Vec<PathBuf>, learned: Option<&Path>) -> Result<Host, Failure> {
    rules.extend(cli.rules.iter().cloned());
    rules.extend(
        learned.filter(|file| file.metadata().is_ok_and(|it| it.len() > 0)).map(Path::to_owned),
    );
    host(cli, &rules)
}

fn learn(report: &Report, file: &Path) -> Result<(), Failure> {
    let learned = report.learn(file)?;
    for (uri, path) in &learned.secret {
        output::tell(&format!(
            "Not learned: {uri} {path} holds a secret. A rule with `write_only` or `secret` can cover it."
        ));
    }
    let rules = render::count(learned.recorded, "rule");
    output::tell(&format!("Learned {rules}. Pass `--rules {}` from now on.", file.display()));
    Ok(())
}

fn set_detail(options: &mut Options, detail: &Detail) {
    options.explain = detail.explain;
    options.show_requests = detail.show_requests;
}

fn set_scope(options: &mut Options, scope: &Scope) {
    options.prune = scope.prune.then_some(scope.max_prune);
    options.forbid_deletes = scope.no_delete;
    options.rotate_secrets = scope.rotate_secrets;
}
