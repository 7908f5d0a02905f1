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

    /// The elements of a list. Most are as large as the first, which says how much room they need.
    pub fn of_list(list: Node<'a>) -> Self {
        const MOST_RESERVED: usize = 1 << 17;
        let each = list.elements().next().map_or(1, |first| 1 + first.descendants());
        let mut indexes = Vec::with_capacity((list.descendants() / each).min(MOST_RESERVED));
        for element in list.elements() {
            indexes.push(element.index() as u32);
        }
        Self { doc: list.doc(), indexes }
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
    pub fn warm(&self, positions: impl Iterator<Item = usize>) {
        let Doc { slots, text, .. } = self.doc;
        let mut spans = Vec::with_capacity(positions.size_hint().1.unwrap_or(0));
        for position in positions {
            spans.push([self.indexes[position] as usize; 2]);
        }
        touch(&slots.packed, &spans, |it| it.shape_and_offset);
        // The last text may be shared with an earlier value, so the next value says where one ends.
        for [first, next] in &mut spans {
            *next = (*first + 1 + Node::new(self.doc, *first).descendants()).min(slots.len() - 1);
        }
        touch(&slots.packed, &spans, |it| it.shape_and_offset);
        for span in &mut spans {
            *span = span.map(|index| slots.get(index).start as usize);
        }
        touch(text.as_bytes(), &spans, u32::from);
    }
}

/// Reads one item from each cache line of each span. The ends come first, in a loop too short and
/// regular for the processor to lose its way.
#[inline]
fn touch<T: Copy>(items: &[T], spans: &[[usize; 2]], read: impl Fn(T) -> u32) {
    let at = |index: usize| items.get(index).map_or(0, |item| read(*item));
    let (line, mut sum) = (CACHE_LINE / size_of::<T>(), 0);
    for [first, last] in spans {
        sum ^= at(*first).wrapping_add(at(*last));
    }
    for [first, last] in spans {
        let mut index = first + line;
        while index < *last.min(&(first + MOST_LINES * line)) {
            sum ^= at(index);
            index += line;
        }
    }
    black_box(sum);
}
