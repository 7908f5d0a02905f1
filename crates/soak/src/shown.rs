//! The plan, as the person who approves it reads it.

const HEADINGS: [(&str, &str); 3] =
    [("  + create ", "create"), ("  ~ update ", "update"), ("  - delete ", "delete")];
/// The indent of a change. What is deeper continues it, and what is shallower ends the resource.
const DETAIL: usize = 6;

/// One planned write.
pub(crate) struct Shown {
    pub action: &'static str,
    pub uri: String,
    /// The text of each change.
    pub changes: Vec<String>,
}

pub(crate) fn read(plan: &str) -> Vec<Shown> {
    let (mut writes, mut is_in_write) = (Vec::<Shown>::new(), false);
    for line in plan.lines() {
        let (text, indent) = (line.trim_start(), line.len() - line.trim_start().len());
        if indent < DETAIL {
            let heading = HEADINGS.iter().find_map(|(start, action)| {
                Some(Shown { action, uri: line.strip_prefix(start)?.into(), changes: Vec::new() })
            });
            is_in_write = heading.is_some();
            writes.extend(heading);
        } else if let Some(Shown { changes, .. }) = writes.last_mut().filter(|_| is_in_write) {
            match changes.last_mut() {
                Some(change) if indent > DETAIL => change.push_str(text),
                _ if text.starts_with(['+', '~', '-']) => changes.push(text.into()),
                _ => {}
            }
        }
    }
    writes
}

/// Whether the text of a change has each name of a path, in order.
pub(crate) fn names(change: &str, path: &[String]) -> bool {
    path.iter().try_fold(change, |rest, name| Some(rest.split_once(name.as_str())?.1)).is_some()
}
