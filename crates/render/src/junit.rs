//! A plan as JUnit XML: a suite for each target, and a case for each resource.

use maud::{Markup, PreEscaped, html};
use trueup_host::{Action, Report, ResourceReport};

use super::details::details;
use super::page::{Page, printable};
use super::summary::UNMANAGED;
use super::target::{Counts, Target, targets, totals, word};

/// JUnit XML.
pub fn junit(report: &Report) -> String {
    let targets = targets(report);
    let Tally { tests, failures, errors, skipped } = totals(&targets).into();
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="trueup plan" tests=(tests) failures=(failures) errors=(errors) skipped=(skipped) {
            "\n"
            @for target in &targets { (suite(target)) "\n" }
        }
        "\n"
    };
    document.into_string()
}

struct Tally {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

impl From<Counts> for Tally {
    fn from([create, update, delete, errors, _, skipped, unchanged]: Counts) -> Self {
        let failures = create + update + delete;
        Self { tests: failures + errors + skipped + unchanged, failures, errors, skipped }
    }
}

fn suite(target: &Target) -> Markup {
    let Tally { tests, failures, errors, skipped } = target.counts().into();
    let title = printable(target.title());
    let case = |name: &str, content: Markup| {
        html! { "  " testcase classname=(title) name=(printable(name)) { (content) } "\n" }
    };
    let (failed, notes): (Vec<_>, Vec<_>) =
        target.notes.iter().copied().partition(|note| note.is_error);
    html! {
        testsuite name=(title) tests=(tests) failures=(failures) errors=(errors) skipped=(skipped) {
            "\n"
            @for resource in &target.resources { (case(&resource.uri, result(resource))) }
            @for uri in &target.unmanaged { (case(uri, html! { skipped message=(UNMANAGED) {} })) }
            @for (number, task) in (1..).zip(&target.unfinished) {
                (case(&format!("unfinished {number}"), html! {
                    failure type=(printable(&task.code)) message=(printable(&task.message)) {}
                }))
            }
            // CI systems merge cases that have the same name.
            @for (number, note) in (1..).zip(failed) {
                (case(&format!("target error {number}"), error(&note.message)))
            }
            @if !notes.is_empty() {
                "  " system-out { @for note in notes { (printable(&note.message)) "\n" } } "\n"
            }
        }
    }
}

fn result(resource: &ResourceReport) -> Markup {
    let mut page = Page::default();
    details(&mut page, 0, resource);
    let (text, action) = (page.plain(), word(resource.action));
    html! {
        @if resource.action.is_write() {
            failure type=(action) message={ "to " (action) } { (text) }
        } @else if resource.action != Action::None {
            (error(resource.error.as_deref().unwrap_or_default()))
        }
        @if !text.is_empty() && (!resource.action.is_write() || !resource.warnings.is_empty()) {
            system-out { (text) }
        }
    }
}

fn error(message: &str) -> Markup {
    html! { error type="error" message=(printable(message)) { (printable(message)) } }
}
