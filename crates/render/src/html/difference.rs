//! Changes, with the live value on the left and the wanted one on the right.

use maud::{Markup, html};
use similar::ChangeTag;
use trueup_host::Change;

use super::path;
use crate::page::printable;
use crate::value::{Line, inline, label, lines};

pub(super) fn changes(changes: &[Change]) -> Markup {
    html! {
        table {
            thead { tr { th { "Change" } th { "Live" } th { "Wanted" } } }
            @for change in changes {
                tr {
                    th { (path(&label(change))) }
                    @if let Some(lines) = lines(change) {
                        td.lines colspan="2" { table { (rows(&lines)) } }
                    } @else {
                        @let texts = [&change.have, &change.want].map(|it| it.as_ref().map(inline));
                        (pair(texts.each_ref().map(Option::as_deref), [None; 2]))
                    }
                }
            }
        }
    }
}

/// Each run of removed lines is set beside the run of added lines that follows it.
fn rows(lines: &[Line]) -> Markup {
    let is_equal = |line: &Line| line.tag == ChangeTag::Equal;
    html! {
        @for run in lines.chunk_by(|line, next| !is_equal(line) && !is_equal(next)) {
            @if !is_equal(&run[0]) {
                @let (removed, added): (Vec<_>, Vec<_>) = run.iter().partition(|it| it.tag == ChangeTag::Delete);
                @for at in 0..removed.len().max(added.len()) {
                    @let sides = [removed.get(at), added.get(at)];
                    @let numbers = [0, 1].map(|side| sides[side]?.numbers[side]);
                    tr { (pair(sides.map(|line| Some(&*line?.text)), numbers)) }
                }
            } @else if run[0].numbers == [None; 2] {
                tr { td.gap colspan="2" { (run[0].text) } }
            } @else {
                tr { @for number in run[0].numbers { td data-line=[number] { (printable(&run[0].text)) } } }
            }
        }
    }
}

/// Two cells, in which the part that differs is marked.
fn pair(texts: [Option<&str>; 2], numbers: [Option<usize>; 2]) -> Markup {
    let (start, end) = match texts {
        [Some(have), Some(want)] => shared_ends(have, want),
        _ => (0, 0),
    };
    html! {
        @for ((text, number), class) in texts.into_iter().zip(numbers).zip(["have", "want"]) {
            @if let Some(text) = text {
                @let (before, rest) = text.split_at(start);
                @let (middle, after) = rest.split_at(rest.len() - end);
                td class=(class) data-line=[number] {
                    @if [before, after].concat().contains(char::is_alphanumeric) && !middle.is_empty() {
                        (printable(before)) mark { (printable(middle)) } (printable(after))
                    } @else {
                        (printable(text))
                    }
                }
            } @else {
                td.absent {}
            }
        }
    }
}

/// How many bytes two texts share at their start and at their end, in whole words.
fn shared_ends(have: &str, want: &str) -> (usize, usize) {
    fn shared<'t>(pairs: impl Iterator<Item = (&'t str, &'t str)>) -> usize {
        pairs.take_while(|(have, want)| have == want).map(|(word, _)| word.len()).sum()
    }
    let start = shared(words(have).zip(words(want)));
    (start, shared(words(&have[start..]).rev().zip(words(&want[start..]).rev())))
}

/// Each word, and each character between words.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_break = |it: char| !it.is_alphanumeric();
    let pieces = text.split_inclusive(is_break).flat_map(move |piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(is_break).len());
        [word, rest]
    });
    pieces.filter(|piece| !piece.is_empty())
}
