//! Many values of one document, at four bytes each.

use std::hint::black_box;

use super::{Doc, Node};

const CACHE_LINE: usize = 64;
/// Past this many lines of one value, the processor fetches ahead by itself.
const MOST_LINES: usize = 16;

pub struct Nodes<'a> {
    doc: &'a Doc,
    indexes: Vec<u32>,
}

impl<'a> Nodes<'a> {
    pub fn new(doc: &'a Doc, nodes: impl IntoIterator<Item = Node<'a>>) -> Self {
        let mut indexes = Vec::new();
        nodes.into_iter().for_each(|node| indexes.push(node.index() as u32));
        Self { doc, indexes }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.indexes.is_empty()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.indexes.len()
    }

    #[inline]
    pub fn at(&self, position: usize) -> Node<'a> {
        Node::new(self.doc, self.indexes[position] as usize)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.indexes.iter().map(|index| Node::new(self.doc, *index as usize))
    }

    /// Brings the values at these positions into the cache. A walk would wait for each miss in
    /// turn. Here each pass depends only on the one before it, so its misses overlap. Prefetch
    /// instructions are no faster.
    pub fn warm(&self, positions: impl Iterator<Item = usize> + Clone) {
        let Doc { slots, text, .. } = self.doc;
        let nodes = positions.map(|position| self.at(position));
        let ends = |node: Node<'_>| (node.index(), node.index() + node.descendants());
        black_box(
            nodes.clone().fold(0, |sum, node| sum ^ slots.packed[node.index()].shape_and_offset),
        );
        black_box(nodes.clone().map(ends).fold(0, |sum, (first, last)| {
            sum ^ touch(&slots.packed[first..=last], |it| it.shape_and_offset)
        }));
        black_box(nodes.map(ends).fold(0, |sum, (first, last)| {
            // The last text may be shared with an earlier value, so what follows says where it ends.
            let next = slots.get((last + 1).min(slots.len() - 1));
            let range = slots.get(first).start as usize..next.start as usize;
            sum ^ touch(text.as_bytes().get(range).unwrap_or_default(), u32::from)
        }));
    }
}

/// Reads one item from each cache line.
#[inline]
fn touch<T: Copy>(items: &[T], read: impl Fn(T) -> u32) -> u32 {
    let starts = items.iter().step_by(CACHE_LINE / size_of::<T>()).take(MOST_LINES);
    starts.chain(items.last()).fold(0, |sum, item| sum ^ read(*item))
}
