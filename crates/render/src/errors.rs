//! Errors, for standard error. Source lines are never quoted: they may hold a secret.

use trueup_host::{Problem, Report};

use super::page::{BOLD, ERROR, HEADING, PLAIN, Page};
use super::{count, grouped};

/// Each mistake with its place and its fix.
pub fn problems(problems: &[Problem]) -> String {
    let mut page = Page::default();
    for problem in problems {
        let place =
            Some(problem.place()).filter(|place| !place.is_empty()).map(|place| place + ": ");
        page.line(
            0,
            &[(ERROR, "error: "), (BOLD, &place.unwrap_or_default()), (PLAIN, &problem.message)],
        );
        problem.help.iter().for_each(|help| page.line(1, &[(HEADING, "help: "), (PLAIN, help)]));
    }
    if problems.len() > 1 {
        page.gap();
        page.line(0, &[(BOLD, &format!("Found {}.", count(problems.len(), "mistake")))]);
    }
    page.0
}

/// One line for each distinct error on each target.
pub fn errors(report: &Report) -> String {
    let mut page = Page::default();
    let failed = report.resources.iter().filter(|resource| resource.error.is_some());
    for ((target, error), resources) in
        grouped(failed, |it| (it.target.as_deref(), it.error.as_deref()))
    {
        let target = target.map(|target| format!("{target} ")).unwrap_or_default();
        let others =
            Some(resources.len() - 1).filter(|it| *it > 0).map(|it| format!(" and {it} more"));
        let subject = format!("{target}{}{}: ", resources[0].uri, others.unwrap_or_default());
        page.line(0, &[(ERROR, "error: "), (BOLD, &subject), (PLAIN, error.unwrap_or_default())]);
    }
    for note in report.notes.iter().filter(|note| note.is_error) {
        page.line(
            0,
            &[(ERROR, "error: "), (BOLD, &format!("{}: ", note.target)), (PLAIN, &note.message)],
        );
    }
    page.0
}
