//! The writes that errors in the plan rule out. What a failed read hid may be just what they rely on.

use crate::Options;
use crate::connect::Run;
use crate::manifest::{Entry, PerTarget, TargetId};
use crate::plan::{Cause, Intent, Planned, State, Step};

pub(crate) struct Holds<'h> {
    options: &'h Options,
    has_errors: PerTarget<bool>,
    origin_has_errors: PerTarget<bool>,
    has_any_error: bool,
}

impl<'h> Holds<'h> {
    pub(crate) fn new(run: &'h Run<'_>, planned: &Planned) -> Self {
        let has_errors = planned.errors(run);
        let mut origin_has_errors = has_errors.map(|_| false);
        for (target, has_errors) in has_errors.with_ids() {
            origin_has_errors[run.target(target).origin] |= has_errors;
        }
        let has_any_error = has_errors.contains(&true);
        Self { options: &run.options, has_errors, origin_has_errors, has_any_error }
    }

    /// Why a target gets no write at all.
    pub(crate) fn on_target(&self, target: TargetId) -> Option<Cause> {
        if self.has_errors[target] && !self.options.keep_going {
            Some(Cause::PlanHasErrors)
        } else if self.has_any_error && self.options.stop_at_failure {
            Some(Cause::GaveUp)
        } else {
            None
        }
    }

    pub(crate) fn on_step(&self, entry: &Entry, step: &Step) -> Option<Cause> {
        let is_blind_delete = step.intent == Intent::Delete && self.origin_has_errors[entry.origin];
        self.on_target(entry.target).or(is_blind_delete.then_some(Cause::DeleteAfterFailure))
    }
}

/// Skips all that is held.
pub(crate) fn hold_back(run: &Run<'_>, planned: &mut Planned) {
    let holds = Holds::new(run, planned);
    for (entry, step) in run.entries.iter().zip(planned.steps.iter_mut()) {
        if step.is_due()
            && let Some(cause) = holds.on_step(entry, step)
        {
            step.state = State::Skipped(cause);
        }
    }
    for target in planned.leftovers.ids() {
        if let Some(cause) = holds.on_target(target) {
            planned.leftovers[target].state = State::Skipped(cause);
        }
    }
}
