//! The allocator of any program that names this crate. `docs/performance.md` has the workloads that pay for it.
//!
//! A plan of many resources makes millions of small blocks, which mimalloc serves fastest. A large
//! document is a few huge ones. The system grows those without a copy, and can back them with huge
//! pages, which spares most page faults.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod pages;
mod spares;

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, Ordering};

use libmimalloc_sys::{mi_collect, mi_option_allow_thp, mi_option_arena_reserve, mi_option_set};

#[cfg(target_os = "linux")]
use self::pages::Pages as LargeBlocks;
use self::spares::SmallBlocks;
#[cfg(not(target_os = "linux"))]
use std::alloc::System as LargeBlocks;

/// Above a page of a listing, so that the memory of one is used again for the next.
const LARGE: usize = 512 << 10;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

struct BySize;

/// By itself, mimalloc would claim a gigabyte at once, which a process with limits may not have, and
/// use huge pages for a few small blocks. The first block is made before `main`.
#[inline]
fn set_up_once() {
    const KIB_AT_A_TIME: std::ffi::c_long = 32 << 10;
    static IS_SET_UP: AtomicBool = AtomicBool::new(false);
    if !IS_SET_UP.load(Ordering::Relaxed) {
        IS_SET_UP.store(true, Ordering::Relaxed);
        // SAFETY: options may be set while there is one thread, and starting another takes a block.
        unsafe {
            mi_option_set(mi_option_arena_reserve, KIB_AT_A_TIME);
            mi_option_set(mi_option_allow_thp, 0);
        }
    }
}

/// mimalloc keeps freed pages for a while, and a large block cannot use them.
fn make_room_for(size: usize) {
    const WORTH_IT: usize = 16 << 20;
    if size >= WORTH_IT {
        // SAFETY: it gives back only pages that hold no block.
        unsafe { mi_collect(true) };
    }
}

// SAFETY: a block's size alone says which allocator has it, and each call passes that size on.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        set_up_once();
        // SAFETY: the caller's promises about `layout` are those that both allocators need.
        unsafe {
            match layout.size() {
                ..LARGE => SmallBlocks.alloc(layout),
                size => {
                    make_room_for(size);
                    LargeBlocks.alloc(layout)
                }
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block was made with this layout, and so by this allocator.
        unsafe {
            match layout.size() {
                ..LARGE => SmallBlocks.dealloc(block, layout),
                _ => LargeBlocks.dealloc(block, layout),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for `dealloc`. The caller promises that `size` makes a layout, and the copy
        // is of what two distinct blocks both have room for.
        unsafe {
            match (layout.size(), size) {
                (LARGE.., LARGE..) => {
                    make_room_for(size);
                    LargeBlocks.realloc(block, layout, size)
                }
                // A small block that doubles could not stay where it is anyway.
                (old_size, _) => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, old_size.min(size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each holds bytes that only it has, so two that overlapped would show.
    #[test]
    fn blocks_keep_their_contents_as_they_grow_shrink_and_change_threads() {
        let sizes = (1..600).chain([LARGE - 1, LARGE, 3 << 20]);
        let mut blocks = Vec::from_iter(sizes.map(|size| vec![size as u8; size]));
        for round in 0..4 {
            let resize = move || {
                for block in &mut blocks {
                    let size = if round % 2 == 0 { block.len() * 2 } else { block.len() / 2 };
                    block.resize(size, block[0]);
                    block.shrink_to_fit();
                }
                blocks
            };
            blocks = std::thread::spawn(resize).join().unwrap();
        }
        for block in blocks {
            assert!(block.iter().all(|byte| *byte == block.len() as u8), "{}", block.len());
        }
    }

    #[test]
    fn a_spare_block_is_not_given_to_a_value_that_needs_more_alignment() {
        #[repr(align(64))]
        struct Aligned(#[allow(dead_code)] u8);
        for _ in 0..100 {
            drop(std::hint::black_box(vec![0_u8; 64]));
            let aligned = Box::leak(Box::new(Aligned(0)));
            assert_eq!(std::hint::black_box(std::ptr::from_mut(aligned)).addr() % 64, 0);
        }
    }
}
