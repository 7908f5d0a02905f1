//! Working out what has to change, and in what order. Nothing here writes to a target.

mod assess;
mod configs;
pub(crate) mod describe;
mod findings;
mod growth;
mod lessons;
mod order;
mod prune;
mod replace;
mod requests;
mod skipped;
mod step;
mod ties;
mod undo_check;
pub(crate) mod watch;

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use trueup_doc::PENDING;
use trueup_sdk::{Notice, Resumption};

pub(crate) use self::assess::{Assessment, Depth, Subject, assess};
pub use self::configs::Configs;
pub use self::findings::{Change, Equivalent, NotCompared, Request, Warning};
pub(crate) use self::findings::{Findings, Losses, arrivals, brief};
pub(crate) use self::growth::new_element;
pub(crate) use self::lessons::Lessons;
pub use self::prune::Unmanaged;
pub(crate) use self::replace::restoration;
pub(crate) use self::requests::{FlatRequest, FlatWrite};
pub(crate) use self::step::{Cause, Intent, State, Step, Steps, has_pending};
use crate::Event;
use crate::connect::{Note, Reading, Run, TARGETS_AT_ONCE, parallel};
use crate::manifest::{Entry, EntryId, PerTarget, TargetId};

/// The state of a plan, which an apply carries forward.
pub(crate) struct Planned {
    pub steps: Steps,
    /// Every entry, in an order that can be written from first to last.
    pub sequence: Vec<EntryId>,
    pub leftovers: PerTarget<Leftover>,
    pub unmanaged: Vec<Unmanaged>,
    /// With secrets hidden.
    pub notes: Vec<Note>,
}

/// The work that earlier runs left on one target.
#[derive(Default)]
pub(crate) struct Leftover {
    pub tasks: Vec<Notice>,
    pub state: State,
}

impl Planned {
    /// The entries that are still to be written, in order.
    pub(crate) fn writes(&self) -> impl Iterator<Item = EntryId> {
        self.sequence.iter().copied().filter(|entry| self.steps[*entry].is_due())
    }

    /// Whether each target's plan has an error.
    pub(crate) fn errors(&self, run: &Run<'_>) -> PerTarget<bool> {
        let noted: HashSet<_> =
            self.notes.iter().filter(|it| it.is_error).map(|it| &it.target).collect();
        let mut errors = run.manifest.targets.map(|target| noted.contains(&target.name));
        for (entry, step) in self.steps.with_ids() {
            errors[run.entries[entry].target] |= step.has_failed();
        }
        errors
    }
}

/// Reads every entry and compares it. What is to be pruned is added to the run's entries.
pub(crate) fn plan(run: &mut Run<'_>) -> Planned {
    let mut steps = assess_all(run);
    undo_check::refuse_other_devices(run, &mut steps);
    skipped::check(run, &mut steps);
    replace::split(run, &mut steps);
    prune::refuse_deleting_what_is_kept(run, &mut steps);
    let survey = prune::survey(run, &steps);
    let mut notes = survey.notes;
    let leftovers = find_leftovers(run, &steps, &mut notes);
    for (entry, step) in survey.pruned {
        run.entries.push(entry);
        steps.push(step);
    }
    if run.options.forbid_deletes {
        steps.iter_mut().for_each(forbid_delete);
    }

    let sequence = order::order(&run.entries, &mut steps);
    let mut planned = Planned { steps, sequence, leftovers, unmanaged: survey.unmanaged, notes };
    ties::check(run, &mut planned);
    note_held_targets(run, &mut planned);
    planned.notes = run.notes(planned.notes);
    planned
}

fn assess_all(run: &Run<'_>) -> Steps {
    let mut needs_references = run.manifest.targets.map(|_| false);
    for scope in &run.manifest.scopes {
        needs_references[run.target(scope.target).origin] = true;
    }
    let shared: HashSet<_> =
        run.entries.iter().filter(|it| it.target != it.origin).map(|it| it.origin).collect();
    for entry in run.entries.iter().filter(|it| it.resource.is_absent) {
        needs_references[entry.origin] |= shared.contains(&entry.origin);
    }

    let (total, done) = (run.entries.len(), AtomicUsize::new(0));
    let are_read: HashSet<_> =
        run.entries.iter().flat_map(|it| &it.reads).map(|(_, read)| *read).collect();
    let assess_one = |entry: EntryId, reading: Result<Reading, String>| {
        let mut step = run.assess(entry, &reading, Depth::Steps).step;
        if let Ok(reading) = &reading {
            let needs_references = needs_references[run.entries[entry].origin];
            if let Err(error) = look_further(run, entry, reading, needs_references, &mut step) {
                step.intent = Intent::Unknown(error);
            }
            if are_read.contains(&entry) {
                offer(run, entry, reading, &step);
            }
        }
        step.findings.shrink();
        run.options.emit(Event::Read { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
        step
    };
    if are_read.is_empty() {
        return run.read_each(&Vec::from_iter(run.entries.ids()), assess_one).into_iter().collect();
    }

    // An entry is compared after those whose live values it uses. The manifest has no cycle.
    let mut steps = run.entries.map(|_| None);
    let mut waiting = Vec::from_iter(run.entries.ids());
    while !waiting.is_empty() {
        let is_ready = |entry: &mut EntryId| {
            run.entries[*entry].reads.iter().all(|(_, it)| steps[*it].is_some())
        };
        let ready: Vec<_> = waiting.extract_if(.., is_ready).collect();
        for (entry, step) in ready.iter().zip(run.read_each(&ready, assess_one)) {
            steps[*entry] = Some(step);
        }
    }
    steps.into_iter().flatten().collect()
}

/// Lets others use an entry's live values, less those that its own write will change.
fn offer(run: &Run<'_>, entry: EntryId, reading: &Reading, step: &Step) {
    let is_replaced = run.entries[entry].resource.may_be_replaced && step.has_fixed_difference();
    if step.intent == Intent::Create || is_replaced {
        run.offer(entry, None, &[]);
    } else if let Some(have) = &reading.have {
        let changing: Vec<_> = step.findings.changes.iter().map(|it| &*it.path).collect();
        // Those that copied a text still have it, with the secret that is being replaced.
        let secrets = &run.manifest.secrets;
        for Change { have, want, .. } in &step.findings.changes {
            if let (Some(Value::String(old)), Some(new)) = (have, want)
                && secrets.stands_for_one(new)
            {
                secrets.add_by_name(old);
            }
        }
        run.offer(entry, Some(have), &changing);
    }
}

/// What only the first reading of a resource is used for.
fn look_further(
    run: &Run<'_>,
    entry: EntryId,
    reading: &Reading,
    needs_references: bool,
    step: &mut Step,
) -> Result<(), String> {
    let Entry { target, resource, .. } = &run.entries[entry];
    if needs_references && !resource.is_absent && !step.has_failed() {
        let references = run.subject(*target, resource).references(reading);
        step.findings.live_references =
            references.map_err(|error| format!("cannot tell what it refers to: {error}"))?.ids;
    }
    for path in resource.undoes.iter().flat_map(|undoes| &undoes.unrestored) {
        let message = "this was a secret, so the undo cannot bring it back; set it yourself".into();
        step.findings.warnings.push(Warning {
            code: Warning::NOT_RESTORED.into(),
            path: if path.starts_with('/') { path.clone() } else { "/".into() },
            message,
        });
    }
    for sentence in resource.undoes.iter().flat_map(|undoes| &undoes.lost) {
        step.findings.warnings.push(Warning::of_resource(Warning::NOT_RESTORED, sentence.clone()));
    }
    undo_check::refuse_moved(run, entry, reading, step)
}

fn forbid_delete(step: &mut Step) {
    let removes_an_object = |change: &&Change| {
        // What takes the place of a pending value may hold none of what is there.
        let may_go = change.want.as_ref().is_none_or(|want| want == PENDING);
        let is_element = |have: &Value| have.is_object() && change.path.ends_with(']');
        may_go && change.have.as_ref().is_some_and(|it| is_element(it) || holds_elements(it))
    };
    let deleted = match step.intent {
        Intent::Delete => Some("it"),
        Intent::Update => step.findings.changes.iter().find(removes_an_object).map(|it| &*it.path),
        _ => None,
    };
    if let Some(deleted) = deleted {
        step.intent =
            Intent::Unknown(format!("{deleted} would be deleted, which --no-delete forbids"));
    }
}

/// Whether a value is or holds a list of objects.
fn holds_elements(value: &Value) -> bool {
    match value {
        Value::Array(elements) => elements.iter().any(Value::is_object),
        Value::Object(members) => members.values().any(holds_elements),
        _ => false,
    }
}

fn find_leftovers(run: &Run<'_>, steps: &Steps, notes: &mut Vec<Note>) -> PerTarget<Leftover> {
    let entries = run.by_target(steps.ids());
    let claimed: HashSet<_> = run.manifest.scopes.iter().map(|scope| scope.target).collect();
    let ask = |&target: &TargetId| {
        let mut resumption = Resumption::default();
        resumption.reminders = run.sessions[target].reminders();
        let is_worth_asking = match &entries[target][..] {
            [] => claimed.contains(&target) || !resumption.reminders.is_empty(),
            // A target that gave no answer would only fail once more.
            its_own => !its_own.iter().all(|entry| steps[*entry].has_failed()),
        };
        if !is_worth_asking {
            return Ok(Vec::new());
        }
        if !resumption.reminders.is_empty() {
            let origin = run.target(target).origin;
            let wanted =
                run.entries.iter().filter(|it| it.origin == origin && !it.resource.is_absent);
            resumption.wanted = wanted.map(|entry| entry.resource.declared()).collect();
        }
        run.connection(target)?.unfinished(&resumption)
    };

    let targets = Vec::from_iter(entries.ids());
    let mut leftovers = entries.map(|_| Leftover::default());
    for (target, answer) in targets.iter().zip(parallel::map(&targets, TARGETS_AT_ONCE, ask)) {
        match answer {
            Ok(tasks) => leftovers[*target].tasks = tasks,
            Err(error) => notes.push(Note::error(run.target(*target), error.message)),
        }
    }
    leftovers
}

/// Says which of the writes that the plan shows an apply would not make.
fn note_held_targets(run: &Run<'_>, planned: &mut Planned) {
    let errors = planned.errors(run);
    for (target, writes) in run.by_target(planned.writes()).with_ids() {
        let has_deletes = writes.iter().any(|entry| planned.steps[*entry].intent == Intent::Delete);
        let held = match run.options.keep_going {
            false if !writes.is_empty() => "nothing is written",
            true if has_deletes => "nothing is deleted",
            _ => continue,
        };
        if errors[target] {
            let message = format!("{held} here while this plan has errors");
            planned.notes.push(Note::remark(run.target(target), message));
        }
    }
}
