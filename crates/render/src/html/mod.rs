//! A plan as one self-contained page. It is complete without its script, which adds the filter.

mod difference;
mod resource;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use trueup_doc::sorting::Sorting;
use trueup_host::{Report, ResourceReport};

use super::details::MOST_LISTED;
use super::page::printable;
use super::target::{COLUMNS, Counts, Target, Urgency, targets, totals};
use super::{count, grouped, summary};
use resource::{note, resource, unfinished, unmanaged};

/// The browser itself then refuses any request.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// One page that needs no other file.
pub fn html(report: &Report) -> String {
    let (targets, verdict) = (targets(report), summary::of_plan(report));
    let (headline, doubts) =
        verdict.split_at(verdict.find(". ").map_or(verdict.len(), |at| at + 1));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "trueup: " (verdict) }
                style { "\n" (PreEscaped(include_str!("page.css"))) }
            }
            "\n"
            body {
                header {
                    p.brand {
                        b { "trueup plan" } " for " (count(report.resources.len(), "resource"))
                        " on " (count(targets.len(), "target"))
                    }
                    h1 { (headline) }
                    @if !doubts.is_empty() { p.doubts { (doubts) } }
                    @if !targets.is_empty() { (fleet(&targets)) }
                }
                "\n" (filter(&targets)) "\n"
                main {
                    @for (at, target) in targets.iter().enumerate() { (section(at, target)) "\n" }
                    p #nothing hidden { "Nothing matches the filter." }
                }
                footer {
                    "Live is what the target held when the plan was made, and wanted is what the "
                    "manifest asks for. Secrets are hidden."
                }
                script { "\n" (PreEscaped(include_str!("filter.js"))) }
            }
        }
        "\n"
    };
    page.into_string()
}

fn fleet(targets: &[Target]) -> Markup {
    let cells = |counts: Counts| {
        html! {
            @for (column, number) in COLUMNS.iter().zip(counts) {
                td { @if number == 0 { span.zero { "0" } } @else { b class=(column.to_lowercase()) { (number) } } }
            }
        }
    };
    html! {
        div.fleet {
            table {
                thead { tr { th { "Target" } @for column in COLUMNS { th { (column) } } } }
                tbody {
                    @for (at, target) in targets.iter().enumerate() {
                        tr {
                            th scope="row" { a href={ "#target-" (at) } { (printable(target.title())) } }
                            (cells(target.counts()))
                        }
                    }
                    @if targets.len() > 1 {
                        tr.total { th scope="row" { "Total" } (cells(totals(targets))) }
                    }
                }
            }
        }
    }
}

fn filter(targets: &[Target]) -> Markup {
    html! {
        form #filter hidden role="search" {
            input type="search" name="text" aria-label="Text" placeholder="Filter by URI, field or value";
            select name="action" aria-label="Action" {
                option value="" { "All actions" }
                option value="write" { "Any write" }
                @for column in COLUMNS { option value=(column.to_lowercase()) { (column) } }
                option value="learned" { "Learned rule" }
                option value="not-compared" { "Not compared" }
            }
            select name="target" aria-label="Target" {
                option value="" { "All targets" }
                @for name in targets.iter().map(|target| printable(target.title())) {
                    option value=(name) { (name) }
                }
            }
            button #expand type="button" { "Expand all" }
            output #shown {}
        }
    }
}

fn section(at: usize, target: &Target) -> Markup {
    let title = printable(target.title());
    let mut resources = target.resources.clone();
    resources.order_by_key(|it| Urgency::of(it));
    let before = |urgency| resources.partition_point(|it| Urgency::of(it) < urgency);
    let (notable, routine) = resources.split_at(before(Urgency::Routine));
    let (failed, notable) = notable.split_at(before(Urgency::Delete));
    html! {
        section id={ "target-" (at) } data-target=(title) {
            h2 { (title) } "\n"
            @for it in &target.notes { (note(it)) }
            @for (error, resources) in grouped(failed.iter().copied(), |it| it.error.as_deref()) {
                @if resources.len() > MOST_LISTED {
                    (fold("error", &format!("failed: {}", error.unwrap_or_default()), &resources))
                } @else {
                    @for it in resources { (resource(it, true)) }
                }
            }
            @for it in notable { (resource(it, true)) }
            @for task in &target.unfinished { (unfinished(task)) }
            @for uri in &target.unmanaged { (unmanaged(uri)) }
            @if !routine.is_empty() { (fold("unchanged", "unchanged", routine)) }
        }
    }
}

/// A URI or a path, which may wrap at each slash.
fn path(text: &str) -> Markup {
    html! {
        @for (at, part) in printable(text).split_inclusive('/').enumerate() {
            @if at > 1 { wbr; }
            (part)
        }
    }
}

/// Resources that would bury the rest: those in sync, and those of a dead target.
fn fold(class: &str, words: &str, resources: &[&ResourceReport]) -> Markup {
    html! {
        details class={ "fold " (class) } {
            summary { (count(resources.len(), "resource")) " " (printable(words)) } "\n"
            @for it in resources { (resource(it, false)) }
        }
    }
}
