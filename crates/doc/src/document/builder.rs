//! Making a document out of another's values, so that its mistakes point at what the user wrote.

use std::sync::Arc;

use serde_json::Value;

use super::{Doc, MAX_BYTES, Node, Shape, too_large};

const MOST_RESERVED: usize = 256;

/// Takes values in document order. Each gets the line and column of the node that it comes `from`.
pub struct Builder(Doc);

impl Builder {
    /// The document has the name of `like`'s. Each of its problems also says `context`.
    pub fn new(like: Node<'_>, context: Option<Arc<str>>) -> Self {
        let context = context.or_else(|| like.doc().context.clone());
        let mut doc = Doc { name: Arc::clone(&like.doc().name), context, ..Doc::named("") };
        // What is made is mostly as large as its pattern, and a loop makes many.
        let slots = (like.descendants() + 1).min(MOST_RESERVED);
        doc.slots.packed.reserve_exact(slots);
        doc.positions.packed.reserve_exact(slots);
        doc.text.reserve_exact(slots * size_of::<u64>());
        Self(doc)
    }

    /// The index that the next value will have.
    pub fn next_index(&self) -> usize {
        self.0.slots.len()
    }

    /// Starts a list or an object, and returns what `close` takes.
    pub fn open(&mut self, shape: Shape, from: Node<'_>) -> usize {
        let index = self.0.open(shape, 0);
        self.place(from);
        index
    }

    pub fn close(&mut self, index: usize) {
        self.0.close(index);
    }

    /// A scalar, or the name of a member.
    pub fn scalar(&mut self, shape: Shape, text: &str, from: Node<'_>) {
        self.0.append_scalar(shape, text);
        self.place(from);
    }

    /// Text that a placeholder or an expression gave.
    pub fn substituted(&mut self, text: &str, from: Node<'_>) {
        self.0.replaced.push(self.next_index());
        self.scalar(Shape::Text, text, from);
    }

    /// A value that a program made, at this depth in the document.
    pub fn value(&mut self, value: &Value, depth: usize, from: Node<'_>) {
        let first = self.next_index();
        self.0.append(value, depth);
        self.0.replaced.extend(first..self.next_index());
        self.place(from);
    }

    /// A copy of a value, in which `replace` may write something else for any name or scalar. It
    /// returns whether it did.
    pub fn copy(&mut self, node: Node<'_>, replace: &mut impl FnMut(&mut Self, Node<'_>) -> bool) {
        if node.is_container() {
            let index = self.open(node.shape(), node);
            for (name, value) in node.raw_members() {
                self.copy(name, replace);
                self.copy(value, replace);
            }
            for element in node.elements() {
                self.copy(element, replace);
            }
            self.close(index);
        } else if !replace(self, node) {
            if node.is_substituted() {
                self.0.replaced.push(self.next_index());
            }
            self.scalar(node.shape(), node.text(), node);
        }
    }

    pub fn finish(mut self) -> Doc {
        if self.0.slots.len() >= MAX_BYTES {
            self.0.excess = Some(too_large);
        }
        self.0
    }

    fn place(&mut self, from: Node<'_>) {
        let position = from.doc().position(from.index()).unwrap_or((1, 1));
        self.0.positions.fill(self.0.slots.len(), position);
    }
}
