//! Deleting a resource and creating it again, where a value cannot be updated and the user asks.

use std::sync::Arc;

use trueup_sdk::Live;

use super::{Assessment, Depth, Intent, Step, Steps, Warning, assess};
use crate::connect::{Reading, Run};
use crate::manifest::{Entry, EntryId};

/// Adds an entry for each such delete, and makes the resource's own entry the create after it.
pub(super) fn split(run: &mut Run<'_>, steps: &mut Steps) {
    for entry in steps.ids() {
        if !is_called_for(run, steps, entry) {
            continue;
        }
        let Entry { target, origin, resource, .. } = run.entries[entry].clone();
        let fixed =
            steps[entry].findings.warnings.iter().filter(|it| it.code == Warning::NOT_UPDATABLE);
        let fixed = fixed.map(|it| &*it.path).collect::<Vec<_>>().join(", ");
        if resource.is_protected {
            let error =
                format!("{fixed} cannot be updated, and `protect` keeps it from being replaced");
            steps[entry].intent = Intent::Unknown(error);
            continue;
        }
        let mut absent = (*resource).clone();
        absent.spec.is_absent = true;
        absent.spec.config = None;
        absent.later = None;
        absent.doubts = Default::default();
        let delete = EntryId(run.entries.len());
        run.entries.push(Entry::new(target, origin, Arc::new(absent)));
        run.entries[entry].depends_on.push(delete);

        let mut deleting = run.assess_afresh(&[delete]).pop().unwrap_or_default().step;
        let message = format!("it is deleted and created again, because {fixed} cannot be updated");
        deleting.findings.warnings.push(Warning::of_resource("replaced", message));
        deleting.is_half_of_replacement = true;
        if let Some(losses) = deleting.findings.losses.as_ref().filter(|_| !resource.manages_all) {
            let heir = (*resource).clone().inheriting(Arc::new(losses.config.clone()));
            run.entries[entry].resource = Arc::new(heir);
        }
        steps.push(deleting);
        let gone = Ok(Reading { have: None, live: Live::default() });
        steps[entry] = run.assess(entry, &gone, Depth::Steps).step;
        steps[entry].findings.remarks.push("it replaces the one that is deleted first".into());
        steps[entry].is_half_of_replacement = true;
    }
}

fn is_called_for(run: &Run<'_>, steps: &Steps, entry: EntryId) -> bool {
    run.entries[entry].resource.may_be_replaced && steps[entry].has_fixed_difference()
}

/// The create that undoes a replacement's delete, given that delete's step.
pub(crate) fn restoration(run: &Run<'_>, delete: EntryId, step: &Step) -> Assessment {
    let mut old = (*run.entries[delete].resource).clone();
    old.spec.is_absent = false;
    old.spec.remove.clear();
    let had = step.findings.losses.as_ref().map(|it| it.config.clone()).unwrap_or_default();
    let old = old.inheriting(Arc::new(had));
    let gone = Ok(Reading { have: None, live: Live::default() });
    assess(run.subject(run.entries[delete].target, &old), &gone, Depth::Steps)
}
