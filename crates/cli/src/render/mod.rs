//! What people read. For a terminal, colour is always written, and dropped on output where it does not belong.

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

pub(crate) use errors::{errors, problems};
pub(crate) use html::html;
pub(crate) use junit::junit;
pub(crate) use markdown::markdown;
pub(crate) use page::printable;
pub(crate) use report::{applied, plan};

/// `1 target`, `2 targets`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One to a line. A script keeps its line breaks and tabs, which are part of it.
pub(crate) fn commands(commands: &[String]) -> String {
    let lines = commands.iter().flat_map(|command| command.split('\n'));
    lines
        .map(|line| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n")
        .collect()
}

/// A URI as a person would type it.
fn readable(uri: &str) -> String {
    uri.replace("%3A", ":")
}

pub(crate) fn heading(text: &str) -> String {
    page::paint(page::HEADING, &format!("== {text}"))
}

/// Rows in aligned columns.
pub(crate) fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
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
