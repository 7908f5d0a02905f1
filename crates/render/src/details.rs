//! The lines of text under a resource, which the terminal, Markdown and JUnit share.

use std::collections::HashMap;

use trueup_host::{Equivalent, ResourceReport, Warning};

use super::grouped;
use super::page::{BOLD, DIM, PLAIN, Page, WARNING};
use super::value::{change, inline};

/// The indent of a resource's details.
pub(super) const DETAIL: usize = 4;
/// Resources that share one error, and values that share one reason, are listed up to this many.
pub(super) const MOST_LISTED: usize = 5;

pub(super) fn details(page: &mut Page, indent: usize, resource: &ResourceReport) {
    resource.changes.iter().for_each(|it| change(page, indent, it));
    remarks(page, indent, resource);
}

/// Whether there is anything to say besides the changes.
pub(super) fn has_remarks(resource: &ResourceReport) -> bool {
    !resource.warnings.is_empty()
        || !resource.not_compared.is_empty()
        || !resource.learned.is_empty()
        || !resource.remarks.is_empty()
        || explained(resource).next().is_some()
}

/// Everything but the changes.
pub(super) fn remarks(page: &mut Page, indent: usize, resource: &ResourceReport) {
    resource.warnings.iter().for_each(|it| warning(page, indent, it));
    for remark in &resource.remarks {
        page.line(indent, &[(DIM, "# "), (DIM, remark)]);
    }
    not_compared(page, indent, resource);
    for paths in resource.sends_secrets.chunks(MOST_LISTED) {
        let why = "> will be sent, as no note shows that it has been: ";
        page.line(indent, &[(DIM, why), (PLAIN, &paths.join(", "))]);
    }
    for learned in &resource.learned {
        equivalent(page, indent, learned, "learned rule");
    }
    explained(resource).for_each(|same| equivalent(page, indent, same, &same.rule));
    for request in resource.requests.iter().flatten() {
        page.line(
            indent,
            &[(DIM, "> "), (BOLD, &request.method), (PLAIN, " "), (PLAIN, &request.uri)],
        );
        if !request.body.is_null() {
            format!("{:#}", request.body)
                .lines()
                .for_each(|line| page.line(indent + 2, &[(DIM, line)]));
        }
    }
}

/// The values that mean the same, apart from those that are listed as learned.
pub(super) fn explained(resource: &ResourceReport) -> impl Iterator<Item = &Equivalent> {
    let by_path: HashMap<_, _> = grouped(&resource.learned, |it| &*it.path).into_iter().collect();
    let is_learned =
        move |same: &Equivalent| by_path.get(&*same.path).is_some_and(|it| it.contains(&same));
    resource.same.iter().flatten().filter(move |same| !is_learned(same))
}

fn equivalent(page: &mut Page, indent: usize, same: &Equivalent, rule: &str) {
    let spelling = |value: &Option<_>| value.as_ref().map_or("(none)".into(), inline);
    let values = match (&same.have, &same.want) {
        (None, None) => String::new(),
        (have, want) => format!(": {} = {}", spelling(have), spelling(want)),
    };
    page.line(indent, &[(DIM, "= "), (PLAIN, &same.path), (PLAIN, &values)]);
    page.line(indent + DETAIL, &[(DIM, format!("{rule}: {}", same.reason).trim_end_matches(": "))]);
}

pub(super) fn warning(page: &mut Page, indent: usize, warning: &Warning) {
    let path = if warning.path == "/" { String::new() } else { format!("{}: ", warning.path) };
    page.line(indent, &[(WARNING.bold(), "! "), (PLAIN, &path), (WARNING, &warning.message)]);
}

fn not_compared(page: &mut Page, indent: usize, resource: &ResourceReport) {
    for ((reason, why), skipped) in
        grouped(&resource.not_compared, |it| (&*it.reason, it.why.as_deref()))
    {
        for line in skipped.chunks(MOST_LISTED) {
            let paths: Vec<_> = line.iter().map(|skipped| &*skipped.path).collect();
            page.line(
                indent,
                &[(DIM, &format!("? not compared ({reason}): ")), (PLAIN, &paths.join(", "))],
            );
        }
        for why in why.iter() {
            page.line(indent + DETAIL, &[(DIM, why)]);
        }
    }
}
