//! The last line. It never says only "no changes" while anything is in doubt.

use trueup_host::{Outcome, Report, Warning};

use super::{count, grouped};

/// What it means to be unmanaged.
pub(super) const UNMANAGED: &str =
    "An unmanaged resource is in a claimed scope but not in the manifest. --prune deletes it.";

pub(super) fn of_plan(report: &Report) -> String {
    if report.is_comparison {
        return of_comparison(report);
    }
    let summary = report.summary();
    let writes = [
        (summary.create, "to create"),
        (summary.update, "to update"),
        (summary.delete, "to delete"),
        (report.unfinished.len(), "to finish"),
    ];
    let to_send: usize = report.resources.iter().map(|it| it.sends_secrets.len()).sum();
    let (doubts, unchanged) = (doubts(report), (summary.none, "unchanged"));
    let verdict = if report.has_changes() {
        format!("Plan: {}.{}", tally(writes.into_iter().chain([unchanged])), sentence(&doubts))
    } else if report.has_errors() {
        format!("The plan is incomplete: {}.", clauses(&doubts))
    } else if to_send > 0 {
        format!(
            "Nothing differs, but {} will be sent.{}",
            count(to_send, "secret"),
            sentence(&doubts)
        )
    } else if !doubts.is_empty() {
        format!("Nothing to write, but {}.", clauses(&doubts))
    } else {
        format!("No changes: {} in sync.", count(summary.none, "resource"))
    };
    verdict + &learned(report)
}

fn of_comparison(report: &Report) -> String {
    let (summary, doubts) = (report.summary(), sentence(&doubts(report)));
    let counts = [
        (summary.update, "changed"),
        (summary.delete, "only on the left"),
        (summary.create, "only on the right"),
        (summary.none, "the same"),
    ];
    if report.has_changes() {
        format!("They differ: {}.{doubts}", tally(counts.into_iter()))
    } else if report.has_errors() {
        format!("The comparison is incomplete.{doubts}")
    } else {
        format!("The same: {}.{doubts}", count(summary.none, "resource"))
    }
}

pub(super) fn of_apply(report: &Report) -> String {
    let summary = report.summary();
    let not_stuck = with_outcome(report, Outcome::NotStuck);
    let mut doubts = doubts(report);
    doubts.splice(
        0..0,
        (not_stuck > 0).then(|| format!("{} did not stick", count(not_stuck, "write"))),
    );
    let finished = report.unfinished.iter().filter(|it| it.outcome == Some(Outcome::Applied));
    let writes = [
        (summary.create, "created"),
        (summary.update, "updated"),
        (summary.delete, "deleted"),
        (finished.count(), "finished"),
    ];
    let verdict = if report.has_changes() {
        format!(
            "Applied: {}.{}",
            tally(writes.into_iter().chain([(summary.none, "unchanged")])),
            sentence(&doubts)
        )
    } else if with_outcome(report, Outcome::Unknown) > 0 {
        format!("Not confirmed: {}.", clauses(&doubts))
    } else {
        format!("Not applied: {}.", clauses(&doubts))
    };
    verdict + &learned(report)
}

fn with_outcome(report: &Report, outcome: Outcome) -> usize {
    report.resources.iter().filter(|it| it.outcome == Some(outcome)).count()
}

fn learned(report: &Report) -> String {
    match report.resources.iter().map(|resource| resource.learned.len()).sum() {
        0_usize => String::new(),
        1 => " A learned rule accepted 1 difference.".into(),
        number => format!(" Learned rules accepted {number} differences."),
    }
}

fn doubts(report: &Report) -> Vec<String> {
    let summary = report.summary();
    let not_updatable = report.count_warnings(Warning::NOT_UPDATABLE);
    let out_of_service = report.count_warnings(Warning::OUT_OF_SERVICE);
    let own_to_unit = report.count_warnings(Warning::OWN_TO_UNIT);
    let other_warnings = summary.warnings
        - not_updatable
        - out_of_service
        - own_to_unit
        - report.count_warnings(Warning::NOT_STUCK);
    let not_compared = report.resources.iter().map(|resource| resource.not_compared.len()).sum();
    let failed_targets =
        grouped(report.notes.iter().filter(|note| note.is_error), |note| &note.target).len();
    let unmanaged = report.unmanaged.len();
    let [unknown, skipped] =
        [Outcome::Unknown, Outcome::Skipped].map(|it| with_outcome(report, it));
    let doubts = [
        (summary.error - unknown - skipped, "resource", "failed"),
        (unknown, "write", "may have taken effect"),
        (skipped, "write", if skipped == 1 { "was skipped" } else { "were skipped" }),
        (failed_targets, "target", "reported an error"),
        (not_updatable, "difference", "cannot be updated"),
        (
            out_of_service,
            "setting",
            if out_of_service == 1 {
                "keeps something out of service"
            } else {
                "keep something out of service"
            },
        ),
        (
            own_to_unit,
            "difference",
            if own_to_unit == 1 { "is one unit's own" } else { "are one unit's own" },
        ),
        (unmanaged, "resource", if unmanaged == 1 { "is unmanaged" } else { "are unmanaged" }),
        (not_compared, "value", "could not be compared"),
        (other_warnings, "warning", "to read"),
    ];
    let present = doubts.into_iter().filter(|(number, ..)| *number > 0);
    present.map(|(number, noun, rest)| format!("{} {rest}", count(number, noun))).collect()
}

fn tally<'w>(counts: impl Iterator<Item = (usize, &'w str)>) -> String {
    let present =
        counts.filter(|(number, _)| *number > 0).map(|(number, words)| format!("{number} {words}"));
    present.collect::<Vec<_>>().join(", ")
}

fn sentence(doubts: &[String]) -> String {
    if doubts.is_empty() { String::new() } else { format!(" {}.", clauses(doubts)) }
}

fn clauses(doubts: &[String]) -> String {
    match doubts {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => doubts.concat(),
    }
}
