//! The checks that are too costly for every plan, and are made only before a prune.

use std::collections::HashSet;

use serde_json::json;
use trueup_sdk::boundary::operation;
use trueup_sdk::{Error, ErrorKind, Listed};

use super::Claim;
use super::spared::Spared;
use crate::assess::Depth;
use crate::manifest::{Resource, make_resource};
use crate::run::Run;
use crate::run::plan::Planned;

pub(super) enum Verdict {
    Delete(Box<Planned>),
    Spare(String),
}

/// A verdict for each stray, or why none may be deleted.
pub(super) fn vet(
    run: &Run<'_>,
    claim: &Claim<'_>,
    strays: &[Resource],
    spared: &mut Spared,
    limit: usize,
) -> Result<Vec<Verdict>, String> {
    follow_beyond_scopes(run, claim.target, spared).map_err(|error| {
        format!("nothing is pruned, because what is in use is unknown: {error}")
    })?;
    let unused: Vec<_> = strays.iter().filter(|stray| !spared.needs(stray)).collect();
    within(limit, unused.len())?;

    let judged = run.read_all(claim.target, &unused, |at, reading| {
        let (_, live) = reading.as_ref().map_err(|error| {
            format!("nothing is pruned, because {} cannot be read: {error}", unused[at].uri)
        })?;
        if let Some(kept) = live.contents.iter().find(|uri| claim.keeps(uri)) {
            return Ok((Verdict::Spare(format!("it holds {kept}, which `keep` matches")), 0));
        }
        let planned = run.compare(claim.target, unused[at], &reading, Depth::Steps).into();
        Ok::<_, String>((Verdict::Delete(Box::new(planned)), 1 + live.contents.len()))
    });
    let (judged, counts): (Vec<_>, Vec<usize>) = judged.into_iter().collect::<Result<_, _>>()?;
    within(limit, counts.iter().sum())?;

    let mut judged = judged.into_iter();
    let verdict = |stray: &Resource| match spared.needs(stray) {
        true => Some(Verdict::Spare("a resource that stays needs it".into())),
        false => judged.next(),
    };
    Ok(strays.iter().filter_map(verdict).collect())
}

fn within(limit: usize, count: usize) -> Result<(), String> {
    if count <= limit {
        return Ok(());
    }
    Err(format!(
        "nothing is pruned, because {count} resources would be deleted and the limit is {limit}; check the list, then raise the limit"
    ))
}

/// A chain of references may leave the scopes and come back, as from a server through its pool.
fn follow_beyond_scopes(run: &Run<'_>, target: usize, spared: &mut Spared) -> Result<(), String> {
    if !spared.has_loose_ends() {
        return Ok(());
    }
    let (vendor, secrets) = (&run.manifest.targets[target].vendor, &run.manifest.secrets);
    let locate = |it: &Listed| make_resource(&json!({"uri": it.uri}), vendor, secrets).ok();
    let (mut others, mut asked) = (Vec::new(), HashSet::new());
    loop {
        let unknown = spared.unknown().filter(|id| asked.insert(String::clone(id)));
        let mut ids: Vec<_> = unknown.collect();
        if ids.is_empty() {
            return Ok(());
        }
        ids.sort_unstable();
        let (listed, is_all) = list_among(run, target, &ids)?;
        others.extend(listed.iter().filter_map(locate));
        // A listing may repeat what an earlier one found.
        let mut seen = HashSet::new();
        others.retain(|other: &Resource| seen.insert(other.location.id.clone()));
        spared.follow(run, target, &mut others)?;
        if is_all {
            return Ok(());
        }
    }
}

/// Also says whether there is no more to find, as when a plugin lists only whole targets.
fn list_among(
    run: &Run<'_>,
    target: usize,
    ids: &[&String],
) -> Result<(Vec<Listed>, bool), String> {
    let session = &run.sessions[target];
    let is_unsupported = |error: &Error| error.kind == ErrorKind::Unsupported;
    let mut listed = session.call(operation::LIST_AMONG, &ids);
    let is_all = listed.as_ref().is_err_and(is_unsupported);
    if is_all {
        listed = session.call(operation::LIST, &None::<&str>);
    }
    match listed {
        Ok(listed) => Ok((listed, is_all)),
        Err(error) if is_unsupported(&error) => Ok((Vec::new(), true)),
        Err(error) => Err(format!("cannot list the target: {error}")),
    }
}
