//! What lies in a claimed scope without being in the manifest, and which of that may be deleted.

mod names;
mod proof;
mod spared;
mod strays;

use std::sync::Arc;

use serde::Serialize;
use trueup_doc::sorting::Sorting;

use self::proof::Verdict;
use super::{Intent, Step, Steps};
use crate::connect::{Note, Run, TARGETS_AT_ONCE, parallel};
use crate::manifest::{Bystander, Entry, EntryId, Keep, Resource, Scope, TargetId};

/// A resource in a claimed scope that the manifest does not list.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unmanaged {
    /// The target's name.
    pub target: String,
    /// The resource's URI.
    pub uri: String,
}

#[derive(Default)]
pub(super) struct Survey {
    /// To be deleted.
    pub pruned: Vec<(Entry, Step)>,
    /// Only to be shown.
    pub unmanaged: Vec<Unmanaged>,
    pub notes: Vec<Note>,
}

/// All that a manifest says of one origin that has scopes, whichever target it says it under.
struct Claim<'c> {
    run: &'c Run<'c>,
    steps: &'c Steps,
    origin: TargetId,
    scopes: Vec<&'c Scope>,
    keep: Vec<&'c Keep>,
    managed: Vec<EntryId>,
    bystanders: Vec<&'c Bystander>,
}

/// A resource that a listing showed, and the target that can read it.
struct Found {
    target: TargetId,
    resource: Resource,
}

impl Found {
    fn id(&self) -> &String {
        &self.resource.location.id
    }
}

impl Claim<'_> {
    /// The resources that anyone wants present.
    fn wanted(&self) -> impl Iterator<Item = &Resource> {
        let own = self.managed.iter().map(|entry| &*self.run.entries[*entry].resource);
        let others = self.bystanders.iter().flat_map(|it| &it.resources).map(Arc::as_ref);
        own.filter(|it| !it.is_absent).chain(others)
    }

    /// Why nothing may be pruned, whatever the strays are.
    fn obstacle(&self, listing_errors: &[Note]) -> Option<String> {
        let failed = self.managed.iter().find(|entry| self.steps[**entry].has_failed());
        if let Some(failed) = failed {
            // What a resource that could not be read refers to is unknown.
            let name = &self.run.target_of(*failed).name;
            return Some(format!("nothing is pruned while resources of `{name}` have errors"));
        }
        if !listing_errors.is_empty() {
            return Some("nothing is pruned while a scope cannot be listed".into());
        }
        let name = &self.bystanders.iter().find(|it| it.is_incomplete)?.name;
        Some(format!(
            "nothing is pruned, because what `{name}` manages here cannot be told; \
             set its variables, or select it too"
        ))
    }
}

/// Makes an error of each delete that would take along something that `keep` covers.
pub(super) fn refuse_deleting_what_is_kept(run: &Run<'_>, steps: &mut Steps) {
    for (entry, step) in run.entries.iter().zip(steps.iter_mut()) {
        let Some(losses) = step.findings.losses.as_ref().filter(|it| !it.contents.is_empty())
        else {
            continue;
        };
        let scopes =
            run.manifest.scopes.iter().filter(|it| run.target(it.target).origin == entry.origin);
        // To list a kept resource itself as absent is to say that it may go.
        let keep: Vec<_> =
            scopes.flat_map(|it| &it.keep).filter(|it| !it.place.covers(&entry.resource)).collect();
        if let Some(kept) =
            losses.contents.iter().find(|uri| keep.iter().any(|it| it.place.covers_uri(uri)))
        {
            step.intent = Intent::Unknown(format!(
                "it holds {kept}, which `keep` matches; drop one of the two"
            ));
        }
    }
}

/// `steps` are those of the manifest's own entries.
pub(super) fn survey(run: &Run<'_>, steps: &Steps) -> Survey {
    let mut survey = Survey::default();
    for part in parallel::map(&claims(run, steps), TARGETS_AT_ONCE, survey_origin) {
        survey.pruned.extend(part.pruned);
        survey.unmanaged.extend(part.unmanaged);
        survey.notes.extend(part.notes);
    }
    survey
}

fn claims<'c>(run: &'c Run<'c>, steps: &'c Steps) -> Vec<Claim<'c>> {
    let mut claims = run.manifest.targets.map(|_| None);
    for scope in &run.manifest.scopes {
        let origin = run.target(scope.target).origin;
        let claim = claims[origin].get_or_insert_with(|| {
            let bystanders =
                run.manifest.bystanders.iter().filter(|it| it.origins.contains(&origin));
            let keep = bystanders.clone().flat_map(|it| &it.keep).collect();
            let bystanders = bystanders.collect();
            Claim { run, steps, origin, scopes: Vec::new(), keep, managed: Vec::new(), bystanders }
        });
        claim.scopes.push(scope);
        claim.keep.extend(&scope.keep);
    }
    for (id, entry) in run.entries.with_ids() {
        if let Some(claim) = &mut claims[entry.origin] {
            claim.managed.push(id);
        }
    }
    claims.into_iter().flatten().collect()
}

fn survey_origin(claim: &Claim<'_>) -> Survey {
    let run = claim.run;
    let mut strays = strays::find(claim);
    let mut survey = Survey { notes: std::mem::take(&mut strays.errors), ..Survey::default() };
    let mut verdicts = Vec::new();
    if let Some(limit) = run.options.prune
        && !strays.found.is_empty()
    {
        let judged = match claim.obstacle(&survey.notes) {
            Some(obstacle) => Err(obstacle),
            None => proof::judge(claim, &strays, limit),
        };
        match judged {
            Ok(judged) => verdicts = judged,
            Err(refusal) => {
                let mut targets: Vec<_> = strays.found.iter().map(|it| it.target).collect();
                targets.order();
                targets.dedup();
                let refuse = |target| Note::error(run.target(target), refusal.clone());
                survey.notes.extend(targets.into_iter().map(refuse));
            }
        }
    }

    let mut verdicts = verdicts.into_iter();
    for Found { target, resource } in strays.found {
        let uri = run.manifest.secrets.hidden(&resource.uri);
        match verdicts.next() {
            Some(Verdict::Delete(step)) => {
                let resource = Arc::new(resource);
                let entry = Entry::new(target, claim.origin, resource);
                survey.pruned.push((entry, step));
                continue;
            }
            Some(Verdict::Spare(why)) => {
                let message = format!(
                    "{uri} is not pruned, because {why}; `state: absent` deletes it all the same"
                );
                survey.notes.push(Note::remark(run.target(target), message));
            }
            None => {}
        }
        survey.unmanaged.push(Unmanaged { target: run.target(target).name.clone(), uri });
    }
    survey
}
