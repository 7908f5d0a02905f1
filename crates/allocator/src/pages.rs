//! Large blocks straight from Linux. The C library would write a header into each, and so keep a
//! huge page from backing its start.

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::null_mut;

use libc::{MADV_HUGEPAGE, MAP_ANONYMOUS, MAP_FAILED, MAP_POPULATE, MAP_PRIVATE, MREMAP_MAYMOVE};

const SMALLEST_PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Pages;

// SAFETY: each block is a mapping of its own, of the layout's size, which starts at a page.
unsafe impl GlobalAlloc for Pages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() > SMALLEST_PAGE {
            return null_mut();
        }
        if layout.size() < HUGE_PAGE {
            // One call is cheaper than a fault for each page.
            return map(layout.size(), MAP_POPULATE);
        }
        // Linux puts a whole number of huge pages at the start of one.
        let rounded = layout.size().next_multiple_of(HUGE_PAGE);
        let block = map(rounded, 0);
        // SAFETY: the block has just been mapped with that size.
        if block.is_null() { block } else { unsafe { resize(block, rounded, layout.size()) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives up a block of this size.
        unsafe { libc::munmap(block.cast(), layout.size()) };
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller has a block of this size, and will use only the one that it gets.
        unsafe { resize(block, layout.size(), size) }
    }
}

/// Null if there is no memory.
fn map(size: usize, flags: libc::c_int) -> *mut u8 {
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags);
    // SAFETY: a new mapping at an address of the system's choice touches nothing that exists.
    let block = unsafe { libc::mmap(null_mut(), size, access, flags, -1, 0) };
    if block == MAP_FAILED { null_mut() } else { block.cast() }
}

/// Null if there is no memory, and the block then stays as it is.
///
/// # Safety
///
/// `block` must be a mapping of `old_size` bytes.
unsafe fn resize(block: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    // SAFETY: the caller promises the mapping. The advice changes no contents, and one that is
    // refused does nothing.
    unsafe {
        let moved = libc::mremap(block.cast(), old_size, size, MREMAP_MAYMOVE);
        if moved == MAP_FAILED {
            return null_mut();
        }
        if size >= HUGE_PAGE {
            libc::madvise(moved, size, MADV_HUGEPAGE);
        }
        moved.cast()
    }
}
