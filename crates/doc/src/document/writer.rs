//! Making a document that nobody wrote, value by value, without a tree in between.

use serde_json::Value;

use super::{Doc, Node, Numbers, Shape};

/// Takes values in document order. A member is its name, as text, and then its value.
pub struct Writer(Doc);

impl Default for Writer {
    fn default() -> Self {
        Self(Doc::named(""))
    }
}

impl Writer {
    /// Starts a list or an object, and returns what `close` takes.
    pub fn open(&mut self, shape: Shape) -> usize {
        self.0.open(shape, 0)
    }

    pub fn close(&mut self, index: usize) {
        self.0.close(index);
    }

    pub fn text(&mut self, text: &str) {
        self.0.append_scalar(Shape::Text, text);
    }

    pub fn value(&mut self, value: &Value) {
        self.0.append(value, 0);
    }

    /// What [`Node::to_value_with`] would make of a value.
    pub fn copy(&mut self, node: Node<'_>, numbers: Numbers) {
        match node.shape() {
            Shape::Number if numbers == Numbers::AllText => self.text(node.text()),
            Shape::Text => self.text(node.text()),
            _ => self.value(&node.to_value_with(numbers)),
        }
    }

    /// At least one value must have been written.
    pub fn finish(self) -> Doc {
        self.0
    }
}
