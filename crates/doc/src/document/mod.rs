//! The flat document form.
//!
//! A document is its text plus one vector of 8-byte slots, in document order. Nothing is
//! allocated per value, and a number keeps its spelling: `1.10` is not `1.1`.

mod builder;
pub(crate) mod encoding;
mod json;
mod node;
mod nodes;
mod paths;
mod slips;
mod value;
mod writer;
mod yaml;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use builder::Builder;
pub use node::Members;
pub use node::{Node, Shape};
pub use nodes::Nodes;
pub use value::{Numbers, Serialised};
pub use writer::Writer;

use crate::Problem;

/// Deeper nesting is refused, which keeps every recursive walk within the stack.
pub const MAX_DEPTH: usize = 128;
const MAX_BYTES: usize = 1 << LENGTH_BITS;
const LENGTH_BITS: u32 = 29;
const TOO_DEEP: &str = "more than 128 levels of nesting";

/// A parsed JSON or YAML document.
#[derive(Clone)]
pub struct Doc {
    name: Arc<str>,
    /// JSON source, which most scalars point into, and then any text that does not stand in it.
    text: String,
    source_length: usize,
    slots: Vec<Slot>,
    /// The line and column of each slot of a YAML document.
    positions: Vec<(u32, u32)>,
    line_starts: OnceLock<Vec<u32>>,
    /// The slots whose text has been replaced, in order.
    replaced: Vec<usize>,
    /// Only in a document whose problems are placed by path.
    parents: Option<paths::Parents>,
    /// The limit that the value it was made from is past. Parts of that value may be left out.
    excess: Option<fn() -> Problem>,
    /// What each of its problems also says, such as the loop's item that it was made for.
    context: Option<Arc<str>>,
}

/// A scalar's text, or a container's place in the source and its number of descendants.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Slot {
    start: u32,
    shape_and_length: u32,
}

fn too_large() -> Problem {
    let message = format!("the document is over the limit of {} MiB", MAX_BYTES >> 20);
    Problem::new(message).help("split it")
}

fn is_json(name: &str, source: &str) -> bool {
    let is_bracket = |character| matches!(character, '{' | '[');
    let inside = source.trim_start_matches(|it| is_bracket(it) || it.is_whitespace());
    source.trim_start().starts_with(is_bracket)
        && (inside.starts_with('"') || name.ends_with(".json"))
        && memchr::memmem::find(source.as_bytes(), b"\n---").is_none()
}

impl Slot {
    #[inline]
    fn new(shape: Shape, start: usize, length: usize) -> Self {
        Self {
            start: start as u32,
            shape_and_length: (shape as u32) << LENGTH_BITS | length as u32,
        }
    }

    #[inline]
    fn shape(self) -> Shape {
        match self.shape_and_length >> LENGTH_BITS {
            0 => Shape::Null,
            1 => Shape::Boolean,
            2 => Shape::Number,
            3 => Shape::Text,
            4 => Shape::List,
            _ => Shape::Object,
        }
    }

    #[inline]
    fn length(self) -> u32 {
        self.shape_and_length & ((1 << LENGTH_BITS) - 1)
    }

    /// Where a scalar's text is.
    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length() as usize
    }

    #[inline]
    fn is_container(self) -> bool {
        self.shape_and_length >> LENGTH_BITS >= Shape::List as u32
    }
}

impl Doc {
    /// Reads JSON. `name` is what problems call the document, usually its file.
    pub fn from_json(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Problem> {
        let source = encoding::decode(name, bytes.into())?;
        json::parse(name, source).map_err(|(problem, source)| slips::explain_json(problem, &source))
    }

    /// Reads JSON or YAML. A YAML file can hold any number of documents.
    ///
    /// One document that starts with a bracket is JSON if its first key is in double quotes, or if
    /// `name` ends in `.json`. Anything else is YAML.
    ///
    /// Only `true`, `false`, `null` and JSON's numbers are typed in YAML: `no`, `010` and
    /// `12:30` stay text.
    pub fn parse(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Vec<Self>, Problem> {
        let source = encoding::decode(name, bytes.into())?;
        if !is_json(name, &source) {
            return yaml::parse(name, &source);
        }
        match json::parse(name, source) {
            Ok(doc) => Ok(vec![doc]),
            Err((problem, source)) => Err(slips::explain_json(problem, &source)),
        }
    }

    /// The top value.
    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// Fails for a document that was made from a value past the limits that files have.
    #[doc(hidden)]
    pub fn check_limits(&self) -> Result<(), Problem> {
        self.excess.map_or(Ok(()), |problem| Err(problem().at(&self.name, None)))
    }

    /// Gives new text to the scalars at these indexes.
    #[doc(hidden)]
    pub fn replace_texts(&mut self, replacements: Vec<(usize, String)>) {
        for (index, text) in replacements {
            self.slots[index] = self.store(Shape::Text, &text);
            self.replaced.push(index);
        }
        self.replaced.sort_unstable();
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_replaced(&self, index: usize) -> bool {
        self.replaced.binary_search(&index).is_ok()
    }

    /// Whether any name or scalar may contain `text`. Far cheaper than a walk.
    #[doc(hidden)]
    pub fn may_contain(&self, text: &str) -> bool {
        memchr::memmem::find(self.text.as_bytes(), text.as_bytes()).is_some()
    }

    #[doc(hidden)]
    pub fn may_contain_either(&self, one: u8, other: u8) -> bool {
        memchr::memchr2(one, other, self.text.as_bytes()).is_some()
    }

    #[doc(hidden)]
    pub fn part(node: Node<'_>) -> Self {
        let (whole, mut part) = (node.doc(), Self::named(&node.doc().name));
        part.context.clone_from(&whole.context);
        for index in node.index()..=node.index() + node.descendants() {
            let (slot, value) = (whole.slots[index], Node::new(whole, index));
            let slot =
                if slot.is_container() { slot } else { part.store(value.shape(), value.text()) };
            part.slots.push(slot);
            part.positions.extend(whole.position(index));
        }
        part
    }

    fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            text: String::new(),
            source_length: 0,
            slots: Vec::new(),
            positions: Vec::new(),
            line_starts: OnceLock::new(),
            replaced: Vec::new(),
            parents: None,
            excess: None,
            context: None,
        }
    }

    fn store(&mut self, shape: Shape, text: &str) -> Slot {
        let slot = Slot::new(shape, self.text.len(), text.len());
        self.text.push_str(text);
        slot
    }

    /// Starts a container, and returns its index for `close`.
    #[inline]
    fn open(&mut self, shape: Shape, offset: usize) -> usize {
        self.slots.push(Slot::new(shape, offset, 0));
        self.slots.len() - 1
    }

    #[inline]
    fn close(&mut self, index: usize) {
        let descendants = self.slots.len() - index - 1;
        self.slots[index].shape_and_length |= descendants as u32;
    }

    /// The line and column of a slot, counted from 1, if the document came from text.
    fn position(&self, index: usize) -> Option<(u32, u32)> {
        if let Some(position) = self.positions.get(index) {
            return Some(*position);
        }
        // Decoded text has no place of its own, so the value before it stands in.
        let in_source = |slot: &&Slot| (slot.start as usize) < self.source_length;
        let slot = self.slots[..=index].iter().rev().find(in_source)?;
        let offset = slot.start - u32::from(slot.shape() == Shape::Text);
        let starts = self.line_starts.get_or_init(|| {
            let source = &self.text[..self.source_length];
            let breaks = source.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let line = starts.partition_point(|start| *start <= offset);
        Some((line as u32, offset - starts[line - 1] + 1))
    }
}

/// It leaves out every value, so that a log line cannot give a secret away.
impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Node").field("shape", &self.shape()).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Doc {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Doc").field(&self.root()).finish()
    }
}
