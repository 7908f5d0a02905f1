//! A value inside a document.

use super::{Doc, Slot};
use crate::Problem;
use crate::bytes::same_bytes;

/// What sort of value a [`Node`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "these are JSON's six types")]
pub enum Shape {
    Null,
    Boolean,
    Number,
    Text,
    List,
    Object,
}

/// One value of a [`Doc`]. Cheap to copy.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    doc: &'a Doc,
    index: u32,
}

impl<'a> Node<'a> {
    #[inline]
    #[doc(hidden)]
    pub fn new(doc: &'a Doc, index: usize) -> Self {
        Self { doc, index: index as u32 }
    }

    /// What sort of value this is.
    #[inline]
    pub fn shape(self) -> Shape {
        self.doc.slots.shape(self.index())
    }

    /// A scalar's text: a string's content, or a number as it was written. Empty for a container.
    #[inline(always)]
    pub fn text(self) -> &'a str {
        let slot = self.slot();
        if slot.is_container() { "" } else { &self.doc.text[slot.range()] }
    }

    /// An object's members, in order. Nothing for any other value.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = (&'a str, Node<'a>)> + Clone {
        self.raw_members().map(|(name, value)| (name.text(), value))
    }

    /// A list's elements. Nothing for any other value.
    #[inline]
    pub fn elements(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = if self.shape() == Shape::List { self.end() } else { 0 };
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            let element = (next < end).then_some(Node { doc: self.doc, index: next })?;
            next = element.end();
            Some(element)
        })
    }

    /// The member called `name`.
    #[inline]
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        let slots = &self.doc.slots;
        let end = if self.shape() == Shape::Object { self.end() as usize } else { 0 };
        let mut at = self.index() + 1;
        while at < end {
            if slots.may_have_length(at, name.len()) && Node::new(self.doc, at).spells(name) {
                return Some(Node::new(self.doc, at + 1));
            }
            at += 2 + slots.descendants(at + 1) as usize;
        }
        None
    }

    /// The value at a path of plain names, such as `/sku/name`.
    #[doc(hidden)]
    pub fn at(self, path: &str) -> Option<Node<'a>> {
        path.split('/').skip(1).try_fold(self, Node::get)
    }

    /// A problem at this value's place in its file.
    pub fn problem(self, message: impl Into<String>) -> Problem {
        self.place(Problem::new(message))
    }

    /// Moves a problem to this value's place in its file.
    pub fn place(self, mut problem: Problem) -> Problem {
        if let Some(context) = self.doc.context.as_ref().filter(|_| !problem.message.is_empty()) {
            problem.message = format!("{} ({context})", problem.message);
        }
        match &self.doc.parents {
            Some(parents) => problem.at(&parents.place(self), None),
            None => problem.at(&self.doc.name, self.doc.position(self.index())),
        }
    }

    /// Members with their names as nodes, which have a position and compare faster.
    #[inline]
    #[doc(hidden)]
    pub fn raw_members(self) -> Members<'a> {
        let end = if self.shape() == Shape::Object { self.end() } else { 0 };
        Members { doc: self.doc, next: self.index + 1, end }
    }

    /// Whether this scalar's text is `text`. A wrong length never touches the text.
    #[inline(always)]
    #[doc(hidden)]
    pub fn spells(self, text: &str) -> bool {
        let slot = self.slot();
        slot.length as usize == text.len() && same_bytes(self.doc.bytes(slot), text.as_bytes())
    }

    #[inline]
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.index as usize
    }

    #[inline]
    #[doc(hidden)]
    pub fn doc(self) -> &'a Doc {
        self.doc
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_container(self) -> bool {
        matches!(self.shape(), Shape::List | Shape::Object)
    }

    /// Whether its text is what a placeholder gave.
    #[inline]
    #[doc(hidden)]
    pub fn is_substituted(self) -> bool {
        self.doc().is_replaced(self.index())
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_null(self) -> bool {
        self.shape() == Shape::Null
    }

    /// Whether it is null or empty text.
    #[doc(hidden)]
    pub fn is_blank(self) -> bool {
        self.is_null() || !self.is_container() && self.spells("")
    }

    /// The number of names and values inside.
    #[doc(hidden)]
    #[inline]
    pub fn descendants(self) -> usize {
        (self.end() - self.index - 1) as usize
    }

    /// The same type and spelling throughout. The order of members does not count.
    #[inline(always)]
    #[doc(hidden)]
    pub fn is_identical(self, other: Node<'_>) -> bool {
        let (ours, theirs) = (self.slot(), other.slot());
        ours.shape == theirs.shape
            && ours.length == theirs.length
            && if ours.is_container() {
                self.has_identical_contents(other)
            } else {
                same_bytes(self.doc.bytes(ours), other.doc.bytes(theirs))
            }
    }

    #[inline(never)]
    fn has_identical_contents(self, other: Node<'_>) -> bool {
        if self.shape() == Shape::List {
            let mut theirs = other.elements();
            return self
                .elements()
                .all(|ours| theirs.next().is_some_and(|it| ours.is_identical(it)));
        }
        let mut theirs = crate::members::Finder::new(Some(other));
        self.members()
            .all(|(name, ours)| theirs.exact(name).is_some_and(|it| ours.is_identical(it)))
    }

    /// Whether what is inside both was written once, at one place in a YAML file.
    #[doc(hidden)]
    pub fn is_alias_of(self, other: Node<'_>) -> bool {
        let inside = |node: Node<'_>| node.index() + 1..node.end() as usize;
        let (slots, positions) = (&self.doc.slots, &self.doc.positions.packed);
        std::ptr::eq(self.doc, other.doc)
            && self.slot() == other.slot()
            && slots.iter(inside(self)).eq(slots.iter(inside(other)))
            && positions
                .get(inside(self))
                .is_some_and(|it| Some(it) == positions.get(inside(other)))
    }

    /// Calls `visitor` on this value and every value inside it.
    #[doc(hidden)]
    pub fn visit(self, visitor: &mut impl FnMut(Node<'a>)) {
        visitor(self);
        if self.is_container() {
            self.raw_members().for_each(|(_, value)| value.visit(visitor));
            self.elements().for_each(|element| element.visit(visitor));
        }
    }

    /// Whether `test` holds for this value or any value inside it.
    #[doc(hidden)]
    pub fn any(self, test: &dyn Fn(Node<'a>) -> bool) -> bool {
        test(self)
            || self.raw_members().any(|(_, value)| value.any(test))
            || self.elements().any(|element| element.any(test))
    }

    /// This value and all inside it that are objects.
    #[doc(hidden)]
    pub fn objects(self) -> impl Iterator<Item = Node<'a>> {
        let all = (self.index..self.end()).map(move |index| Node { index, ..self });
        all.filter(|node| node.shape() == Shape::Object)
    }

    /// Each name and text in this value, with no regard to nesting. Far cheaper than a walk.
    #[inline]
    #[doc(hidden)]
    pub fn texts(self) -> impl Iterator<Item = Node<'a>> {
        let all = (self.index..self.end()).map(move |index| Node { index, ..self });
        all.filter(|node| node.shape() == Shape::Text)
    }

    /// Whether `test` holds for any of those that does not start with an ASCII letter or digit.
    #[doc(hidden)]
    pub fn has_odd_text(self, test: &dyn Fn(Node<'a>) -> bool) -> bool {
        for index in self.index..self.end() {
            let node = Node { index, ..self };
            if node.shape() == Shape::Text
                && !node.bytes().first().is_some_and(u8::is_ascii_alphanumeric)
                && test(node)
            {
                return true;
            }
        }
        false
    }

    /// A scalar's text, without the checks that slicing a `str` makes.
    #[inline]
    #[doc(hidden)]
    pub fn bytes(self) -> &'a [u8] {
        self.doc.bytes(self.slot())
    }

    #[inline(always)]
    fn slot(self) -> Slot {
        self.doc.slots.get(self.index())
    }

    /// The index after this value's last descendant.
    #[inline]
    fn end(self) -> u32 {
        self.index + 1 + self.doc.slots.descendants(self.index())
    }
}

/// The names and values of an object.
#[derive(Clone)]
pub struct Members<'a> {
    doc: &'a Doc,
    next: u32,
    end: u32,
}

impl<'a> Iterator for Members<'a> {
    type Item = (Node<'a>, Node<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let name = (self.next < self.end).then_some(Node { doc: self.doc, index: self.next })?;
        let value = Node { doc: self.doc, index: self.next + 1 };
        self.next = value.end();
        Some((name, value))
    }
}
