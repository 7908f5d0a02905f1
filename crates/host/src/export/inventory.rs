//! The resources that lie in some scopes of a target.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use trueup_doc::Problem;
use trueup_doc::sorting::Sorting;
use trueup_sdk::{ErrorKind, Listed, Origin};

use crate::connect::{Note, Run};
use crate::manifest::{Resource, Spec, TargetId};
use crate::uri;

pub(crate) struct Found {
    pub resource: Resource,
    pub origin: Origin,
    /// The user asked for it by its own URI.
    pub is_named: bool,
    /// Whether it belongs in an import: it is not the vendor's or another tool's.
    pub is_chosen: bool,
    owner: Option<String>,
}

#[derive(Default)]
pub(crate) struct Inventory {
    pub found: Vec<Found>,
    /// What failed, and what was passed over.
    pub notes: Vec<Note>,
}

impl Inventory {
    /// No scope at all is the whole target.
    pub(crate) fn take(run: &Run<'_>, target: TargetId, scopes: &[&str]) -> Result<Self, Problem> {
        let mut scopes: Vec<_> =
            scopes.iter().map(|scope| uri::clean(scope).map(Some)).collect::<Result<_, _>>()?;
        if scopes.is_empty() {
            scopes.push(None);
        }
        let (mut inventory, mut positions) = (Self::default(), HashMap::new());
        for scope in scopes {
            match find(run, target, scope.as_deref()) {
                Ok(found) => inventory.add(found, &mut positions),
                Err(error) => {
                    let scope = scope.as_deref().unwrap_or("the whole target");
                    inventory
                        .notes
                        .push(Note::error(run.target(target), format!("{scope}: {error}")));
                }
            }
        }
        match inventory.children(run, target) {
            Ok(children) => inventory.add(children, &mut positions),
            Err(error) => inventory.notes.push(Note::error(run.target(target), error)),
        }
        if run.options.follow_references
            && let Err(error) = inventory.follow(run, target, &mut positions)
        {
            let message = format!("cannot follow references: {error}");
            inventory.notes.push(Note::error(run.target(target), message));
        }

        let mut by_owner = BTreeMap::<_, usize>::new();
        for owner in inventory.found.iter().filter(|it| !it.is_chosen).flat_map(|it| &it.owner) {
            *by_owner.entry(owner).or_default() += 1;
        }
        let left = by_owner.iter().map(|(owner, count)| {
            format!("left to {owner}, unless you pass --adopt: {count} of its resources")
        });
        let unlisted = run.connection(target).map(|it| it.unlisted()).unwrap_or_default();
        let remarks: Vec<_> =
            left.chain(unlisted).map(|it| Note::remark(run.target(target), it)).collect();
        inventory.notes.extend(remarks);
        Ok(inventory)
    }

    fn add(&mut self, found: Vec<Found>, positions: &mut HashMap<String, usize>) {
        for one in found {
            let at = *positions.entry(one.resource.location.id.clone()).or_insert(self.found.len());
            match self.found.get_mut(at) {
                Some(known) => known.is_chosen |= one.is_chosen,
                None => self.found.push(one),
            }
        }
    }

    fn children(&self, run: &Run<'_>, target: TargetId) -> Result<Vec<Found>, String> {
        let chosen = self.found.iter().filter(|it| it.is_chosen);
        let uris: Vec<_> = chosen.map(|it| &*it.resource.location.uri).collect();
        if uris.is_empty() {
            return Ok(Vec::new());
        }
        located(run, target, run.connection(target)?.list_inside(&uris)?)
    }

    /// Adds what the resources lie in or refer to, and so on.
    fn follow(
        &mut self,
        run: &Run<'_>,
        target: TargetId,
        positions: &mut HashMap<String, usize>,
    ) -> Result<(), String> {
        let mut followed = 0;
        while followed < self.found.len() {
            let chosen = self.found[followed..].iter().filter(|it| it.is_chosen);
            let resources: Vec<_> = chosen.map(|it| (target, &it.resource)).collect();
            let references = run.search_all(&resources, |at, reading| {
                run.subject(target, resources[at].1).references(&reading?)
            });
            let mut ids = BTreeSet::new();
            for ((_, resource), references) in resources.iter().zip(references) {
                ids.extend(references?.ids);
                ids.extend(resource.location.parents().iter().cloned());
            }
            ids.retain(|id| !positions.contains_key(id));
            followed = self.found.len();
            if ids.is_empty() {
                break;
            }
            let listed = run
                .connection(target)?
                .list_among(&Vec::from_iter(ids.iter().map(String::as_str)))?;
            let mut found = located(run, target, listed)?;
            found.retain(|it| ids.contains(&it.resource.location.id));
            self.add(found, positions);
        }
        self.found.order_by_key(|it| it.resource.location.common.tier);
        Ok(())
    }
}

fn located(run: &Run<'_>, target: TargetId, listed: Vec<Listed>) -> Result<Vec<Found>, String> {
    let mut found = Vec::new();
    for Listed { uri, origin, owner, .. } in listed {
        let is_chosen = origin != Origin::Factory || owner.is_some() && run.options.adopt;
        let resource = run.locate(target, Spec::present(&uri))?;
        found.push(Found { resource, origin, is_named: false, is_chosen, owner });
    }
    Ok(found)
}

fn find(run: &Run<'_>, target: TargetId, scope: Option<&str>) -> Result<Vec<Found>, String> {
    let listed = match (run.connection(target)?.list(scope), scope) {
        // A plugin that cannot list can still read one resource.
        (Err(error), Some(uri)) if error.kind == ErrorKind::Unsupported => {
            vec![Listed::new(uri, Origin::User)]
        }
        (listed, _) => listed?,
    };
    let mut found = located(run, target, listed)?;
    let named = scope.and_then(|scope| run.locate(target, Spec::present(scope)).ok());
    // A factory grouping that is named for the sake of what it holds is still left out.
    let is_alone = found.len() == 1;
    for one in &mut found {
        one.is_named = named.as_ref().is_some_and(|it| it.location.id == one.resource.location.id);
        one.is_chosen |= one.is_named && is_alone;
    }
    if let Some(scope) = scope.filter(|_| !found.iter().any(|it| it.is_chosen)) {
        run.sessions[target].note(format!("{scope}: there is nothing to import"));
    }
    Ok(found)
}
