//! A plan, or the result of an apply, target by target.

use std::collections::HashMap;

use anstyle::Style;
use trueup_host::{Action, Outcome, Report, ResourceReport, Warning};

use super::details::{DETAIL, MOST_LISTED, details, has_remarks, warning};
use super::page::{ADDED, BOLD, CHANGED, DIM, ERROR, PLAIN, Page, REMOVED, WARNING};
use super::target::{Target, targets};
use super::value::change;
use super::{count, grouped, readable, summary};

/// This many like creates, or more, are folded into the first.
const FOLDED_FROM: usize = 10;

/// A plan or a comparison, for a terminal.
pub fn plan(report: &Report) -> String {
    let mut page = by_target(report, |page, indent, target| {
        let (shown, folded): (Vec<&ResourceReport>, Vec<_>) =
            target.resources.iter().partition(|it| it.action != Action::None || has_remarks(it));
        let read = shown.iter().copied().filter(|resource| resource.action != Action::Error);
        planned_all(page, indent, &Vec::from_iter(read));
        failures(page, indent, &shown);
        unmanaged(page, indent, &target.unmanaged);
        if !folded.is_empty() && folded.len() < report.resources.len() {
            page.line(
                indent,
                &[(DIM, &format!("= {} unchanged", count(folded.len(), "resource")))],
            );
        }
    });
    page.line(0, &[(BOLD, &summary::of_plan(report))]);
    page.0
}

/// What an apply did, for a terminal.
pub fn applied(report: &Report) -> String {
    let mut page = by_target(report, |page, indent, target| {
        for resource in target.resources.iter().filter(|resource| resource.action.is_write()) {
            written(page, indent, resource);
        }
        failures(page, indent, &target.resources);
    });
    page.line(0, &[(BOLD, &summary::of_apply(report))]);
    page.0
}

/// Gives each target that has anything to show a heading, its section and its notes.
fn by_target(report: &Report, section: impl Fn(&mut Page, usize, &Target)) -> Page {
    let mut page = Page::default();
    for target in targets(report) {
        let (mut body, indent) = (Page::default(), if target.name.is_some() { 2 } else { 0 });
        section(&mut body, indent, &target);
        for task in &target.unfinished {
            let (style, word) = match task.outcome {
                None => (CHANGED.bold(), "~ finish: "),
                Some(Outcome::Applied) => (CHANGED, "~ finished: "),
                Some(_) => (ERROR, "x unfinished: "),
            };
            body.line(indent, &[(style, word), (PLAIN, &task.message)]);
        }
        for note in &target.notes {
            let (style, word) = if note.is_error { (ERROR, "x error: ") } else { (DIM, "note: ") };
            body.line(indent, &[(style, word), (PLAIN, &note.message)]);
        }
        if !body.0.is_empty() {
            target.name.iter().for_each(|name| page.line(0, &[(BOLD, name)]));
            page.0 += &body.0;
            page.gap();
        }
    }
    page
}

/// The style, and the words before and after an apply.
fn look(action: Action) -> (Style, &'static str, &'static str) {
    match action {
        Action::Create => (ADDED, "+ create ", "+ created "),
        Action::Update => (CHANGED, "~ update ", "~ updated "),
        Action::Delete => (REMOVED, "- delete ", "- deleted "),
        _ => (DIM, "= keep   ", ""),
    }
}

/// Many like creates are shown as the first, and the names of a few more.
fn planned_all(page: &mut Page, indent: usize, resources: &[&ResourceReport]) {
    let likenesses: Vec<_> = resources.iter().map(|resource| likeness(resource)).collect();
    let mut alike = HashMap::<_, Vec<&str>>::new();
    for (resource, likeness) in resources.iter().zip(&likenesses) {
        if let Some(likeness) = likeness {
            alike.entry(likeness).or_default().push(&resource.uri);
        }
    }
    alike.retain(|_, uris| uris.len() >= FOLDED_FROM);
    for (resource, likeness) in resources.iter().zip(&likenesses) {
        match likeness.as_ref().and_then(|likeness| alike.get(likeness)) {
            None => planned(page, indent, resource),
            Some(uris) if uris[0] == resource.uri => {
                planned(page, indent, resource);
                let name = |uri: &&str| readable(split_name(uri).1);
                let named: Vec<_> = uris[1..=MOST_LISTED].iter().map(name).collect();
                let more = format!("+ and {} more with the same fields: ", uris.len() - 1);
                page.line(
                    indent,
                    &[
                        (ADDED.bold(), &more),
                        (PLAIN, &named.join(", ")),
                        (DIM, ", ... (--explain shows each)"),
                    ],
                );
                page.gap();
            }
            Some(_) => {}
        }
    }
}

/// The collection and the paths that a create sets. `None` for what is always shown by itself.
fn likeness(resource: &ResourceReport) -> Option<(&str, Vec<&str>)> {
    let is_routine = resource.action == Action::Create
        && resource.warnings.is_empty()
        && resource.same.is_none()
        && resource.requests.is_none();
    let paths =
        resource.changes.iter().filter_map(|change| change.path.split_inclusive('[').next());
    is_routine.then(|| (split_name(&resource.uri).0, paths.collect()))
}

fn split_name(uri: &str) -> (&str, &str) {
    uri.split('?').next().unwrap_or(uri).rsplit_once(['/', '=']).unwrap_or(("", uri))
}

fn planned(page: &mut Page, indent: usize, resource: &ResourceReport) {
    let (style, word, _) = look(resource.action);
    page.line(indent, &[(style.bold(), word), (PLAIN, &readable(&resource.uri))]);
    details(page, indent + DETAIL, resource);
    page.gap();
}

fn unmanaged(page: &mut Page, indent: usize, uris: &[&str]) {
    for uri in uris {
        page.line(indent, &[(WARNING.bold(), "? unmanaged "), (PLAIN, uri)]);
    }
    if !uris.is_empty() {
        page.line(indent + DETAIL, &[(DIM, summary::UNMANAGED)]);
    }
}

fn written(page: &mut Page, indent: usize, resource: &ResourceReport) {
    let (style, _, word) = look(resource.action);
    if resource.outcome != Some(Outcome::NotStuck) {
        return page.line(indent, &[(style, word), (PLAIN, &readable(&resource.uri))]);
    }
    page.line(indent, &[(WARNING.bold(), "! did not stick "), (PLAIN, &readable(&resource.uri))]);
    let of_the_whole =
        resource.warnings.iter().filter(|it| it.code == Warning::NOT_STUCK && it.path == "/");
    of_the_whole.for_each(|it| warning(page, indent + DETAIL, it));
    resource.not_stuck.iter().for_each(|it| change(page, indent + DETAIL, it));
}

/// A dead target fails all of its resources alike, so each error is shown once.
fn failures(page: &mut Page, indent: usize, resources: &[&ResourceReport]) {
    let failed = resources.iter().copied().filter(|resource| resource.action == Action::Error);
    for (error, resources) in
        grouped(failed, |resource| resource.error.as_deref().unwrap_or_default())
    {
        for resource in resources.iter().take(MOST_LISTED) {
            let word = match resource.outcome {
                Some(Outcome::Skipped) => "x skipped ",
                Some(Outcome::Unknown) => "x unknown ",
                Some(_) => "x failed  ",
                None => "x error  ",
            };
            page.line(indent, &[(ERROR, word), (PLAIN, &readable(&resource.uri))]);
        }
        if resources.len() > MOST_LISTED {
            page.line(indent, &[(ERROR, &format!("x and {} more", resources.len() - MOST_LISTED))]);
        }
        page.line(indent + DETAIL, &[(REMOVED, error)]);
    }
}
