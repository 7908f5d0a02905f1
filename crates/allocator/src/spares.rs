//! Small blocks from mimalloc, of which each thread keeps the last few that it freed.
//!
//! mimalloc goes through a whole page before it gives out a freed block again, which by then has
//! left the processor's cache. The block that was freed last is still there.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

use mimalloc::MiMalloc;

/// Sizes are rounded up to a multiple of this, which is also every block's alignment.
const STEP: usize = 16;
const SIZES: usize = 32;
const MOST_OF_A_SIZE: usize = 15;

/// The spare blocks of one size.
struct Stack {
    count: Cell<usize>,
    blocks: [Cell<*mut u8>; MOST_OF_A_SIZE],
}

struct Stacks([Stack; SIZES]);

thread_local! {
    static STACKS: Stacks = const { Stacks([const { Stack::new() }; SIZES]) };
}

impl Stack {
    const fn new() -> Self {
        Self { count: Cell::new(0), blocks: [const { Cell::new(null_mut()) }; MOST_OF_A_SIZE] }
    }

    #[inline]
    fn pop(&self) -> Option<*mut u8> {
        self.count.set(self.count.get().checked_sub(1)?);
        self.blocks.get(self.count.get()).map(Cell::get)
    }

    /// Returns whether there was room.
    #[inline]
    fn push(&self, block: *mut u8) -> bool {
        let Some(place) = self.blocks.get(self.count.get()) else { return false };
        place.set(block);
        self.count.set(self.count.get() + 1);
        true
    }
}

impl Drop for Stacks {
    fn drop(&mut self) {
        for (class, stack) in self.0.iter().enumerate() {
            while let Some(block) = stack.pop() {
                // SAFETY: a spare block is mimalloc's, has its stack's layout, and is in no use.
                unsafe { MiMalloc.dealloc(block, layout_of(class)) };
            }
        }
    }
}

/// The stack that serves a layout, if any does.
#[inline]
fn class_of(layout: Layout) -> Option<usize> {
    let class = layout.size().wrapping_sub(1) / STEP;
    (class < SIZES && layout.align() <= STEP).then_some(class)
}

#[inline]
fn layout_of(class: usize) -> Layout {
    // SAFETY: `STEP` is a power of two, and no class is large.
    unsafe { Layout::from_size_align_unchecked((class + 1) * STEP, STEP) }
}

pub(super) struct SmallBlocks;

// SAFETY: a block of a class is made with that class's layout, so it suits every layout of the
// class. mimalloc lets any thread free it. A thread that is ending has no stacks, and keeps nothing.
unsafe impl GlobalAlloc for SmallBlocks {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = class_of(layout);
        let spare = class.and_then(|class| STACKS.try_with(|stacks| stacks.0[class].pop()).ok()?);
        // SAFETY: neither layout is empty.
        spare.unwrap_or_else(|| unsafe { MiMalloc.alloc(class.map_or(layout, layout_of)) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let class = class_of(layout);
        if !class.is_some_and(|class| STACKS.try_with(|it| it.0[class].push(block)) == Ok(true)) {
            // SAFETY: the caller gives up a block that `alloc` made with this layout.
            unsafe { MiMalloc.dealloc(block, class.map_or(layout, layout_of)) };
        }
    }
}
