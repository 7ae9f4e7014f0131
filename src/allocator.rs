//! mimalloc, which here gives a very large block back to the system at once.
//!
//! By itself it keeps one for a second or more, and makes no small blocks of it. The copies of a
//! document's text on its way in would then count in full beside its tree.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

/// More than an edit of a long function frees, since that is needed again for the next one.
const VERY_LARGE_BYTES: usize = 4 << 20;

pub struct Allocator;

// SAFETY: each call goes to mimalloc as it is.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let moved = unsafe { MiMalloc.realloc(block, layout, new_size) };
        after_freeing(layout);
        moved
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) };
        after_freeing(layout);
    }
}

fn after_freeing(layout: Layout) {
    if layout.size() >= VERY_LARGE_BYTES {
        // SAFETY: it touches only memory that is free.
        unsafe { libmimalloc_sys::mi_collect(true) };
    }
}
