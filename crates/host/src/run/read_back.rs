//! Checking that what was written is now live.

use std::time::Duration;

use super::Run;
use super::apply::Reports;
use crate::assess::Depth;
use crate::manifest::Entry;
use crate::written::Lessons;
use crate::{Action, Change, Event, Outcome, ResourceReport, Warning};

/// The pauses before reading again what still differs. Some services lag behind their own writes.
const PAUSES_MS: [u64; 5] = [200, 400, 800, 1600, 3200];

pub(super) fn read_back(run: &Run<'_>, reports: &mut Reports) {
    let written = reports.iter().filter(|(_, report)| report.outcome == Some(Outcome::Applied));
    let mut unconfirmed: Vec<_> = written.map(|(entry, _)| *entry).collect();
    let total = unconfirmed.len();
    let mut pauses = PAUSES_MS.into_iter().map(Duration::from_millis);
    while !unconfirmed.is_empty() {
        run.options.emit(Event::ReadingBack { done: total - unconfirmed.len(), total });
        let fresh = run.read_each(&unconfirmed, |entry, reading| {
            let Entry { target, resource, .. } = &run.entries[entry];
            run.compare(*target, resource, &reading, Depth::ReadBack).report
        });
        // The plugin has already retried a read that failed.
        let may_settle = fresh.iter().any(|fresh| fresh.action.is_write());
        let tries_again = may_settle && pauses.next().is_some_and(|pause| run.options.sleep(pause));
        for (entry, fresh) in std::mem::take(&mut unconfirmed).into_iter().zip(fresh) {
            if tries_again && fresh.action.is_write() {
                unconfirmed.push(entry);
            } else {
                reports.entry(entry).and_modify(|report| record(report, fresh));
            }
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
