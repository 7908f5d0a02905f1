//! Applying a plan across a fleet: targets side by side, in waves, perhaps stopping at a failure.

mod approval;
mod holds;
mod read_back;
mod schedule;
mod write;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

pub(crate) use self::holds::{Holds, hold_back};
use crate::connect::{Note, Run, TARGETS_AT_ONCE, parallel};
use crate::manifest::{EntryId, PerTarget, TargetId};
use crate::plan::{Cause, Planned};

/// Records in an undo file what these entries are about to write, now that their live values are known.
pub(crate) type NoteInUndo<'n> = &'n (dyn Fn(&[EntryId]) -> Result<(), String> + Sync);

/// What the groups of one apply share.
struct Rollout<'r> {
    run: &'r Run<'r>,
    planned: &'r Planned,
    undo: Option<NoteInUndo<'r>>,
    /// The writes that have been started, and all that are due.
    started: AtomicUsize,
    total: usize,
    has_failed: AtomicBool,
    /// By origin, whether a write to it has not succeeded.
    has_failed_on: PerTarget<AtomicBool>,
}

/// Moves each step that is due to its last state, and returns what the targets said.
pub(crate) fn apply(
    run: &Run<'_>,
    planned: &mut Planned,
    undo: Option<NoteInUndo<'_>>,
) -> Vec<Note> {
    let rollout = Rollout {
        run,
        planned,
        undo,
        started: AtomicUsize::new(0),
        total: planned.writes().count(),
        has_failed: AtomicBool::new(false),
        has_failed_on: run.manifest.targets.map(|_| AtomicBool::new(false)),
    };
    let groups = schedule::groups(run, planned);
    let mut results = Vec::new();
    for wave in groups.chunks(run.options.targets_at_once.unwrap_or(usize::MAX).max(1)) {
        results.extend(parallel::map(wave, TARGETS_AT_ONCE, |group| write::apply(&rollout, group)));
    }

    let mut notes = Vec::new();
    for result in results {
        for (entry, progress) in result.progress {
            let step = &mut planned.steps[entry];
            step.state = progress.state;
            step.findings.lessons = progress.lessons;
            if let Some(configs) = &mut step.findings.configs {
                configs.read_back = progress.reply;
            }
            if let Some(requests) = progress.requests {
                step.findings.requests = requests;
            }
        }
        for (target, state) in result.finished {
            planned.leftovers[target].state = state;
        }
        notes.extend(result.notes);
    }
    notes
}

impl Rollout<'_> {
    fn note_failure(&self, target: TargetId) {
        self.has_failed.store(true, Ordering::Relaxed);
        self.has_failed_on[self.run.target(target).origin].store(true, Ordering::Relaxed);
    }

    /// Why no new work may start anywhere.
    fn halt(&self) -> Option<Cause> {
        if self.run.options.is_stopped() {
            return Some(Cause::Stopped);
        }
        let has_failed = self.has_failed.load(Ordering::Relaxed);
        (self.run.options.stop_at_failure && has_failed).then_some(Cause::GaveUp)
    }

    fn has_failed_on(&self, origin: TargetId) -> bool {
        self.has_failed_on[origin].load(Ordering::Relaxed)
    }
}
