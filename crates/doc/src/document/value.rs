//! To and from `serde_json::Value`, for the edges of the API.

use foldhash::HashSet;
use serde::{Serialize, Serializer};
use serde_json::{Map, Number, Value};

use super::{Doc, MAX_BYTES, MAX_DEPTH, Node, Shape, TOO_DEEP, too_large};
use crate::Problem;
use crate::form::may_repeat_a_name;
use crate::number::canonical_number;

/// What becomes of a number on its way into a `Value`, which cannot hold a spelling.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    /// Text if its spelling would change: a user's `1.10` may be a name or a version.
    KeepSpelling,
    /// Text only if its value would change.
    KeepValue,
    AllText,
}

/// Nothing deeper is copied. Kinds and queries nest values further than a document may, but not
/// this far.
const DEEPEST_COPIED: usize = 4 * MAX_DEPTH;

/// A value past the limits of a file, 128 levels and 512 MiB, makes a document that may lack
/// parts of it, and that every comparison and reader refuses.
impl From<&Value> for Doc {
    fn from(value: &Value) -> Self {
        let mut doc = Doc::named("");
        doc.append(value, 0);
        doc
    }
}

impl Doc {
    pub(super) fn append(&mut self, value: &Value, depth: usize) {
        if depth >= MAX_DEPTH && (value.is_array() || value.is_object()) {
            self.excess = Some(|| Problem::new(format!("the document has {TOO_DEEP}")));
        }
        match value {
            _ if depth > DEEPEST_COPIED => self.append_scalar(Shape::Null, "null"),
            Value::Null => self.append_scalar(Shape::Null, "null"),
            Value::Bool(flag) => self.append_scalar(Shape::Boolean, &flag.to_string()),
            Value::Number(number) => self.append_scalar(Shape::Number, &number.to_string()),
            Value::String(text) => self.append_scalar(Shape::Text, text),
            Value::Array(elements) => {
                let index = self.open(Shape::List, 0);
                for element in elements.iter() {
                    self.append(element, depth + 1);
                }
                self.close(index);
            }
            Value::Object(members) => {
                let index = self.open(Shape::Object, 0);
                for (name, member) in members {
                    self.append_member(name, member, depth + 1);
                }
                self.close(index);
            }
        }
    }

    pub(super) fn append_member(&mut self, name: &str, value: &Value, depth: usize) {
        self.append_scalar(Shape::Text, name);
        self.append(value, depth);
    }

    pub(super) fn append_scalar(&mut self, shape: Shape, mut text: &str) {
        if self.text.len() + text.len() >= MAX_BYTES {
            self.excess = Some(too_large);
            text = "";
        }
        let slot = self.store(shape, text);
        self.slots.push(slot);
    }
}

impl Node<'_> {
    /// This value as a tree. A number that the tree would respell, such as `1.10`, becomes text.
    /// Of members that share a name the first counts, as in [`get`](Self::get).
    pub fn to_value(self) -> Value {
        self.to_value_with(Numbers::KeepSpelling)
    }

    /// Appends what [`to_value`](Self::to_value) would give, as JSON on one line.
    #[doc(hidden)]
    pub fn write_json(self, out: &mut Vec<u8>) {
        // Neither this value nor a vector can fail.
        drop(serde_json::to_writer(out, &Serialised(self)));
    }

    #[doc(hidden)]
    pub fn to_value_with(self, numbers: Numbers) -> Value {
        match self.shape() {
            Shape::Null => Value::Null,
            Shape::Boolean => Value::Bool(self.text() == "true"),
            Shape::Number => {
                number(self.text(), numbers).map_or_else(|| self.text().into(), Value::Number)
            }
            Shape::Text => self.text().into(),
            Shape::List => self.elements().map(|element| element.to_value_with(numbers)).collect(),
            Shape::Object => {
                let mut members = Map::with_capacity(self.raw_members().count());
                for (name, value) in self.members() {
                    members.entry(name).or_insert_with(|| value.to_value_with(numbers));
                }
                members.into()
            }
        }
    }
}

struct Serialised<'a>(Node<'a>);

impl Serialize for Serialised<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let node = self.0;
        match node.shape() {
            Shape::Text => out.serialize_str(node.text()),
            Shape::List => out.collect_seq(node.elements().map(Self)),
            Shape::Object => {
                let (may_repeat, mut seen) = (may_repeat_a_name(node), HashSet::default());
                let firsts = node.members().filter(|(name, _)| !may_repeat || seen.insert(*name));
                out.collect_map(firsts.map(|(name, it)| (name, Self(it))))
            }
            _ => node.to_value().serialize(out),
        }
    }
}

fn number(text: &str, numbers: Numbers) -> Option<Number> {
    let number: Number = text.parse().ok().filter(|_| numbers != Numbers::AllText)?;
    let is_kept = !number.is_f64() || {
        let printed = number.to_string();
        printed == text
            || numbers == Numbers::KeepValue && canonical_number(&printed) == canonical_number(text)
    };
    is_kept.then_some(number)
}
