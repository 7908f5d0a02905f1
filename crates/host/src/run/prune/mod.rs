//! What lies in a claimed scope without being in the manifest.

mod spared;
mod vetting;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::json;
use trueup_sdk::boundary::operation;
use trueup_sdk::{Listed, Origin};

use self::spared::Spared;
use self::vetting::Verdict;
use super::plan::Planned;
use super::{Run, TARGETS_AT_ONCE, note, parallel};
use crate::manifest::{Entry, Resource, Scope, make_resource, overlaps};
use crate::plugin::Vendor;
use crate::{Action, Manifest, Note, Unmanaged};

#[derive(Default)]
pub(super) struct Survey {
    /// To be deleted.
    pub pruned: Vec<(Entry, Box<Planned>)>,
    /// Only to be shown.
    pub unmanaged: Vec<Unmanaged>,
    pub notes: Vec<Note>,
}

/// What a manifest says of one target that has scopes.
struct Claim<'c> {
    target: usize,
    scopes: &'c [&'c Scope],
    /// Those of the scopes that have a `keep`.
    keepers: Vec<&'c Scope>,
    managed: Vec<(&'c Resource, &'c Planned)>,
}

impl Claim<'_> {
    fn keeps(&self, uri: &str) -> bool {
        self.keepers.iter().any(|scope| scope.keeps(uri))
    }
}

pub(super) fn scopes_by_target(manifest: &Manifest) -> Vec<Vec<&Scope>> {
    let mut by_target = vec![Vec::new(); manifest.targets.len()];
    manifest.scopes.iter().for_each(|scope| by_target[scope.target].push(scope));
    by_target
}

/// `planned` is for the manifest's own entries.
pub(super) fn survey(run: &Run<'_>, scopes: &[Vec<&Scope>], planned: &[Box<Planned>]) -> Survey {
    let entries = run.by_target(0..planned.len());
    let targets: Vec<_> = (0..scopes.len()).filter(|it| !scopes[*it].is_empty()).collect();
    let mut survey = Survey::default();
    let sort = |&target: &usize| {
        let managed =
            entries[target].iter().map(|it| (&*run.entries[*it].resource, &*planned[*it]));
        let scopes = &scopes[target];
        let keepers = scopes.iter().copied().filter(|scope| !scope.keep.is_empty()).collect();
        let claim = Claim { target, scopes, keepers, managed: managed.collect() };
        survey_target(run, &claim).unwrap_or_else(|error| Survey {
            notes: vec![note(&run.manifest.targets[target], error, true)],
            ..Survey::default()
        })
    };
    for part in parallel::map(&targets, TARGETS_AT_ONCE, sort) {
        survey.pruned.extend(part.pruned);
        survey.unmanaged.extend(part.unmanaged);
        survey.notes.extend(part.notes);
    }
    survey
}

fn survey_target(run: &Run<'_>, claim: &Claim<'_>) -> Result<Survey, String> {
    let target = &run.manifest.targets[claim.target];
    let Strays { resources, mut spared } = strays(run, claim)?;
    let has_errors = claim.managed.iter().any(|(_, it)| it.report.action == Action::Error);
    let verdicts = match run.options.prune.filter(|_| !resources.is_empty()) {
        None => Ok(Vec::new()),
        // What a resource that could not be read refers to is unknown, and may be among them.
        Some(_) if has_errors => {
            Err("nothing is pruned while resources of this target have errors".into())
        }
        Some(limit) => vetting::vet(run, claim, &resources, &mut spared, limit),
    };

    let mut survey = Survey::default();
    let mut verdicts = verdicts
        .unwrap_or_else(|refusal| {
            survey.notes.push(note(target, refusal, true));
            Vec::new()
        })
        .into_iter();
    for stray in resources {
        let uri = run.manifest.secrets.hidden(&stray.uri);
        match verdicts.next() {
            Some(Verdict::Delete(planned)) => {
                let (target, resource) = (claim.target, Arc::new(stray));
                survey.pruned.push((Entry { target, resource, depends_on: Vec::new() }, planned));
                continue;
            }
            Some(Verdict::Spare(why)) => {
                survey.notes.push(note(
                    target,
                    format!("{uri} is not pruned, because {why}"),
                    false,
                ));
            }
            None => {}
        }
        survey.unmanaged.push(Unmanaged { target: target.name.clone(), uri });
    }
    Ok(survey)
}

struct Strays {
    resources: Vec<Resource>,
    spared: Spared,
}

/// The user's resources in a target's scopes that nothing in the manifest accounts for.
fn strays(run: &Run<'_>, claim: &Claim<'_>) -> Result<Strays, String> {
    let (target, vendor) = (claim.target, &run.manifest.targets[claim.target].vendor);
    let absent = |uri: &str| {
        make_resource(&json!({"uri": uri, "state": "absent"}), vendor, &run.manifest.secrets)
    };

    let mut spared = Spared::default();
    for (resource, planned) in &claim.managed {
        spared.account_for(resource.location.id.clone());
        if !resource.is_absent {
            spared.add(resource.location.parents.iter());
            spared.refer_to(planned.references.iter().chain(&planned.live_references));
        }
    }

    let mut candidates = Vec::new();
    for scope in claim.scopes {
        absent(&scope.uri).into_iter().for_each(|scope| spared.account_for(scope.location.id));
        let listed = run.sessions[target].call::<Vec<Listed>>(operation::LIST, &Some(&scope.uri));
        for Listed { uri, origin, .. } in
            listed.map_err(|error| format!("cannot list {}: {error}", scope.uri))?
        {
            if origin == Origin::User {
                let found =
                    absent(&uri).map_err(|error| format!("cannot list {}: {error}", scope.uri))?;
                if claim.keeps(&uri) {
                    spared.add(found.location.parents.iter().chain([&found.location.id]));
                }
                candidates.push(found);
            } else if let Ok(kept) =
                make_resource(&json!({"uri": uri}), vendor, &run.manifest.secrets)
            {
                spared.add(kept.location.parents.iter().chain([&kept.location.id]));
            }
        }
    }
    spared.follow(run, target, &mut candidates)?;
    // Two scopes may list one resource.
    let mut seen = HashSet::new();
    candidates.retain(|stray| seen.insert(stray.location.id.clone()));
    let held = held_inline(claim, &candidates, vendor);
    candidates.retain(|stray| !held.contains(&stray.location.id));
    Ok(Strays { resources: candidates, spared })
}

/// The ids of the candidates that a managed resource has in its own `config`, or may have.
fn held_inline(claim: &Claim<'_>, candidates: &[Resource], vendor: &Vendor) -> HashSet<String> {
    let mut by_parent = HashMap::<_, Vec<_>>::new();
    for candidate in candidates {
        for parent in &candidate.location.parents {
            by_parent.entry(parent).or_default().push(candidate);
        }
    }
    let mut held = HashSet::new();
    for (holder, _) in claim.managed.iter().filter(|(it, _)| !it.is_absent) {
        let Some(inside) = by_parent.get(&holder.location.id) else { continue };
        let verdicts = inside.iter().zip(overlaps(holder, inside, vendor));
        let shared = verdicts.filter(|(_, path)| *path != Ok(None));
        held.extend(shared.map(|(it, _)| it.location.id.clone()));
    }
    held
}
