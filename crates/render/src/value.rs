//! One changed value: on a line if it fits, as a block if not, and as a line diff if it is text.

use anstyle::Style;
use serde_json::Value;
use similar::{ChangeTag, TextDiff};
use trueup_host::{Change, HIDDEN, PENDING};

use super::page::{ADDED, CHANGED, DIM, PLAIN, Page, REMOVED};

/// A list or an object that is longer than this gets a line for each part.
const LONGEST_INLINE: usize = 72;
const CONTEXT_LINES: usize = 3;

/// One line of a change that takes several.
pub(super) struct Line {
    pub tag: ChangeTag,
    pub text: String,
    /// In a line diff, its place in the live and in the wanted text. A remark has neither.
    pub numbers: [Option<usize>; 2],
}

impl Line {
    fn unnumbered(tag: ChangeTag, text: String) -> Self {
        Self { tag, text, numbers: [None; 2] }
    }
}

pub(super) fn change(page: &mut Page, indent: usize, change: &Change) {
    let (style, sign) = match (&change.have, &change.want) {
        (None, _) => look(ChangeTag::Insert),
        (_, None) => look(ChangeTag::Delete),
        _ => (CHANGED, "~ "),
    };
    // An element that goes is known by its key, so its settings would only be in the way.
    let has_key = change
        .path
        .strip_suffix(']')
        .and_then(|it| it.rsplit_once('['))
        .is_some_and(|(_, key)| key.parse::<usize>().is_err());
    if has_key
        && change.want.is_none()
        && change.have.as_ref().is_some_and(|it| it.is_object() && !fits_a_line(it))
    {
        return page.line(indent, &[(style, sign), (PLAIN, &change.path)]);
    }
    let label = format!("{}:", label(change));
    let head = [(style, sign), (PLAIN, &*label), (PLAIN, " ")];
    let Some(lines) = lines(change) else {
        let texts: Vec<_> =
            sides(change).map(|(tag, value)| (look(tag).0, inline(value))).collect();
        let values =
            texts.iter().flat_map(|(style, text)| [(DIM, " -> "), (*style, &**text)]).skip(1);
        return page.line(indent, &head.into_iter().chain(values).collect::<Vec<_>>());
    };
    page.line(indent, &head[..2]);
    for line in lines {
        let (style, sign) = look(line.tag);
        page.line(indent + 4, &[(style, sign), (style, &line.text)]);
    }
}

pub(super) fn look(tag: ChangeTag) -> (Style, &'static str) {
    match tag {
        ChangeTag::Delete => (REMOVED, "- "),
        ChangeTag::Insert => (ADDED, "+ "),
        ChangeTag::Equal => (DIM, "  "),
    }
}

pub(super) fn label(change: &Change) -> String {
    format!("{}{}", change.path, if change.is_reorder { " (order)" } else { "" })
}

/// The live value and then the wanted one, where they exist.
pub(super) fn sides(change: &Change) -> impl Iterator<Item = (ChangeTag, &Value)> {
    let sides = [(ChangeTag::Delete, &change.have), (ChangeTag::Insert, &change.want)];
    sides.into_iter().filter_map(|(tag, value)| Some((tag, value.as_ref()?)))
}

/// `None` if each side fits on a line.
pub(super) fn lines(change: &Change) -> Option<Vec<Line>> {
    if sides(change).all(|(_, value)| fits_a_line(value)) {
        return None;
    }
    if let (Some(Value::String(have)), Some(Value::String(want))) = (&change.have, &change.want) {
        return Some(line_diff(have, want));
    }
    let lines = |(tag, value)| block(value).into_iter().map(move |it| Line::unnumbered(tag, it));
    Some(sides(change).flat_map(lines).collect())
}

/// JSON with a space after each separator, and names bare where they can be.
pub(super) fn inline(value: &Value) -> String {
    match value {
        Value::String(text) if text == HIDDEN || text == PENDING => text.clone(),
        Value::Array(elements) => {
            format!("[{}]", elements.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) => {
            let members: Vec<_> =
                members.iter().map(|(key, it)| format!("{}: {}", name(key), inline(it))).collect();
            format!("{{{}}}", members.join(", "))
        }
        scalar => scalar.to_string(),
    }
}

fn name(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_:.".contains(it));
    if is_bare { name.into() } else { Value::from(name).to_string() }
}

fn fits_a_line(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.trim_end().contains('\n'),
        Value::Array(_) | Value::Object(_) => inline(value).len() <= LONGEST_INLINE,
        _ => true,
    }
}

/// The lines of a value, laid out as YAML would.
pub(super) fn block(value: &Value) -> Vec<String> {
    let hang = |first: String, rest: &[String]| {
        std::iter::once(first)
            .chain(rest.iter().map(|line| format!("  {line}")))
            .collect::<Vec<_>>()
    };
    match value {
        _ if fits_a_line(value) => vec![inline(value)],
        Value::Array(elements) => elements
            .iter()
            .map(block)
            .flat_map(|lines| hang(format!("- {}", lines[0]), &lines[1..]))
            .collect(),
        Value::Object(members) => (members.iter())
            .flat_map(|(key, member)| match fits_a_line(member) {
                true => vec![format!("{}: {}", name(key), inline(member))],
                false => hang(format!("{}:", name(key)), &block(member)),
            })
            .collect(),
        text => {
            text.as_str().unwrap_or_default().split_terminator('\n').map(str::to_owned).collect()
        }
    }
}

fn line_diff(have: &str, want: &str) -> Vec<Line> {
    // The last line break is looked at by itself, so that it does not mark the last line as changed.
    let [old, new] = [have, want].map(|text| text.split_terminator('\n').collect::<Vec<_>>());
    // Texts that share little take quadratic time. Past this, the difference is right but longer.
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_slices(&old, &new);
    let remark = |text| Line::unnumbered(ChangeTag::Equal, text);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        if group[0].old_range().start > 0 {
            lines.push(remark(format!("... line {}", group[0].old_range().start + 1)));
        }
        lines.extend(group.iter().flat_map(|it| diff.iter_changes(it)).map(|line| Line {
            tag: line.tag(),
            text: line.value().into(),
            numbers: [line.old_index(), line.new_index()].map(|index| Some(index? + 1)),
        }));
    }
    if lines.is_empty() {
        let what = if have == want { "a hidden credential" } else { "the final line break" };
        lines.push(remark(format!("(only {what} differs)")));
    }
    lines
}
