//! The items of the page. The filter matches their text, and the words in `data-is`.

use maud::{Markup, html};
use serde_json::Value;
use trueup_host::{Equivalent, NotCompared, Note, ResourceReport};

use super::difference::changes;
use super::path;
use crate::details::{explained, has_remarks};
use crate::page::printable;
use crate::summary::UNMANAGED;
use crate::target::word;
use crate::value::block;
use crate::{count, grouped};

pub(super) fn resource(resource: &ResourceReport, is_open: bool) -> Markup {
    let action = word(resource.action);
    let words = [
        (true, action),
        (resource.action.is_write(), "write"),
        (!resource.warnings.is_empty(), "warning"),
        (!resource.learned.is_empty(), "learned"),
        (!resource.not_compared.is_empty(), "not-compared"),
    ];
    let words: Vec<_> = words.into_iter().filter_map(|(is, word)| is.then_some(word)).collect();
    let head = head(action, &crate::readable(&resource.uri), &tally(resource));
    let has_body = has_remarks(resource)
        || !resource.changes.is_empty()
        || resource.error.is_some()
        || resource.requests.iter().flatten().next().is_some();
    html! {
        @if has_body {
            details.resource data-is=(words.join(" ")) open[is_open] {
                summary.head { (head) }
                (body(resource))
            }
        } @else {
            div.resource data-is=(words.join(" ")) { div.head { (head) } }
        }
        "\n"
    }
}

pub(super) fn unmanaged(uri: &str) -> Markup {
    html! {
        div.resource data-is="unmanaged" title=(UNMANAGED) {
            div.head { (head("unmanaged", uri, "not in the manifest; --prune deletes it")) }
        }
        "\n"
    }
}

pub(super) fn unfinished(task: &trueup_host::Unfinished) -> Markup {
    html! {
        div.resource data-is="update" {
            div.head { b class="badge update" { "finish" } " " (printable(&task.message)) }
        }
        "\n"
    }
}

pub(super) fn note(note: &Note) -> Markup {
    let word = if note.is_error { "error" } else { "note" };
    html! { p class={ "message " (word) } data-is=(word) { (printable(&note.message)) } "\n" }
}

fn head(word: &str, uri: &str, aside: &str) -> Markup {
    html! {
        b class={ "badge " (word) } { (word) } " " code { (path(uri)) } " "
        @if !aside.is_empty() { small { (aside) } }
    }
}

fn tally(resource: &ResourceReport) -> String {
    let nouns = [(resource.changes.len(), "change"), (resource.warnings.len(), "warning")];
    let others = [
        (resource.learned.len(), "learned"),
        (explained(resource).count(), "equal"),
        (resource.not_compared.len(), "not compared"),
    ];
    let nouns = nouns.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| count(number, noun));
    let others =
        others.into_iter().filter(|it| it.0 > 0).map(|(number, it)| format!("{number} {it}"));
    nouns.chain(others).collect::<Vec<_>>().join(", ")
}

fn body(resource: &ResourceReport) -> Markup {
    html! {
        @if let Some(error) = &resource.error { p.message.error { (printable(error)) } }
        @for warning in &resource.warnings {
            p.message.warning {
                @if warning.path != "/" { code { (printable(&warning.path)) } ": " }
                (printable(&warning.message))
            }
        }
        @for remark in &resource.remarks { p.message.note { (printable(remark)) } }
        @if !resource.changes.is_empty() { (changes(&resource.changes)) }
        (equivalents("Accepted by a learned rule", &resource.learned.iter().collect::<Vec<_>>()))
        (equivalents("Treated as equal", &explained(resource).collect::<Vec<_>>()))
        (not_compared(&resource.not_compared))
        @for request in resource.requests.iter().flatten() {
            pre {
                b { (printable(&request.method)) } " " (printable(&request.uri))
                @if !request.body.is_null() {
                    @for line in format!("{:#}", request.body).lines() { "\n" (printable(line)) }
                }
            }
        }
    }
}

fn equivalents(title: &str, equivalents: &[&Equivalent]) -> Markup {
    html! {
        @if !equivalents.is_empty() {
            table.reasons {
                thead { tr { th { (title) } th { "Live" } th { "Wanted" } } }
                @for ((rule, reason), values) in grouped(equivalents.iter().copied(), |it| (&it.rule, &it.reason)) {
                    @for same in values {
                        tr {
                            th { (path(&same.path)) }
                            @if same.have.is_some() || same.want.is_some() {
                                (spelling(same.have.as_ref())) (spelling(same.want.as_ref()))
                            } @else {
                                td colspan="2" {}
                            }
                        }
                    }
                    (why(rule, reason))
                }
            }
        }
    }
}

fn spelling(value: Option<&Value>) -> Markup {
    html! {
        @if let Some(value) = value {
            td { @for line in block(value) { (printable(&line)) "\n" } }
        } @else {
            td.absent { "none" }
        }
    }
}

fn not_compared(skipped: &[NotCompared]) -> Markup {
    html! {
        @if !skipped.is_empty() {
            table.reasons {
                thead { tr { th colspan="3" { "Not compared" } } }
                @for ((reason, text), values) in grouped(skipped, |it| (&it.reason, it.why.as_deref())) {
                    @for value in values { tr { th colspan="3" { (path(&value.path)) } } }
                    (why(reason, text.unwrap_or_default()))
                }
            }
        }
    }
}

fn why(rule: &str, reason: &str) -> Markup {
    html! { tr.why { td colspan="3" { b { (printable(rule)) } " " (printable(reason)) } } }
}
