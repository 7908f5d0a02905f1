//! Places in a document that never was a file, where a line number would mean nothing.

use std::sync::OnceLock;

use super::{Doc, Node, Shape};
use crate::path::{push_key, push_name};

/// For each slot, its container and its position there. Made when a place is first asked for.
#[derive(Debug, Clone, Default)]
pub(super) struct Parents(OnceLock<Vec<(u32, u32)>>);

impl Doc {
    /// Names a document that has no name, and has its problems placed by path.
    #[doc(hidden)]
    #[must_use]
    pub fn or_named(mut self, name: &str) -> Self {
        if self.name.is_empty() {
            self.name = name.into();
            self.parents = Some(Parents::default());
        }
        self
    }
}

impl Parents {
    /// Such as `manifest at /resources[3]/state`.
    pub(super) fn place(&self, node: Node<'_>) -> String {
        let doc = node.doc();
        let parents = self.0.get_or_init(|| parents(doc));
        let (mut steps, mut index) = (Vec::new(), node.index());
        while index > 0 {
            steps.push(parents[index]);
            index = parents[index].0 as usize;
        }
        let mut place = format!("{}{}", doc.name, if steps.is_empty() { "" } else { " at " });
        for (parent, position) in steps.into_iter().rev() {
            match Node::new(doc, parent as usize).shape() {
                Shape::List => push_key(&mut place, &position.to_string()),
                _ => push_name(&mut place, Node::new(doc, position as usize).text()),
            }
        }
        place
    }
}

/// A member's position is the index of its name.
fn parents(doc: &Doc) -> Vec<(u32, u32)> {
    let mut parents = vec![(0, 0); doc.slots.len()];
    doc.root().visit(&mut |node| {
        let parent = node.index() as u32;
        for (position, element) in node.elements().enumerate() {
            parents[element.index()] = (parent, position as u32);
        }
        for (name, value) in node.raw_members() {
            parents[name.index()] = (parent, name.index() as u32);
            parents[value.index()] = parents[name.index()];
        }
    });
    parents
}
