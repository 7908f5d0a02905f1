//! Making the changes of one group of targets, in order.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering;

use trueup_sdk::{Error, ErrorKind, Write};

use super::Rollout;
use super::approval::{SideEffects, is_as_created, unapproved};
use super::read_back::read_back;
use super::schedule::{Group, Schedule, Turn};
use crate::Event;
use crate::connect::{Note, Run, parallel};
use crate::manifest::{Entry, EntryId, TargetId};
use crate::plan::{Assessment, Cause, FlatRequest, Intent, Lessons, State, Steps, restoration};

/// Times that a write is tried when the resource keeps turning out to have moved.
const MOST_TRIES: usize = 4;

/// What became of a group's work.
#[derive(Default)]
pub(super) struct Applied {
    pub progress: BTreeMap<EntryId, Progress>,
    pub finished: Vec<(TargetId, State)>,
    pub notes: Vec<Note>,
}

#[derive(Default)]
pub(super) struct Progress {
    pub state: State,
    /// Whether a write was accepted, or may have taken effect although it failed.
    pub was_sent: bool,
    /// Those of the last try.
    pub requests: Option<Vec<FlatRequest>>,
    /// What reading back showed the service to make of the write.
    pub lessons: Lessons,
    /// With `show_configs`: what was read back.
    pub reply: Option<serde_json::Value>,
}

struct Writer<'w> {
    rollout: &'w Rollout<'w>,
    run: &'w Run<'w>,
    steps: &'w Steps,
    schedule: Schedule<'w>,
    side_effects: SideEffects<'w>,
    applied: Applied,
}

/// Writes the group's entries, finishes its targets, and reads back.
pub(super) fn apply(rollout: &Rollout<'_>, group: &Group) -> Applied {
    let Rollout { run, planned, .. } = *rollout;
    let mut writer = Writer {
        rollout,
        run,
        steps: &planned.steps,
        schedule: Schedule { run, planned, turns: HashMap::new() },
        side_effects: SideEffects::default(),
        applied: Applied::default(),
    };
    for (position, entry) in group.sequence.iter().enumerate() {
        if !writer.schedule.turns.contains_key(entry) && writer.take_turn(*entry) {
            let is_held = |entry| writer.is_held_delete(entry);
            writer.write(writer.schedule.batch(&group.sequence[position..], is_held));
        }
    }
    writer.restore_unreplaced();
    writer.finish(&group.unfinished);

    let mut applied = writer.applied;
    read_back(run, &planned.steps, &mut applied.progress);
    for (entry, progress) in &applied.progress {
        if !matches!(progress.state, State::Confirmed | State::Unneeded) {
            rollout.note_failure(run.entries[*entry].target);
        }
    }
    applied
}

impl Writer<'_> {
    /// Returns whether the entry is to be written now. If not, its turn is over.
    fn take_turn(&mut self, entry: EntryId) -> bool {
        let (step, failed_need) = (&self.steps[entry], self.schedule.failed_need(entry));
        if !step.is_due() {
            let failed = if step.has_failed() { Some(entry) } else { failed_need };
            self.schedule.turns.insert(entry, failed.map_or(Turn::Succeeded, Turn::Failed));
            return false;
        }
        let cause = if let Some(failed) = failed_need {
            Cause::Needs(self.uri(failed))
        } else if let Some(halt) = self.rollout.halt() {
            halt
        } else if self.is_held_delete(entry) {
            Cause::DeleteAfterFailure
        } else {
            return true;
        };
        self.skip(entry, cause);
        self.schedule.turns.insert(entry, Turn::Failed(failed_need.unwrap_or(entry)));
        false
    }

    fn is_held_delete(&self, entry: EntryId) -> bool {
        self.steps[entry].intent == Intent::Delete
            && self.rollout.has_failed_on(self.run.entries[entry].origin)
    }

    /// `batch` is on one target.
    fn write(&mut self, mut batch: Vec<EntryId>) {
        let target = self.run.entries[batch[0]].target;
        self.run.options.emit(Event::Writing {
            done: self.rollout.started.fetch_add(batch.len(), Ordering::Relaxed),
            total: self.rollout.total,
            target: &self.run.target(target).name,
            uri: &self.run.manifest.secrets.hidden(&self.uri(batch[0])),
        });

        for tries in 1..=MOST_TRIES {
            let mut due = self.refresh(&std::mem::take(&mut batch));
            if let Err(error) = self.note_live_values(&due) {
                for (entry, _) in due.drain(..) {
                    self.skip(entry, Cause::NotInUndo(error.clone()));
                }
            }
            for (entry, fresh) in &due {
                self.unsettle_notes(*entry, fresh);
            }
            let writes: Vec<_> = due
                .iter_mut()
                .filter_map(|(_, fresh)| Some(fresh.write.take()?.with_trees()))
                .collect();
            let results = self.send(target, &writes);
            for ((&(entry, _), write), result) in due.iter().zip(&writes).zip(results) {
                let resource = &self.run.entries[entry].resource;
                let may_be_half_made = result.as_ref().is_err_and(Error::is_in_doubt);
                if resource.sends_secrets_only_to_create
                    && (result.is_ok()
                        || self.steps[entry].intent == Intent::Create && !may_be_half_made)
                {
                    self.run.sessions[target].sent.set_half_made(&resource.location.id, false);
                }
                let Err(error) = result else {
                    self.mark_sent(entry, true);
                    self.succeed(entry);
                    continue;
                };
                // Such as a request that got no reply. Only a series can have landed in part.
                if error.is_in_doubt() {
                    self.mark_sent(entry, write.requests.len() > 1);
                }
                let message =
                    Assessment::without_secrets(error.message, due.iter().map(|it| &it.1));
                match error.kind {
                    ErrorKind::Stale if tries < MOST_TRIES => batch.push(entry),
                    ErrorKind::Skipped => self.skip(entry, Cause::Declined(message)),
                    _ if self.progress(entry).was_sent => self.fail(entry, State::InDoubt(message)),
                    _ => self.fail(entry, State::Failed(message)),
                }
            }
        }
    }

    /// A run may be killed at any time, so its undo file learns a value before the target does.
    fn note_live_values(&self, due: &[(EntryId, Assessment)]) -> Result<(), String> {
        let Some(undo) = self.rollout.undo else { return Ok(()) };
        let entries = due.iter().map(|(entry, _)| *entry);
        let resolved: Vec<_> = entries.filter(|entry| self.steps[*entry].is_pending()).collect();
        if resolved.is_empty() { Ok(()) } else { undo(&resolved) }
    }

    fn unsettle_notes(&self, entry: EntryId, fresh: &Assessment) {
        let Entry { target, resource, .. } = &self.run.entries[entry];
        let (sent, id) = (&self.run.sessions[*target].sent, &resource.location.id);
        if fresh.step.intent != Intent::Update {
            sent.forget_all(id);
        }
        if fresh.step.intent == Intent::Create && resource.sends_secrets_only_to_create {
            sent.set_half_made(id, true);
        }
        for secret in &fresh.unchecked {
            sent.unsettle(id, secret);
        }
    }

    /// Reads a batch again, so that each body carries what is live now and not what was live
    /// before the user was asked. Returns the entries that still need their approved write.
    fn refresh(&mut self, batch: &[EntryId]) -> Vec<(EntryId, Assessment)> {
        let run = self.run;
        let (mut due, mut refused) = (Vec::new(), None);
        for (&entry, mut fresh) in batch.iter().zip(run.assess_afresh(batch)) {
            if let Some(cause) = self.objection(entry, &fresh) {
                self.skip(entry, cause);
                refused = refused.or(Some(entry));
            } else if let Some(write) = &mut fresh.write {
                write.rest.follows = self.rollout.planned.follows(run, entry);
                self.progress(entry).requests =
                    Some(std::mem::take(&mut fresh.step.findings.requests));
                due.push((entry, fresh));
            } else {
                self.succeed(entry);
            }
        }
        if let Some(refused) = refused
            && run.target_of(refused).vendor.description().writes_together
        {
            for (entry, _) in std::mem::take(&mut due) {
                self.skip(entry, Cause::GoesWith(self.uri(refused)));
            }
        }
        due
    }

    fn objection(&self, entry: EntryId, fresh: &Assessment) -> Option<Cause> {
        match &fresh.step.intent {
            Intent::Keep => None,
            _ if self.run.options.is_stopped() => Some(Cause::Stopped),
            Intent::Unknown(error) => Some(Cause::Unreadable(error.clone())),
            _ if self.run.entries[entry].resource.lacks_secrets => Some(Cause::LacksSecrets),
            _ if self.is_held_delete(entry) => Some(Cause::DeleteAfterFailure),
            _ if self.run.entries[entry].resource.later.is_some() && fresh.step.is_pending() => {
                Some(Cause::Unreadable("a live value that it uses is still not known".into()))
            }
            _ => {
                let was_sent = self.applied.progress.get(&entry).is_some_and(|it| it.was_sent);
                let may_be_own = self.side_effects.may_include(&self.run.entries[entry])
                    || was_sent && is_as_created(fresh);
                unapproved(&self.steps[entry], &fresh.step, may_be_own).map(Cause::Moved)
            }
        }
    }

    /// One result for each write.
    fn send(&self, target: TargetId, writes: &[Write]) -> Vec<Result<(), Error>> {
        let plugin = self.run.target(target).vendor.description();
        let writes_together = plugin.writes_together || plugin.merges_creates && writes.len() > 1;
        match self.run.connection(target) {
            Err(error) => vec![Err(error); writes.len()],
            Ok(connection) if writes_together && !writes.is_empty() => connection.write_all(writes),
            Ok(connection) => parallel::map(writes, writes.len(), |it| connection.write(it)),
        }
    }

    /// Creates again what was deleted for a replacement that then was not made.
    fn restore_unreplaced(&mut self) {
        let is_half = |entry: EntryId| self.steps[entry].is_half_of_replacement;
        let id = |entry: EntryId| &self.run.entries[entry].resource.location.id;
        for (&create, progress) in &self.applied.progress {
            if !is_half(create) || !matches!(progress.state, State::Failed(_) | State::Skipped(_)) {
                continue;
            }
            let mut needs = self.steps[create].needs.iter().copied();
            let Some(delete) = needs.find(|need| is_half(*need) && id(*need) == id(create)) else {
                continue;
            };
            if self.schedule.turns.get(&delete) != Some(&Turn::Succeeded) {
                continue;
            }
            let target = self.run.entries[delete].target;
            let mut old = restoration(self.run, delete, &self.steps[delete]);
            let result =
                old.write.take().and_then(|write| self.send(target, &[write.with_trees()]).pop());
            let (uri, target) = (self.uri(create), self.run.target(target));
            self.applied.notes.push(if let Some(Ok(())) = result {
                Note::remark(target, format!("{uri} was not replaced, so the old one is put back"))
            } else {
                let why = result.and_then(Result::err).map(|it| format!(": {}", it.message));
                let why = Assessment::without_secrets(why.unwrap_or_default(), [&old]);
                Note::error(target, format!("{uri} is deleted, and could not be put back{why}"))
            });
        }
    }

    /// Finishes each target that was written to, and those that an earlier run left unfinished.
    fn finish(&mut self, unfinished: &[TargetId]) {
        let sent = self.applied.progress.iter().filter(|(_, progress)| progress.was_sent);
        let mut was_written = self.run.manifest.targets.map(|_| false);
        for (entry, _) in sent {
            was_written[self.run.entries[*entry].target] = true;
        }
        for id in was_written.ids().filter(|id| was_written[*id] || unfinished.contains(id)) {
            if !was_written[id]
                && let Some(halt) = self.rollout.halt()
            {
                self.applied.finished.push((id, State::Skipped(halt)));
                continue;
            }
            let target = self.run.target(id);
            match self.run.connection(id).and_then(|connection| connection.finish()) {
                Ok(notices) => {
                    let remarks = notices.into_iter().map(|it| Note::remark(target, it.message));
                    self.applied.notes.extend(remarks);
                    self.applied.finished.push((id, State::Confirmed));
                }
                Err(error) => {
                    self.rollout.note_failure(id);
                    self.applied.notes.push(Note::error(target, error.message.clone()));
                    self.applied.finished.push((id, State::Failed(error.message)));
                }
            }
        }
    }

    fn uri(&self, entry: EntryId) -> String {
        self.run.entries[entry].resource.uri.clone()
    }

    fn progress(&mut self, entry: EntryId) -> &mut Progress {
        self.applied.progress.entry(entry).or_default()
    }

    fn mark_sent(&mut self, entry: EntryId, may_differ: bool) {
        self.progress(entry).was_sent = true;
        self.side_effects.add(&self.run.entries[entry], &self.steps[entry], may_differ);
    }

    fn succeed(&mut self, entry: EntryId) {
        self.run.withdraw(entry);
        let is_own_doing = self.progress(entry).was_sent
            || self.steps[entry].intent == Intent::Create
                && self.side_effects.may_include(&self.run.entries[entry]);
        self.progress(entry).state = if is_own_doing { State::Written } else { State::Unneeded };
        self.schedule.turns.insert(entry, Turn::Succeeded);
    }

    /// Once a try is in doubt, nothing later can show that it did not, or will not, take effect.
    fn skip(&mut self, entry: EntryId, cause: Cause) {
        let state = match self.progress(entry).was_sent {
            true => State::InDoubt(cause.sentence(true)),
            false => State::Skipped(cause),
        };
        self.fail(entry, state);
    }

    fn fail(&mut self, entry: EntryId, state: State) {
        self.progress(entry).state = state;
        self.schedule.turns.insert(entry, Turn::Failed(entry));
        self.rollout.note_failure(self.run.entries[entry].target);
    }
}
