//! The plan, as the person who approves it reads it.

use crate::world::PEER;

const HEADINGS: [(&str, &str); 3] =
    [("  + create ", "create"), ("  ~ update ", "update"), ("  - delete ", "delete")];
/// The indent of a change. What is deeper continues it, and what is shallower ends the resource.
const DETAIL: usize = 6;

/// One planned write.
#[derive(Default)]
pub(crate) struct Shown {
    pub target: String,
    pub action: &'static str,
    pub uri: String,
    /// The text of each change.
    pub changes: Vec<String>,
    /// Its other lines.
    pub remarks: String,
    /// Whether its target's plan has an error.
    pub is_beside_error: bool,
}

/// The writes to the simulator that is being watched.
pub(crate) fn read(plan: &str) -> Vec<Shown> {
    let (mut writes, mut is_in_write) = (Vec::<Shown>::new(), false);
    let (mut target, mut with_errors) = ("", Vec::new());
    for line in plan.lines() {
        let (text, indent) = (line.trim_start(), line.len() - line.trim_start().len());
        if indent < DETAIL {
            if indent == 0 && !text.is_empty() {
                target = text;
            } else if text.starts_with("x error") {
                with_errors.push(target);
            }
            let heading = HEADINGS.iter().find_map(|(start, action)| {
                let uri = line.strip_prefix(start)?.into();
                Some(Shown { target: target.into(), action, uri, ..Shown::default() })
            });
            is_in_write = heading.is_some();
            writes.extend(heading);
        } else if is_in_write && let Some(Shown { changes, remarks, .. }) = writes.last_mut() {
            match changes.last_mut() {
                Some(change) if indent > DETAIL => change.push_str(text),
                _ if text.starts_with(['+', '~', '-']) => changes.push(text.into()),
                _ => remarks.push_str(text),
            }
        }
    }
    writes.retain(|shown| shown.target != PEER);
    for shown in &mut writes {
        shown.is_beside_error = with_errors.contains(&&*shown.target);
    }
    writes
}

/// Whether the text of a change has each name of a path, in order.
pub(crate) fn names(change: &str, path: &[String]) -> bool {
    path.iter().try_fold(change, |rest, name| Some(rest.split_once(name.as_str())?.1)).is_some()
}
