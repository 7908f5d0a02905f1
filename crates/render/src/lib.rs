//! Reports as people and their tools read them. It serves the `trueup` command, and promises nothing.
//!
//! For a terminal, colour is always written, and dropped on output where it does not belong.

mod details;
mod errors;
mod html;
mod junit;
mod markdown;
mod page;
mod report;
mod summary;
mod target;
mod value;

use std::collections::HashMap;
use std::io;

pub use errors::{errors, problems};
pub use html::html;
pub use junit::junit;
pub use markdown::markdown;
pub use page::printable;
pub use report::{applied, plan};
use trueup_host::Report;

/// The report as indented JSON.
pub fn write_json(report: &Report, to: &mut dyn io::Write) -> io::Result<()> {
    trueup_host::text::write_json(report, to)
}

/// `1 target`, `2 targets`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One to a line. A script keeps its line breaks and tabs, which are part of it.
pub fn commands(commands: &[String]) -> String {
    let lines = commands.iter().flat_map(|command| command.split('\n'));
    lines
        .map(|line| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n")
        .collect()
}

/// A URI as a person would type it.
fn readable(uri: &str) -> String {
    uri.replace("%3A", ":")
}

/// A line that starts a section.
pub fn heading(text: &str) -> String {
    page::paint(page::HEADING, &format!("== {text}"))
}

/// Rows in aligned columns.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| printable(&row[column]).chars().count()).max();
    let widths: Vec<_> = (0..COLUMNS).map(|column| width(column).unwrap_or_default()).collect();
    let line = |row: &[String; COLUMNS]| {
        let cells =
            row.iter().zip(&widths).map(|(cell, width)| format!("{:width$}  ", printable(cell)));
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}

/// Groups in order of first appearance.
fn grouped<'i, T: 'i, K: Copy + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = &'i T>,
    key: impl Fn(&'i T) -> K,
) -> Vec<(K, Vec<&'i T>)> {
    let (mut groups, mut positions) = (Vec::<(K, Vec<_>)>::new(), HashMap::new());
    for item in items {
        let position = *positions.entry(key(item)).or_insert_with(|| {
            groups.push((key(item), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(item);
    }
    groups
}
