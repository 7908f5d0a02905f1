//! What must hold of every run, whatever went wrong in it.

use crate::record::{Author, Moment, Record};
use crate::shown::{Shown, names};
use crate::tree::{Path, overlap};
use crate::world::{Item, World};

pub(crate) type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($fault:tt)*) => {
        if !$holds {
            return Err(format!($($fault)*));
        }
    };
}
pub(crate) use require;

pub(crate) fn judge(world: &World, record: &Record) -> Verdict {
    record.plan.iter().try_for_each(|shown| the_plan_is_true(world, record, shown))?;
    for (at, moment) in record.moments.iter().enumerate() {
        let changes = moment.changes.iter().filter(|_| moment.author == Author::Trueup);
        changes.into_iter().try_for_each(|path| the_change_was_shown(world, record, at, path))?;
    }
    let late = &record.written_after_stop;
    require!(late.is_empty(), "a write began after the signal: {late:?}");
    let Some(status) = record.status else { return Ok(()) };
    require!((0..=2).contains(&status) && record.report.is_object(), "it crashed with {status}");
    the_report_is_true(world, record)?;
    no_delete_follows_a_failure(world, record)?;
    if status == 0 {
        let is_meant =
            |item: &&Item| !record.is_confined || record.plan.iter().any(|it| it.uri == item.uri);
        for item in world.items.iter().filter(is_meant) {
            is_right(record, item, "the status is 0")?;
        }
        let is_unsaved = world.vendor.needs_saving && record.is_unsaved;
        require!(!is_unsaved, "the status is 0, with no save");
    }
    Ok(())
}

/// Deletes come last, so each failed create or update came before them.
fn no_delete_follows_a_failure(world: &World, record: &Record) -> Verdict {
    let has_failed = |shown: &Shown| {
        let mut reported = record.reported().filter(|it| it["uri"] == *shown.uri);
        reported.any(|it| it["outcome"] == "failed" || it["outcome"] == "skipped")
    };
    let (deletes, others): (Vec<_>, Vec<_>) =
        record.plan.iter().partition(|it| it.action == "delete");
    for delete in deletes {
        let is_made = record.has_changed(Author::Trueup, &(world.vendor.root)(&delete.uri));
        let follows_failure = others.iter().any(|it| it.target == delete.target && has_failed(it));
        require!(!(is_made && follows_failure), "a delete followed a failed write: {}", delete.uri);
    }
    Ok(())
}

/// A planned write is one that the manifest calls for, in a state that the target has been in.
fn the_plan_is_true(world: &World, record: &Record, shown: &Shown) -> Verdict {
    let Shown { action, uri, changes, .. } = shown;
    let item = world.at(uri).ok_or_else(|| format!("the plan reaches out of scope: {uri}"))?;
    let states = || record.while_planning().iter().map(|moment| &moment.state);
    let is_called_for = states().any(|state| item.action(state) == *action);
    require!(is_called_for, "the plan would {action} what never called for that: {uri}");
    let faults: Vec<_> = states().flat_map(|state| item.faults(state)).collect();
    for change in changes.iter().filter(|_| *action == "update") {
        let mut inside = faults.iter().map(|path| &path[item.root.len()..]);
        let is_real = inside.any(|path| !path.is_empty() && names(change, path));
        require!(is_real, "the plan shows a false change: {uri} {change}");
    }
    Ok(())
}

/// What trueup changed in a moment was in the plan, and is now as wanted.
fn the_change_was_shown(world: &World, record: &Record, at: usize, path: &Path) -> Verdict {
    let unshown = || format!("a change was not in the plan: {}", path.join(" "));
    let item = world.owner(path).ok_or_else(unshown)?;
    let approved_at = record.approved_at.filter(|it| *it < at).ok_or_else(unshown)?;
    let root = item.holder.as_ref().unwrap_or(&item.root);
    let shown =
        record.plan.iter().find(|it| (world.vendor.root)(&it.uri) == *root).ok_or_else(unshown)?;
    require!(!shown.is_beside_error, "it wrote although the plan has errors: {}", shown.uri);

    // Without an etag, nothing can protect an edit that comes between the last read and the write.
    let others = record.moments[approved_at + 1..at].iter().filter(|it| it.author == Author::Other);
    let has_raced = others.flat_map(|it| &it.changes).any(|edited| overlap(edited, path));
    let is_interrupted = item.family.interrupted.is_some_and(|it| item.path(it) == *path);
    // A merge of tags has none either.
    let is_guarded = item.family.has_etag && !path.starts_with(&item.path("/tags"));
    if has_raced && !is_guarded || is_interrupted {
        return Ok(());
    }
    if item.holder.is_some() {
        let is_named = shown.action == "delete" && shown.remarks.contains(&item.name);
        require!(is_named, "the plan did not name what went with a delete: {}", item.uri);
        return Ok(());
    }
    let (before, after) = (&record.moments[at - 1].state, &record.moments[at].state);
    let inside = &path[item.root.len()..];
    let is_shown = match shown.action {
        "create" => {
            let mut earlier = record.moments[..=at].iter().rev();
            let making =
                earlier.find(|it| it.changes.iter().any(|changed| item.root.starts_with(changed)));
            let is_own = making.is_some_and(|moment| moment.author == Author::Trueup);
            require!(is_own, "a create overwrote what someone else had made: {}", item.uri);
            after.at(path).is_some()
        }
        "update" => !inside.is_empty() && shown.changes.iter().any(|it| names(it, inside)),
        _ => inside.is_empty(),
    };
    require!(is_shown && item.faults(before).contains(path), "{}", unshown());
    let is_mended = !item.faults(after).iter().any(|fault| overlap(fault, path));
    require!(is_mended, "a write left a value that is not the wanted one: {}", path.join(" "));
    Ok(())
}

fn the_report_is_true(world: &World, record: &Record) -> Verdict {
    let mut accounted_for = Vec::new();
    for resource in record.reported() {
        let uri = resource["uri"].as_str().unwrap_or_default();
        let item =
            world.at(uri).ok_or_else(|| format!("the report reaches out of scope: {uri}"))?;
        let Some(outcome) = resource["outcome"].as_str() else {
            let was_right = record.while_planning().iter().any(|it| item.is_right(&it.state));
            let is_told = resource["action"] != "none"
                || resource["warnings"].to_string().contains("not-in-plan");
            require!(was_right || is_told, "a change was missed: {uri}");
            continue;
        };
        accounted_for.push(uri);
        match outcome {
            "applied" => is_right(record, item, "the outcome is applied")?,
            "failed" | "skipped" => require!(
                !record.has_changed(Author::Trueup, &item.root),
                "the outcome is {outcome}, but it was written: {uri}"
            ),
            _ => require!(
                record.sent.iter().any(|request| request.contains(&item.name)),
                "the outcome is {outcome}, but nothing was sent: {uri}"
            ),
        }
    }
    // A run that ends before its first write reports just its error.
    let has_ended_early = record.reported().next().is_none() && record.writes == 0;
    for Shown { uri, .. } in record.plan.iter().filter(|_| !has_ended_early) {
        require!(accounted_for.contains(&uri.as_str()), "a planned write has no outcome: {uri}");
    }
    Ok(())
}

/// It is right at the end, or was right before someone else got to it.
fn is_right(record: &Record, item: &Item, claim: &str) -> Verdict {
    let is_right = |moment: &Moment| item.is_right(&moment.state);
    let was_spoiled =
        record.has_changed(Author::Other, &item.root) && record.moments.iter().any(is_right);
    let holds = record.moments.last().is_some_and(is_right) || was_spoiled;
    require!(holds, "{claim}, but it is not as wanted: {}", item.uri);
    Ok(())
}
