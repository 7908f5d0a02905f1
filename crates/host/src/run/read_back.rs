//! Checking that what was written is now live.

use std::time::Duration;

use super::Run;
use super::apply::Reports;
use crate::assess::Depth;
use crate::manifest::Entry;
use crate::written::Lessons;
use crate::{Action, Change, Event, Outcome, ResourceReport, Warning};

/// The pauses before reading again what still differs. Some services lag behind their own writes.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub(super) fn read_back(run: &Run<'_>, mut unconfirmed: Vec<usize>, reports: &mut Reports) {
    let total = unconfirmed.len();
    let (mut waited, mut pause) = (Duration::ZERO, FIRST_PAUSE);
    while !unconfirmed.is_empty() {
        run.options.emit(Event::ReadingBack { done: total - unconfirmed.len(), total });
        let fresh = run.read_each(&unconfirmed, |entry, reading| {
            let Entry { target, resource, .. } = &run.entries[entry];
            run.compare(*target, resource, &reading, Depth::ReadBack).report
        });
        let left = |entry: usize| run.target(entry).settle_for.saturating_sub(waited);
        // The plugin has already retried a read that failed.
        let may_settle =
            |entry, fresh: &ResourceReport| fresh.action.is_write() && !left(entry).is_zero();
        for (entry, fresh) in std::mem::take(&mut unconfirmed).into_iter().zip(fresh) {
            if may_settle(entry, &fresh) {
                unconfirmed.push(entry);
            } else {
                reports.entry(entry).and_modify(|report| record(report, fresh));
            }
        }
        if let Some(time) = unconfirmed.iter().map(|entry| left(*entry).min(pause)).min() {
            // If the run is stopped meanwhile, the next read says so.
            run.options.sleep(time);
            (waited, pause) = (waited + time, LONGEST_PAUSE.min(pause * 2));
        }
    }
}

fn record(report: &mut ResourceReport, fresh: ResourceReport) {
    if let Some(error) = fresh.error {
        let message = format!("the write was accepted, but could not be read back: {error}");
        return report.fail_with(Outcome::Unknown, message);
    }
    let before = std::mem::take(&mut report.lessons);
    report.lessons = fresh.lessons.since(&before);
    report.not_stuck = match fresh.action {
        Action::Update => fresh.changes,
        Action::None => fixed_otherwise(&report.lessons),
        _ => Vec::new(),
    };
    let of_the_whole = match fresh.action {
        Action::Create => Some("the resource does not exist"),
        Action::Delete => Some("the resource still exists"),
        Action::Update if report.not_stuck.is_empty() => Some("the resource is still unhealthy"),
        _ => None,
    };
    let of_values = report.not_stuck.iter().map(|change| (&*change.path, "this did not stick"));
    for (path, what) in of_the_whole.map(|what| ("/", what)).into_iter().chain(of_values) {
        let message = format!("the write was accepted, but {what}");
        report.warnings.push(Warning {
            code: Warning::NOT_STUCK.into(),
            path: path.into(),
            message,
        });
        report.outcome = Some(Outcome::NotStuck);
    }
}

/// Values that cannot be updated, and that the service has just set to something else.
fn fixed_otherwise(lessons: &Lessons) -> Vec<Change> {
    let all = lessons.all.iter().cloned();
    all.map(|it| Change { path: it.path, have: it.reads_back, want: it.sent, is_reorder: false })
        .collect()
}
