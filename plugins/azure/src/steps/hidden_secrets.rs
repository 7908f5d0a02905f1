//! Secrets that a read hides, and that a write built from that read would therefore erase.

use std::collections::HashMap;

use trueup_doc::document::Edits;
use trueup_doc::members::Finder;
use trueup_doc::{Doc, Node, Shape};

use super::text_of;
use crate::id::is;

/// Lists whose entries are read with a name and without their secret value.
const SECRET_LISTS: [&str; 2] = ["secrets", "environmentVariables"];

/// Takes any mask out of `body`, and returns the paths of the hidden secrets that it would
/// overwrite without a value. `is_merged` says that a field which `body` omits is kept.
pub(crate) fn withhold(have: Node<'_>, body: &mut Doc, is_merged: bool) -> Vec<String> {
    let mut search = Search::default();
    if are_both(Shape::Object, have, body.root()) {
        search.object(have, body.root(), "", is_merged);
    }
    search.masks.apply(body);
    search.at_risk
}

#[derive(Default)]
struct Search {
    at_risk: Vec<String>,
    masks: Edits,
}

impl Search {
    fn object(&mut self, have: Node<'_>, body: Node<'_>, holder: &str, is_merged: bool) {
        let mut sent = Finder::new(Some(body));
        for (name, live) in have.members().filter(|(name, _)| *name != "tags") {
            let path = || format!("{holder}/{name}");
            match sent.exact(name) {
                Some(sent) if are_both(Shape::Object, live, sent) => {
                    self.object(live, sent, &path(), is_merged);
                }
                Some(sent) if are_both(Shape::List, live, sent) => {
                    let holds_secrets = SECRET_LISTS.iter().any(|list| is(list, name));
                    self.list(live, sent, &path(), holds_secrets);
                }
                None if !is_merged && (is_mask(live.text()) || holds_mask(live.text())) => {
                    self.at_risk.push(path());
                }
                // The rules drop a whole mask, but cannot drop a part of a value.
                Some(sent) if holds_mask(live.text()) && sent.is_identical(live) => {
                    self.masks.remove(sent);
                    self.at_risk.push(path());
                }
                _ => {}
            }
        }
    }

    /// Only the entries that stay matter, and they are replaced whole even by a merge.
    fn list(&mut self, have: Node<'_>, body: Node<'_>, list: &str, holds_secrets: bool) {
        let mut by_name = HashMap::new();
        for live in have.elements() {
            by_name.extend(text_of(live, "name").map(|name| (name.to_lowercase(), live)));
        }
        let mut in_order = have.elements();
        for (position, sent) in body.elements().enumerate() {
            let opposite = in_order.next();
            let (key, live) = match text_of(sent, "name") {
                Some(name) => (name.to_owned(), by_name.get(&name.to_lowercase()).copied()),
                None => (position.to_string(), opposite),
            };
            let Some(live) = live.filter(|live| are_both(Shape::Object, *live, sent)) else {
                continue;
            };
            let path = format!("{list}[{key}]");
            if holds_secrets && is_only_a_name(live) && is_only_a_name(sent) {
                self.at_risk.push(path);
            } else {
                self.object(live, sent, &path, false);
            }
        }
    }
}

fn are_both(shape: Shape, one: Node<'_>, other: Node<'_>) -> bool {
    one.shape() == shape && other.shape() == shape
}

fn is_only_a_name(entry: Node<'_>) -> bool {
    let filled = entry.members().filter(|(_, value)| !value.is_blank());
    filled.map(|(name, _)| name).eq(["name"])
}

/// One or two asterisks are a wildcard.
fn is_mask(text: &str) -> bool {
    matches!(text, "<redacted>" | "[key hidden]")
        || (text.starts_with("***") && text.ends_with("***"))
}

fn holds_mask(connection_string: &str) -> bool {
    let mut parts = connection_string.split(';').filter_map(|part| part.split_once('='));
    parts.any(|(_, value)| is_mask(value))
}
