//! The heap: quick in a command that soon ends, and small in one that stays open.
//!
//! mimalloc is quick. But it rounds a large block up by as much as a quarter, and seldom fills the
//! holes that edits leave in a tree which other threads have parsed. The system's allocator does
//! neither, and large blocks are too few for its speed to matter.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;

const LARGE_BYTES: usize = 512;
/// A block of this size, such as a file's text, shows that there is much work to come.
const VERY_LARGE_BYTES: usize = 1 << 20;

static FAVOURS_SIZE: AtomicBool = AtomicBool::new(false);

pub struct Allocator;

// SAFETY: each block goes back to the allocator that has given it.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if is_for_system(layout.size()) {
            return unsafe { System.alloc(layout) };
        }
        prepare_for(layout.size());
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if is_for_system(layout.size()) {
            return unsafe { System.alloc_zeroed(layout) };
        }
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match (is_from_system(block, layout), is_for_system(new_size)) {
            (false, false) => {
                prepare_for(new_size);
                unsafe { MiMalloc.realloc(block, layout, new_size) }
            }
            (true, true) => unsafe { System.realloc(block, layout, new_size) },
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_from_system(block, layout) {
            return unsafe { System.dealloc(block, layout) };
        }
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

fn is_for_system(size: usize) -> bool {
    size >= LARGE_BYTES && FAVOURS_SIZE.load(Ordering::Relaxed)
}

/// A large block may be from before [`favour_size`].
fn is_from_system(block: *mut u8, layout: Layout) -> bool {
    // SAFETY: it takes any address, and reads nothing there.
    is_for_system(layout.size()) && !unsafe { libmimalloc_sys::mi_is_in_heap_region(block.cast()) }
}

/// Takes large blocks from the system's allocator from now on. Call it before threads are started.
pub fn favour_size() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        /// More than an edit of a long function frees, since that is needed again for the next one.
        const KEPT_BYTES: i32 = 4 << 20;
        // SAFETY: no other thread is allocating.
        unsafe {
            // With an arena for each thread, glibc would leave the holes unfilled too.
            libc::mallopt(libc::M_ARENA_MAX, 1);
            libc::mallopt(libc::M_MMAP_THRESHOLD, KEPT_BYTES / 2);
            libc::mallopt(libc::M_TRIM_THRESHOLD, KEPT_BYTES);
        }
    }
    FAVOURS_SIZE.store(true, Ordering::Relaxed);
}

fn prepare_for(size: usize) {
    if size >= VERY_LARGE_BYTES {
        ask_for_huge_pages();
    }
}

/// They make a command on a large file a fifth faster, and cost a quarter more memory. On a small
/// file, clearing them takes longer than they save.
#[cold]
fn ask_for_huge_pages() {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE_BYTES: usize = 2 << 20;
        /// mimalloc reserves this much in one piece, and fills it from the start.
        const HEAP_BYTES: usize = 1 << 30;
        static HAS_ASKED: AtomicBool = AtomicBool::new(false);
        if HAS_ASKED.swap(true, Ordering::Relaxed) {
            return;
        }
        let mut on_heap = Box::new(0_u8);
        let start = (&raw mut *on_heap).map_addr(|address| address - address % HUGE_PAGE_BYTES);
        // SAFETY: this advice changes what no memory holds. If it is refused, only speed suffers.
        unsafe { libc::madvise(start.cast(), HEAP_BYTES, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_as_it_moves_between_the_allocators() {
        let is_systems = |bytes: &mut Vec<u8>| {
            is_from_system(bytes.as_mut_ptr(), Layout::array::<u8>(bytes.capacity()).unwrap())
        };
        let mut bytes = vec![7; LARGE_BYTES];
        FAVOURS_SIZE.store(true, Ordering::Relaxed);
        assert!(!is_systems(&mut bytes));

        for size in [4 * LARGE_BYTES, 1 << 23, 16, 32, LARGE_BYTES] {
            bytes.resize(size, 7);
            bytes.shrink_to_fit();
            assert_eq!(is_systems(&mut bytes), size >= LARGE_BYTES);
            assert_eq!(bytes, vec![7; size]);
        }
    }
}
