//! A plan's writes as they are saved, and holding a later plan to them.

use std::collections::{HashMap, HashSet};

use crate::expand::placeholder::escape_placeholders;
use serde_json::{Value, json};

use super::saved_plan::{SavedPlan, SavedWrite};
use crate::connect::{Note, Run};
use crate::manifest::EntryId;
use crate::plan::{Cause, Intent, Planned, State, Step, Warning};
use crate::{Options, ResourceReport};

pub(crate) fn saved_writes(run: &Run<'_>, planned: &Planned) -> Vec<SavedWrite> {
    let writes = planned.steps.with_ids().filter(|(_, step)| step.is_due());
    writes.map(|(entry, step)| saved_write(run, entry, step)).collect()
}

fn saved_write(run: &Run<'_>, entry: EntryId, step: &Step) -> SavedWrite {
    let secrets = &run.manifest.secrets;
    let options = Options { show_requests: true, ..Options::default() };
    let report = ResourceReport::of_step(&run.entries[entry].resource.uri, step, &options, secrets);
    let losses = step.findings.losses.clone().unwrap_or_default();
    let saved = |mut value: Value| {
        secrets.hide_in(&mut value);
        escape_placeholders(&mut value);
        value
    };
    SavedWrite {
        target: run.target_of(entry).name.clone(),
        url: run.target_of(entry).settings.url.clone(),
        uri: report.uri,
        action: json!(report.action),
        changes: report.changes.iter().map(|change| saved(json!(change))).collect(),
        requests: report.requests.iter().flatten().map(|request| saved(json!(request))).collect(),
        deletes: saved(losses.config),
        contents: losses.contents.iter().map(|uri| secrets.hidden(uri)).collect(),
    }
}

/// Cuts a plan down to the writes of a saved one. If any of them is no longer just what is
/// needed, all are skipped.
pub(crate) fn confine(run: &Run<'_>, planned: &mut Planned, saved: &SavedPlan) {
    // Last first, so that popping takes the writes to one URI before the unchanged, in order.
    let (writes, others): (Vec<_>, Vec<_>) =
        planned.steps.ids().partition(|it| planned.steps[*it].is_due());
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for entry in writes.into_iter().chain(others).rev() {
        let uri = run.manifest.secrets.hidden(&run.entries[entry].resource.uri);
        by_name.entry((&run.target_of(entry).name, uri)).or_default().push(entry);
    }

    let (mut moves, mut is_stale) = (HashMap::new(), false);
    for write in &saved.resources {
        let Some(entry) = by_name.get_mut(&(&write.target, write.uri.clone())).and_then(Vec::pop)
        else {
            let message = format!(
                "the saved plan is stale: {} is no longer in its manifests or scopes",
                write.uri
            );
            planned.notes.push(Note { target: write.target.clone(), message, is_error: true });
            is_stale = true;
            continue;
        };
        let step = &mut planned.steps[entry];
        let mut now = saved_write(run, entry, step);
        if saved.format > 1 {
            now.reduce_to_digests(&saved.salt);
        }
        // Notes differ from machine to machine, and so does whether a secret is sent for want of one.
        let is_needless =
            write.changes.is_empty() && write.action == "none" && step.intent == Intent::Keep;
        let moved = if is_needless { Vec::new() } else { write.moves(&now, saved.format) };
        is_stale |= !moved.is_empty();
        moves.insert(entry, moved);
        step.findings.warnings.extend(write.unchecked_paths().map(not_checked));
    }

    for (entry, step) in planned.steps.ids().zip(planned.steps.iter_mut()) {
        match moves.remove(&entry) {
            Some(moves) if is_stale && !step.has_failed() => {
                step.state = State::Skipped(Cause::StalePlan(moves))
            }
            None if step.is_only_to_be_sure() => {
                step.intent = Intent::Keep;
                step.findings.unnoted_secrets.clear();
                step.findings.requests.clear();
            }
            None if step.is_due() => leave_out(step),
            _ => {}
        }
    }
    let reviewed: HashSet<_> =
        saved.resources.iter().map(|it| &it.target).chain(&saved.unfinished).collect();
    for (target, leftover) in run.manifest.targets.iter().zip(planned.leftovers.iter_mut()) {
        if is_stale || !reviewed.contains(&target.name) {
            for task in leftover.tasks.drain(..) {
                let message = format!("{}, but the saved plan does not finish that", task.message);
                planned.notes.push(Note::remark(target, run.manifest.secrets.hidden(&message)));
            }
        }
    }
}

fn leave_out(step: &mut Step) {
    step.intent = Intent::Keep;
    step.findings.changes.clear();
    step.findings.requests.clear();
    let message = "it is not in sync, but the saved plan does not write it".into();
    step.findings.warnings.push(Warning::of_resource("not-in-plan", message));
}

fn not_checked(path: &str) -> Warning {
    let message = "it holds a secret, so the saved plan cannot tell if its live value has moved";
    Warning { code: "not-checked".into(), path: path.into(), message: message.into() }
}
