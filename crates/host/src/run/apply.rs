//! Making the changes of one target, or of targets that depend on each other, in order.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::atomic::Ordering;

use trueup_sdk::boundary::operation;
use trueup_sdk::{Error, ErrorKind, Notice, Write};

use super::read_back::read_back;
use super::rollout::Rollout;
use super::{Run, note, parallel, without_secrets};
use crate::assess::{Assessment, Depth};
use crate::options::STOPPED;
use crate::report::arrivals;
use crate::{Action, Event, Note, Outcome, ResourceReport};

/// Times that a write is tried when the resource keeps turning out to have moved.
const MOST_TRIES: usize = 4;
/// How far ahead in the order to look for writes that can run beside the next one.
const LOOKAHEAD: usize = 256;

/// Reports, by entry.
pub(super) type Reports = BTreeMap<usize, ResourceReport>;

struct Applier<'a> {
    rollout: &'a Rollout<'a>,
    run: &'a Run<'a>,
    reports: Reports,
    /// The entries whose turn is over. One that did not succeed names the entry that failed first.
    settled: HashMap<usize, Option<usize>>,
    /// The entries whose write was accepted, or may have taken effect although it failed.
    sent: BTreeSet<usize>,
}

/// Writes the entries of `sequence`, finishes their targets, and reads back.
pub(super) fn apply(
    rollout: &Rollout<'_>,
    sequence: &[usize],
    reports: Reports,
) -> (Reports, Vec<Note>) {
    let run = rollout.run;
    let mut applier =
        Applier { rollout, run, reports, settled: HashMap::new(), sent: BTreeSet::new() };
    let mut queue = VecDeque::from(sequence.to_vec());
    while let Some(next) = queue.pop_front() {
        if !applier.settled.contains_key(&next) && applier.is_ready_to_write(next) {
            applier.write(applier.batch(next, &queue));
        }
    }

    let Applier { mut reports, sent, .. } = applier;
    let mut notes = Vec::new();
    for index in BTreeSet::from_iter(sent.iter().map(|entry| run.entries[*entry].target)) {
        let target = &run.manifest.targets[index];
        match run.sessions[index].call::<Vec<Notice>>(operation::FINISH, &()) {
            Ok(notices) => {
                notes.extend(notices.into_iter().map(|it| note(target, it.message, false)))
            }
            Err(error) => notes.push(note(target, error.message, true)),
        }
    }
    let applied = sent.into_iter().filter(|entry| reports[entry].outcome == Some(Outcome::Applied));
    read_back(run, applied.collect(), &mut reports);
    (reports, notes)
}

impl Applier<'_> {
    /// Settles an entry that has nothing to write, or that cannot be written.
    fn is_ready_to_write(&mut self, entry: usize) -> bool {
        let blame =
            self.rollout.order.needs[entry].iter().find_map(|need| *self.settled.get(need)?);
        let action = self.reports[&entry].action;
        if !action.is_write() {
            self.settled.insert(entry, (action == Action::Error).then_some(entry).or(blame));
            return false;
        }
        let reason = match blame {
            Some(failed) => format!("it depends on {}, which failed", self.reports[&failed].uri),
            None if self.run.options.is_stopped() => STOPPED.into(),
            None if self.rollout.has_given_up() => "something failed before it".into(),
            None => return true,
        };
        self.skip(entry, &reason);
        self.settled.insert(entry, blame.or(Some(entry)));
        false
    }

    /// `first`, and the later writes on its target that can go with it.
    fn batch(&self, first: usize, later: &VecDeque<usize>) -> Vec<usize> {
        let (entries, target) = (&self.run.entries, self.run.target(first));
        let is_open = |entry: &usize| {
            !self.settled.contains_key(entry) && entries[*entry].target == entries[first].target
        };
        let queued = std::iter::once(first).chain(later.iter().copied());
        if target.vendor.description().writes_together {
            self.in_sequence(queued.filter(is_open))
        } else {
            let stage = |entry: usize| {
                (entries[entry].resource.is_absent, entries[entry].resource.location.tier)
            };
            let open = queued
                .take(LOOKAHEAD)
                .filter(is_open)
                .filter(|entry| self.reports[entry].action.is_write());
            self.side_by_side(
                open.take_while(|entry| stage(*entry) == stage(first)),
                target.writers,
            )
        }
    }

    /// The writes up to the first that waits for something else, or repeats a resource.
    fn in_sequence(&self, open: impl Iterator<Item = usize>) -> Vec<usize> {
        let (mut batch, mut passed, mut ids) = (Vec::new(), HashSet::new(), HashSet::new());
        for entry in open {
            let mut needs = self.rollout.order.needs[entry].iter();
            let is_ready = needs.all(|need| self.has_succeeded(*need) || passed.contains(need));
            let action = self.reports[&entry].action;
            if action.is_write()
                && !(is_ready && ids.insert(&self.run.entries[entry].resource.location.id))
            {
                break;
            }
            batch.extend(action.is_write().then_some(entry));
            passed.extend((is_ready && action != Action::Error).then_some(entry));
        }
        batch
    }

    /// Writes that wait for nothing, and share no resource or lock.
    fn side_by_side(&self, writes: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
        let mut held = HashSet::new();
        let is_free = |entry: &usize| {
            let location = &self.run.entries[*entry].resource.location;
            let claims = || location.lock.iter().chain([&location.id]);
            let is_ready =
                self.rollout.order.needs[*entry].iter().all(|need| self.has_succeeded(*need));
            let is_free = is_ready && !claims().any(|claim| held.contains(claim));
            held.extend(claims().filter(|_| is_free));
            is_free
        };
        writes.filter(is_free).take(most).collect()
    }

    fn has_succeeded(&self, entry: usize) -> bool {
        self.settled.get(&entry) == Some(&None)
    }

    fn write(&mut self, mut batch: Vec<usize>) {
        let (run, first) = (self.run, batch[0]);
        let (done, total) =
            (self.rollout.done.fetch_add(batch.len(), Ordering::Relaxed), self.rollout.total);
        let uri = &run.manifest.secrets.hidden(&self.reports[&first].uri);
        run.options.emit(Event::Writing { done, total, target: &run.target(first).name, uri });

        for tries in 1..=MOST_TRIES {
            let mut due = self.refresh(&batch);
            let writes: Vec<_> =
                due.iter_mut().filter_map(|(_, fresh)| fresh.write.take()).collect();
            batch.clear();
            for ((entry, _), result) in due.iter().zip(self.send(first, &writes)) {
                self.sent
                    .extend(result.as_ref().err().is_none_or(Error::is_in_doubt).then_some(*entry));
                let Err(Error { kind, message, .. }) = result else {
                    self.succeed(*entry);
                    continue;
                };
                let message = without_secrets(message, due.iter().map(|(_, fresh)| fresh));
                match kind {
                    ErrorKind::Stale if tries < MOST_TRIES => batch.push(*entry),
                    ErrorKind::Skipped => self.fail(*entry, Outcome::Skipped, message),
                    _ => self.fail(*entry, Outcome::Failed, message),
                }
            }
        }
    }

    /// Reads a batch again, so that each body carries what is live now and not what was live
    /// before the user was asked. Returns the entries that still need their approved write.
    fn refresh(&mut self, batch: &[usize]) -> Vec<(usize, Assessment)> {
        let (mut due, mut refused) = (Vec::new(), None);
        let assessments = self.run.on_each(batch, |entry| self.run.assess(entry, Depth::Steps));
        for (&entry, fresh) in batch.iter().zip(assessments) {
            let refusal = match &fresh.report.error {
                Some(error) if error == STOPPED => Some(error.clone()),
                Some(error) => Some(format!("it could not be checked again: {error}")),
                None if fresh.write.is_some() && self.run.options.is_stopped() => {
                    Some(STOPPED.into())
                }
                None => unapproved(&self.reports[&entry], &fresh.report),
            };
            if let Some(reason) = refusal {
                self.skip(entry, &reason);
                refused = refused.or(Some(entry));
            } else if fresh.write.is_some() {
                self.reports
                    .entry(entry)
                    .and_modify(|it| it.requests.clone_from(&fresh.report.requests));
                due.push((entry, fresh));
            } else {
                self.succeed(entry);
            }
        }
        if let Some(refused) =
            refused.filter(|it| self.run.target(*it).vendor.description().writes_together)
        {
            let reason = format!("it goes together with {}", self.reports[&refused].uri);
            due.drain(..).for_each(|(entry, _)| self.skip(entry, &reason));
        }
        due
    }

    /// One result for each write.
    fn send(&self, entry: usize, writes: &[Write]) -> Vec<Result<(), Error>> {
        let session = &self.run.sessions[self.run.entries[entry].target];
        if writes.is_empty() || !self.run.target(entry).vendor.description().writes_together {
            return parallel::map(writes, writes.len(), |write| {
                session.call(operation::WRITE, write)
            });
        }
        // If the call itself fails, nothing is known about how far the plugin got.
        let (mut results, cause): (Vec<_>, _) = match session.call(operation::WRITE_ALL, &writes) {
            Ok(results) => (results, "the plugin gave no result for this write".to_owned()),
            Err(error) => (Vec::new(), error.message),
        };
        results.resize(writes.len(), Err(Error::of_kind(ErrorKind::NoReply, cause)));
        results
    }

    fn succeed(&mut self, entry: usize) {
        self.reports.entry(entry).and_modify(|report| report.outcome = Some(Outcome::Applied));
        self.settled.insert(entry, None);
    }

    fn skip(&mut self, entry: usize, reason: &str) {
        let again = if self.sent.contains(&entry) { " again" } else { "" };
        self.fail(entry, Outcome::Skipped, format!("not written{again}, because {reason}"));
    }

    /// Once a try is in doubt, no later failure can show that it did not, or will not, take effect.
    fn fail(&mut self, entry: usize, outcome: Outcome, message: String) {
        let outcome = if self.sent.contains(&entry) { Outcome::Unknown } else { outcome };
        self.reports.entry(entry).and_modify(|report| report.fail_with(outcome, message));
        self.settled.insert(entry, Some(entry));
        self.rollout.note_failure();
    }
}

/// Why a fresh comparison goes beyond the plan, if it does.
fn unapproved(approved: &ResourceReport, fresh: &ResourceReport) -> Option<String> {
    let moved = match (approved.action, fresh.action) {
        (_, Action::None) | (Action::Create, Action::Create) => return None,
        (Action::Delete, _) => {
            format!("{} has been put in it", arrivals(&approved.contents, &fresh.contents).first()?)
        }

        (Action::Update, Action::Create) => "it has been deleted".into(),
        // Another write may have made it in passing, as a pool makes its members' nodes.
        (Action::Create, _) => format!(
            "{} has changed",
            fresh.changes.iter().find(|change| change.want.is_none())?.path
        ),
        _ => {
            let shown: HashMap<_, _> =
                approved.changes.iter().map(|it| ((&it.path, it.want.is_some()), it)).collect();
            let unshown = fresh
                .changes
                .iter()
                .find(|it| shown.get(&(&it.path, it.want.is_some())) != Some(it))?;
            format!("{} has changed", unshown.path)
        }
    };
    Some(format!("{moved} on the target since the plan; run it again"))
}
