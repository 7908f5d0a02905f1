//! The flat document form.
//!
//! A document is its text plus one vector of 5-byte slots, in document order. Nothing is
//! allocated per value, and a number keeps its spelling: `1.10` is not `1.1`.

mod builder;
mod edits;
pub(crate) mod encoding;
mod json;
mod node;
mod nodes;
mod paths;
mod positions;
mod slips;
mod slots;
mod squeeze;
mod value;
mod writer;
mod yaml;

use std::sync::{Arc, OnceLock};

pub use builder::Builder;
pub use edits::Edits;
pub use node::Members;
pub use node::{Node, Shape};
pub use nodes::Nodes;
pub use value::Numbers;
pub use writer::Writer;

use self::positions::Positions;
use self::slots::{Slot, Slots};
use crate::Problem;

/// Deeper nesting is refused, which keeps every recursive walk within the stack.
pub const MAX_DEPTH: usize = 128;
const MAX_BYTES: usize = 1 << slots::OFFSET_BITS;
const TOO_DEEP: &str = "more than 128 levels of nesting";

/// A parsed JSON or YAML document.
#[derive(Clone)]
pub struct Doc {
    name: Arc<str>,
    /// JSON source, which most scalars point into, and then any text that does not stand in it.
    text: String,
    source_length: usize,
    slots: Slots,
    /// The line and column of each slot of a YAML document.
    positions: Positions,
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
            let slot = self.store(Shape::Text, &text);
            self.slots.set(index, slot);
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
            let (slot, value) = (whole.slots.get(index), Node::new(whole, index));
            let slot =
                if slot.is_container() { slot } else { part.store(value.shape(), value.text()) };
            part.slots.push(slot);
            if let Some(position) = whole.position(index) {
                part.positions.push(position);
            }
        }
        part
    }

    fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            text: String::new(),
            source_length: 0,
            slots: Slots::default(),
            positions: Positions::default(),
            line_starts: OnceLock::new(),
            replaced: Vec::new(),
            parents: None,
            excess: None,
            context: None,
        }
    }

    #[inline(always)]
    fn bytes(&self, scalar: Slot) -> &[u8] {
        &self.text.as_bytes()[scalar.range()]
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
        self.slots.set_length(index, self.slots.len() - index - 1);
    }

    /// The line and column of a slot, counted from 1, if the document came from text.
    fn position(&self, index: usize) -> Option<(u32, u32)> {
        if let Some(position) = self.positions.get(index) {
            return Some(position);
        }
        // Decoded text has no place of its own, so the value before it stands in.
        let in_source = |slot: &Slot| (slot.start as usize) < self.source_length;
        let slot = self.slots.iter(0..index + 1).rfind(in_source)?;
        let offset = slot.start - u32::from(slot.shape == Shape::Text);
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
