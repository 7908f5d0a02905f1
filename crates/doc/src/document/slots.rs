//! Where each name and value of a document is, in five bytes.

use std::ops::Range;

use super::Shape;

pub(super) const OFFSET_BITS: u32 = 29;
const OFFSET_MASK: u32 = (1 << OFFSET_BITS) - 1;
/// In place of a length: the slot's offset is its index among the wide ones.
const WIDE: u8 = u8::MAX;

/// A scalar's text, or a container's place in the source and its number of descendants.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Slot {
    pub shape: Shape,
    pub start: u32,
    pub length: u32,
}

impl Slot {
    #[inline]
    pub(super) fn new(shape: Shape, start: usize, length: usize) -> Self {
        Self { shape, start: start as u32, length: length as u32 }
    }

    /// Where a scalar's text is.
    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }

    #[inline]
    pub(super) fn is_container(self) -> bool {
        matches!(self.shape, Shape::List | Shape::Object)
    }
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(super) struct Packed {
    pub shape_and_offset: u32,
    length: u8,
}

impl Packed {
    #[inline(always)]
    fn shape(self) -> Shape {
        match self.shape_and_offset >> OFFSET_BITS {
            0 => Shape::Null,
            1 => Shape::Boolean,
            2 => Shape::Number,
            3 => Shape::Text,
            4 => Shape::List,
            _ => Shape::Object,
        }
    }
}

/// The slots of a document, in its order.
#[derive(Clone, Default)]
pub(super) struct Slots {
    pub packed: Vec<Packed>,
    /// The start and length of the few that do not fit.
    wide: Vec<(u32, u32)>,
}

impl Slots {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.packed.len()
    }

    #[inline(always)]
    pub(super) fn shape(&self, index: usize) -> Shape {
        self.packed[index].shape()
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Slot {
        let packed = self.packed[index];
        let offset = packed.shape_and_offset & OFFSET_MASK;
        let (start, length) = match packed.length {
            WIDE => {
                std::hint::cold_path();
                self.wide[offset as usize]
            }
            length => (offset, length.into()),
        };
        Slot { shape: packed.shape(), start, length }
    }

    /// The number of names and values inside.
    #[inline(always)]
    pub(super) fn descendants(&self, index: usize) -> u32 {
        let is_container = self.packed[index].shape_and_offset >> OFFSET_BITS >= Shape::List as u32;
        if is_container { self.get(index).length } else { 0 }
    }

    /// Tells from one byte that most slots do not.
    #[inline(always)]
    pub(super) fn may_have_length(&self, index: usize, length: usize) -> bool {
        let packed = self.packed[index].length;
        usize::from(packed) == length || packed == WIDE
    }

    pub(super) fn iter(&self, indexes: Range<usize>) -> impl DoubleEndedIterator<Item = Slot> {
        indexes.map(|index| self.get(index))
    }

    #[inline(always)]
    pub(super) fn push(&mut self, slot: Slot) {
        let packed = self.pack(slot);
        self.packed.push(packed);
    }

    pub(super) fn set(&mut self, index: usize, slot: Slot) {
        self.packed[index] = self.pack(slot);
    }

    #[inline(always)]
    pub(super) fn set_length(&mut self, index: usize, length: usize) {
        if length < WIDE.into() && self.packed[index].length != WIDE {
            self.packed[index].length = length as u8;
        } else {
            self.set(index, Slot { length: length as u32, ..self.get(index) });
        }
    }

    /// Gives a slot a start that is not past its present one.
    #[inline(always)]
    pub(super) fn move_back(&mut self, index: usize, start: usize) {
        let packed = &mut self.packed[index];
        if packed.length == WIDE {
            self.wide[(packed.shape_and_offset & OFFSET_MASK) as usize].0 = start as u32;
        } else {
            packed.shape_and_offset = packed.shape_and_offset & !OFFSET_MASK | start as u32;
        }
    }

    #[inline(always)]
    fn pack(&mut self, slot: Slot) -> Packed {
        let (offset, length) = if slot.length < WIDE.into() && slot.start <= OFFSET_MASK {
            (slot.start, slot.length as u8)
        } else {
            (self.add_wide(slot.start, slot.length), WIDE)
        };
        Packed { shape_and_offset: (slot.shape as u32) << OFFSET_BITS | offset, length }
    }

    #[cold]
    fn add_wide(&mut self, start: u32, length: u32) -> u32 {
        self.wide.push((start, length));
        self.wide.len() as u32 - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_on_either_side_of_each_limit_comes_back_as_it_was() {
        let mut expected = Vec::new();
        for shape in [Shape::Null, Shape::Text, Shape::Object] {
            for start in [0, OFFSET_MASK, OFFSET_MASK + 1] {
                for length in [0, 254, 255, 256, OFFSET_MASK] {
                    expected.push(Slot { shape, start, length });
                }
            }
        }
        let mut slots = Slots::default();
        for slot in &expected {
            slots.push(*slot);
        }
        assert_eq!(Vec::from_iter(slots.iter(0..slots.len())), expected);
    }
}
