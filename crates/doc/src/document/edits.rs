//! Changing a few members of a flat document.

use foldhash::HashMap;
use serde_json::Value;

use super::{Doc, Node};

/// What is to change in a document. Every node must be one of its own.
#[derive(Default)]
pub struct Edits {
    /// By the index of a member's value: its new value, or `None` if it goes.
    members: HashMap<usize, Option<Value>>,
    /// By the index of an object.
    added: HashMap<usize, Vec<(String, Value)>>,
}

impl Edits {
    /// Takes out the member that has this value.
    pub fn remove(&mut self, value: Node<'_>) {
        self.members.insert(value.index(), None);
    }

    /// Gives the member that has this value another one.
    pub fn replace(&mut self, value: Node<'_>, new: Value) {
        self.members.insert(value.index(), Some(new));
    }

    /// Puts a member at the end of an object.
    pub fn add(&mut self, object: Node<'_>, name: &str, value: Value) {
        self.added.entry(object.index()).or_default().push((name.to_owned(), value));
    }

    /// Makes the changes. If there are any, that copies the document.
    pub fn apply(self, doc: &mut Doc) {
        if self.members.is_empty() && self.added.is_empty() {
            return;
        }
        let mut edited = Doc::named(&doc.name);
        self.copy(doc.root(), &mut edited);
        *doc = edited;
    }

    fn copy(&self, node: Node<'_>, out: &mut Doc) {
        if !node.is_container() {
            return out.append_scalar(node.shape(), node.text());
        }
        let index = out.open(node.shape(), 0);
        for element in node.elements() {
            self.copy(element, out);
        }
        for (name, value) in node.raw_members() {
            match self.members.get(&value.index()) {
                Some(None) => {}
                Some(Some(new)) => out.append_member(name.text(), new, 0),
                None => {
                    self.copy(name, out);
                    self.copy(value, out);
                }
            }
        }
        for (name, value) in self.added.get(&node.index()).into_iter().flatten() {
            out.append_member(name, value, 0);
        }
        out.close(index);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn members_go_change_and_come_at_any_depth_and_the_rest_keeps_its_order() {
        let mut doc =
            Doc::from(&json!({"z": [{"gone": [1], "old": 2.5}, {"gone": null}], "a": "\n"}));
        let element = doc.root().get("z").unwrap().elements().next().unwrap();
        let mut edits = Edits::default();
        edits.remove(element.get("gone").unwrap());
        edits.replace(element.get("old").unwrap(), json!({"new": [true]}));
        edits.add(element, "added", json!(3));
        edits.apply(&mut doc);
        let expected = r#"{"z":[{"old":{"new":[true]},"added":3},{"gone":null}],"a":"\n"}"#;
        assert_eq!(doc.root().to_value().to_string(), expected);
    }
}
