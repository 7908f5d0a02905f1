//! Checking that what was written is now live.

use std::collections::BTreeMap;
use std::time::Duration;

use trueup_engine::inspect::UncheckedSecret;

use super::write::Progress;
use crate::Event;
use crate::connect::Run;
use crate::manifest::{Entry, EntryId};
use crate::plan::{Assessment, Change, Depth, Intent, Lessons, State, Step, Steps};

/// The pauses before reading again what still differs. Some services lag behind their own writes.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub(super) fn read_back(run: &Run<'_>, steps: &Steps, progress: &mut BTreeMap<EntryId, Progress>) {
    // Its successor's own read, just before that was created, has shown it to be gone.
    for (entry, progress) in progress.iter_mut() {
        let is_replaced =
            steps[*entry].is_half_of_replacement && steps[*entry].intent == Intent::Delete;
        if is_replaced && matches!(progress.state, State::Written) {
            progress.state = State::Confirmed;
        }
    }
    let written = progress.iter().filter(|(_, it)| matches!(it.state, State::Written));
    let mut unconfirmed: Vec<_> = written.map(|(entry, _)| *entry).collect();
    let total = unconfirmed.len();
    let (mut waited, mut pause) = (Duration::ZERO, FIRST_PAUSE);
    while !unconfirmed.is_empty() {
        run.options.emit(Event::ReadingBack { done: total - unconfirmed.len(), total });
        let fresh = run.read_each(&unconfirmed, |entry, reading| {
            let Assessment { step, unchecked, .. } = run.assess(entry, &reading, Depth::ReadBack);
            (step, unchecked)
        });
        let time_left = |entry: EntryId| run.target_of(entry).settle_for.saturating_sub(waited);
        for (entry, (fresh, unchecked)) in std::mem::take(&mut unconfirmed).into_iter().zip(fresh) {
            // A read that failed is not tried again, since the plugin has done that already.
            if fresh.is_write() && !time_left(entry).is_zero() {
                unconfirmed.push(entry);
            } else {
                let progress = progress.entry(entry).or_default();
                if progress.was_sent {
                    note_as_sent(run, entry, &unchecked);
                }
                record(progress, &steps[entry], fresh);
            }
        }
        if let Some(time) = unconfirmed.iter().map(|entry| time_left(*entry).min(pause)).min() {
            // If the run is stopped meanwhile, the next read says so.
            run.options.pause(time);
            waited += time;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

/// Each write carries all the wanted secrets, or else they were noted already.
fn note_as_sent(run: &Run<'_>, entry: EntryId, secrets: &[UncheckedSecret]) {
    let Entry { target, resource, .. } = &run.entries[entry];
    let session = &run.sessions[*target];
    if let Err(error) =
        secrets.iter().try_for_each(|it| session.sent.record(&resource.location.id, it))
    {
        session.note(format!(
            "the secrets of {} will be sent again, since they cannot be noted as sent: {error}; \
             set XDG_STATE_HOME to a folder that can be written",
            resource.uri
        ));
    }
}

fn record(progress: &mut Progress, planned: &Step, fresh: Step) {
    let findings = fresh.findings.into_inner();
    progress.reply = findings.configs.map(|configs| configs.reply);
    progress.lessons = findings.lessons.since(&planned.findings.lessons);
    let not_at_all = |whole| State::NotStuck { values: Vec::new(), whole: Some(whole) };
    let in_part = |values| State::NotStuck { values, whole: None };
    progress.state = match fresh.intent {
        Intent::Unknown(error) => {
            State::InDoubt(format!("the write was accepted, but could not be read back: {error}"))
        }
        Intent::Create => not_at_all("the resource does not exist"),
        Intent::Delete => not_at_all("the resource still exists"),
        Intent::Update if findings.changes.is_empty() => {
            not_at_all("the resource is still unhealthy")
        }
        Intent::Update => in_part(findings.changes),
        Intent::Keep if progress.lessons.all.is_empty() => State::Confirmed,
        Intent::Keep => in_part(fixed_otherwise(&progress.lessons)),
    };
}

/// Values that cannot be updated, and that the service has just set to something else.
fn fixed_otherwise(lessons: &Lessons) -> Vec<Change> {
    let all = lessons.all.iter().cloned();
    all.map(|it| Change { path: it.path, have: it.reads_back, want: it.sent, is_reorder: false })
        .collect()
}
