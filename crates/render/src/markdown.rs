//! A plan as a comment on a pull request. Text from a manifest or a target is always set as code,
//! where it can be neither markup nor a mention.

use trueup_doc::sorting::Sorting;
use trueup_host::{Action, Report, ResourceReport};

use super::details::{MOST_LISTED, has_remarks, remarks};
use super::page::{PLAIN, Page, printable};
use super::target::{COLUMNS, Counts, Target, Urgency, targets, totals, word};
use super::value::{inline, label, lines, look, sides};
use super::{count, grouped, summary};

/// GitHub takes 65,536 characters. The rest is for the closing words, and for a job's own.
const MOST_BYTES: usize = 60_000;
const MOST_TABLE_BYTES: usize = MOST_BYTES / 4;

/// A paragraph under a target, and the block of details that may follow it.
struct Entry {
    target: usize,
    urgency: Urgency,
    /// How many resources or notes it stands for.
    size: usize,
    head: String,
    details: String,
    shown: Shown,
}

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Not,
    Head,
    Whole,
}

/// Markdown, as for a pull request.
pub fn markdown(report: &Report) -> String {
    let targets = targets(report);
    let mut text = format!("## trueup plan\n\n**{}**\n", summary::of_plan(report));
    text += &table(&targets);
    let headings: Vec<_> =
        targets.iter().map(|it| format!("\n### {}\n", code(it.title()))).collect();
    let mut entries: Vec<_> = targets.iter().enumerate().flat_map(entries).collect();
    fit(&mut entries, &headings, MOST_BYTES.saturating_sub(text.len()));
    text += &cuts(&entries);
    if !report.unmanaged.is_empty() {
        text += &format!("\n{}\n", summary::UNMANAGED);
    }
    let shown = entries.iter().filter(|entry| entry.shown != Shown::Not);
    for (target, entries) in grouped(shown, |entry| entry.target) {
        text += &headings[target];
        for entry in entries {
            text += &entry.head;
            text += if entry.shown == Shown::Whole { &entry.details } else { "" };
        }
    }
    text
}

fn table(targets: &[Target]) -> String {
    if targets.is_empty() {
        return String::new();
    }
    let row = |name: &str, counts: Counts| {
        let cells = counts.map(|it| if it == 0 { String::new() } else { it.to_string() });
        format!("| {name} | {} |\n", cells.join(" | "))
    };
    let mut table =
        format!("\n| Target | {} |\n|---|{}\n", COLUMNS.join(" | "), "--:|".repeat(COLUMNS.len()));
    for (at, target) in targets.iter().enumerate() {
        let line = row(&cell(target.title()), target.counts());
        if table.len() + line.len() > MOST_TABLE_BYTES {
            table += &row(&count(targets.len() - at, "more target"), totals(&targets[at..]));
            break;
        }
        table += &line;
    }
    if targets.len() > 1 {
        table += &row("**Total**", totals(targets));
    }
    table
}

/// A target's entries, the most urgent first.
fn entries((at, target): (usize, &Target)) -> Vec<Entry> {
    let entry = |urgency, size, word: &str, subject: String, details: String| Entry {
        target: at,
        urgency,
        size,
        head: format!("\n**{word}** {subject}\n"),
        details: fenced(&details),
        shown: Shown::Not,
    };
    let mut entries = Vec::new();
    for note in &target.notes {
        let (urgency, word) =
            if note.is_error { (Urgency::Error, "error") } else { (Urgency::Routine, "note") };
        entries.push(entry(urgency, 1, word, code(&note.message), String::new()));
    }
    let (failed, read): (Vec<&ResourceReport>, Vec<_>) =
        target.resources.iter().partition(|it| it.action == Action::Error);
    for (error, resources) in grouped(failed, |it| it.error.as_deref().unwrap_or_default()) {
        let uris: Vec<_> =
            resources.iter().take(MOST_LISTED).map(|it| code(&super::readable(&it.uri))).collect();
        let more = Some(resources.len() - uris.len()).filter(|it| *it > 0);
        let subject =
            uris.join(", ") + &more.map(|it| format!(" and {it} more")).unwrap_or_default();
        let error = format!("! {}\n", printable(error));
        entries.push(entry(Urgency::Error, resources.len(), "error", subject, error));
    }
    for it in read.into_iter().filter(|it| it.action.is_write() || has_remarks(it)) {
        entries.push(entry(
            Urgency::of(it),
            1,
            word(it.action),
            code(&super::readable(&it.uri)),
            diff(it),
        ));
    }
    for task in &target.unfinished {
        entries.push(entry(Urgency::Update, 1, "finish", code(&task.message), String::new()));
    }
    for uri in &target.unmanaged {
        entries.push(entry(Urgency::Unmanaged, 1, "unmanaged", code(uri), String::new()));
    }
    entries.order_by_key(|entry| entry.urgency);
    entries
}

/// Signs go in the first column, where a `diff` block colours them.
fn diff(resource: &ResourceReport) -> String {
    let mut page = Page::default();
    for change in &resource.changes {
        let mut signed = |sign, text: &str| page.line(0, &[(PLAIN, sign), (PLAIN, text)]);
        if let Some(lines) = lines(change) {
            signed("@@ ", &format!("{} @@", label(change)));
            for line in lines.iter() {
                signed(look(line.tag).1, &line.text);
            }
        } else {
            for (tag, value) in sides(change) {
                signed(look(tag).1, &format!("{}: {}", label(change), inline(value)));
            }
        }
    }
    remarks(&mut page, 0, resource);
    page.plain()
}

/// Spends `room` on errors, then on writes, then on the rest. Within each, names go before details.
fn fit(entries: &mut [Entry], headings: &[String], mut room: usize) {
    let mut spend = |bytes| room.checked_sub(bytes).map(|left| room = left).is_some();
    let mut unpaid: Vec<_> = headings.iter().map(String::len).collect();
    let mut queue: Vec<_> = entries.iter_mut().collect();
    queue.order_by_key(|entry| entry.urgency);
    let tier = |entry: &Entry| [Urgency::Delete, Urgency::Doubt].map(|first| entry.urgency < first);
    for queue in queue.chunk_by_mut(|entry, next| tier(entry) == tier(next)) {
        for entry in queue.iter_mut() {
            if spend(unpaid[entry.target] + entry.head.len()) {
                entry.shown = Shown::Head;
                unpaid[entry.target] = 0;
            }
        }
        for entry in queue.iter_mut().filter(|entry| entry.shown == Shown::Head) {
            if spend(entry.details.len()) {
                entry.shown = Shown::Whole;
            }
        }
    }
}

fn cuts(entries: &[Entry]) -> String {
    let cuts = [(Shown::Not, "left out"), (Shown::Head, "listed without details")];
    let clauses = cuts.into_iter().filter_map(|(shown, words)| {
        let cut = entries.iter().filter(|entry| entry.shown == shown);
        let number: usize = cut.map(|entry| entry.size).sum();
        (number > 0).then(|| format!("{} {words}", count(number, "item")))
    });
    let clauses = clauses.collect::<Vec<_>>().join(", and ");
    if clauses.is_empty() {
        return clauses;
    }
    format!(
        "\n> **Cut to fit a comment:** {clauses}. The counts above are complete, \
         and `trueup plan --format html` shows everything.\n"
    )
}

/// More backticks than any run of them in `text`.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

fn fenced(lines: &str) -> String {
    let fence = backticks(lines, 3);
    if lines.is_empty() { String::new() } else { format!("{fence}diff\n{lines}{fence}\n") }
}

fn code(text: &str) -> String {
    let (text, edges) = (printable(text), ['`', ' ']);
    let needs_space = text.is_empty() || text.starts_with(edges) || text.ends_with(edges);
    let (ticks, space) = (backticks(&text, 1), if needs_space { " " } else { "" });
    format!("{ticks}{space}{text}{space}{ticks}")
}

/// In a table, a pipe ends the cell even within code. Parsers disagree on whether a backslash can
/// escape the backslash that escapes it, so a pipe is given by its number, as controls are.
fn cell(text: &str) -> String {
    code(&text.replace("\\|", "\\\\u{7c}").replace('|', "\\|"))
}
