//! Listing the scopes, and setting aside what the manifest accounts for. Every plan does this.

use std::collections::{HashMap, HashSet};

use trueup_sdk::{ErrorKind, Listed, Origin};

use super::spared::Spared;
use super::{Claim, Found};
use crate::connect::{Note, parallel};
use crate::manifest::{Keep, Scope, Spec, TargetId, overlaps};
use crate::plan::Intent;

/// The user's resources in an origin's scopes that nothing in the manifest accounts for.
pub(super) struct Strays<'c> {
    pub found: Vec<Found>,
    pub spared: Spared,
    /// The entries of `keep` that match nothing in the scopes.
    pub idle_keep: Vec<&'c Keep>,
    /// For a prune, all that the scopes hold.
    pub listings: Vec<(TargetId, Vec<Listed>)>,
    pub errors: Vec<Note>,
}

pub(super) fn find<'c>(claim: &Claim<'c>) -> Strays<'c> {
    let run = claim.run;
    let mut strays = Strays {
        found: Vec::new(),
        spared: spared_by_manifest(claim),
        idle_keep: claim.keep.clone(),
        listings: Vec::new(),
        errors: Vec::new(),
    };
    let readers = run.target(claim.origin).readers;
    let listings = parallel::map(&claim.scopes, readers, |scope| list(claim, scope));
    for (scope, listed) in claim.scopes.iter().zip(listings) {
        if let Err(error) = listed.and_then(|listed| strays.add(claim, scope, listed)) {
            let message = format!("cannot list {}: {error}", scope.uri);
            strays.errors.push(Note::error(run.target(scope.target), message));
        }
    }

    // Two scopes may list one resource.
    let mut seen = HashSet::new();
    strays.found.retain(|stray| seen.insert(stray.id().clone()));
    if let Err((target, error)) = strays.spared.follow(run, &mut strays.found) {
        strays.errors.push(Note::error(run.target(target), error));
    }
    if !strays.errors.is_empty() {
        // What could not be listed or read may be using any of them.
        strays.found.clear();
    }
    let held = held_inline(claim, &strays.found);
    strays.found.retain(|stray| !held.contains(stray.id()));
    strays
}

fn spared_by_manifest(claim: &Claim<'_>) -> Spared {
    let mut spared = Spared::default();
    for entry in &claim.managed {
        let (resource, findings) =
            (&claim.run.entries[*entry].resource, &claim.steps[*entry].findings);
        spared.account_for(resource.location.id.clone());
        if !resource.is_absent {
            spared.add(findings.references.iter().chain(&findings.live_references));
        }
    }
    for resource in claim.wanted() {
        spared.add_with_holders(resource);
    }
    spared
}

fn list(claim: &Claim<'_>, scope: &Scope) -> Result<Vec<Listed>, String> {
    match claim.run.connection(scope.target)?.list(Some(&scope.uri)) {
        Err(error) if error.kind == ErrorKind::Absent && is_explained(claim, scope) => {
            Ok(Vec::new())
        }
        Err(error) if error.kind == ErrorKind::Absent => {
            Err(format!("{error}, and the manifest does not create it; check the scope's `uri`"))
        }
        listed => Ok(listed?),
    }
}

/// Whether the manifest says why a scope does not exist: it creates or deletes it, or what holds it.
fn is_explained(claim: &Claim<'_>, scope: &Scope) -> bool {
    let itself = claim.run.locate(scope.target, Spec::present(&scope.uri));
    let comes_with_contents = itself.is_ok_and(|it| it.location.common.is_container);
    claim.managed.iter().any(|entry| {
        let (resource, step) = (&claim.run.entries[*entry].resource, &claim.steps[*entry]);
        let is_missing = resource.is_absent || step.intent == Intent::Create || step.has_failed();
        let fills_it = comes_with_contents && scope.place.covers(resource);
        is_missing && (scope.place.lies_in(&resource.location.id) || fills_it)
    })
}

impl Strays<'_> {
    fn add(&mut self, claim: &Claim<'_>, scope: &Scope, listed: Vec<Listed>) -> Result<(), String> {
        let (run, target) = (claim.run, scope.target);
        let absent = |uri: &str| run.locate(target, Spec::absent(uri));
        if let Ok(itself) = absent(&scope.uri) {
            self.spared.account_for(itself.location.id.clone());
        }
        if run.options.prune.is_some() {
            self.listings.push((target, listed.clone()));
        }
        for Listed { uri, origin, .. } in listed {
            let resource = match origin {
                Origin::User => absent(&uri)?,
                _ => match run.locate(target, Spec::present(&uri)) {
                    Ok(resource) => resource,
                    Err(_) => continue,
                },
            };
            self.idle_keep.retain(|keep| !keep.place.covers(&resource));
            let is_kept = |keep: &&Keep| {
                keep.place.covers(&resource) || keep.place.lies_in(&resource.location.id)
            };
            if origin != Origin::User || claim.keep.iter().any(is_kept) {
                self.spared.add_with_holders(&resource);
            }
            if origin == Origin::User {
                self.found.push(Found { target, resource });
            }
        }
        Ok(())
    }
}

/// The ids of the candidates that a wanted resource has in its own `config`, or may have.
fn held_inline(claim: &Claim<'_>, candidates: &[Found]) -> HashSet<String> {
    let mut by_parent = HashMap::<_, Vec<_>>::new();
    for Found { resource, .. } in candidates {
        for parent in resource.location.parents() {
            by_parent.entry(parent).or_default().push(resource);
        }
    }
    let mut held = HashSet::new();
    for holder in claim.wanted() {
        let Some(inside) = by_parent.get(&holder.location.id) else { continue };
        let paths = overlaps(holder, inside, &claim.run.target(claim.origin).vendor);
        for (candidate, path) in inside.iter().zip(paths) {
            if path != Ok(None) {
                held.insert(candidate.location.id.clone());
            }
        }
    }
    held
}
