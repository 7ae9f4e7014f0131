//! Waits for several child processes at once.
//!
//! It starts threads of its own, so that those of rayon stay free for the work on each keystroke.
//! A panic on any of them goes on in the caller, with its message.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Builder, ScopedJoinHandle};

use spirv_lens_base::STACK_BYTES;

/// Runs `first` on another thread, and `second` on this one.
pub(crate) fn both<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    thread::scope(|scope| {
        let first = spawn(scope, first);
        let second = second();
        (join(first), second)
    })
}

/// Does the `work` for each item, on up to one thread for each core. The results are in the order
/// of `items`.
#[doc(hidden)]
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            done.push((index, work(item)));
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut results = thread::scope(|scope| {
        // This thread is the first worker.
        let others: Vec<_> = (1..cores.min(items.len())).map(|_| spawn(scope, worker)).collect();
        let mut results = worker();
        results.extend(others.into_iter().flat_map(join));
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn spawn<'s, R: Send + 's>(
    scope: &'s thread::Scope<'s, '_>,
    work: impl FnOnce() -> R + Send + 's,
) -> ScopedJoinHandle<'s, R> {
    Builder::new()
        .stack_size(STACK_BYTES)
        .spawn_scoped(scope, work)
        .expect("the system has room for a thread")
}

fn join<R>(thread: ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "on the other thread")]
    fn both_passes_a_panic_on() {
        both(|| panic!("on the other thread"), || ());
    }

    #[test]
    #[should_panic(expected = "on some thread")]
    fn map_passes_a_panic_on() {
        map(&[1, 2, 3, 4], |&item| assert!(item != 3, "on some thread"));
    }

    #[test]
    fn map_keeps_the_order() {
        assert_eq!(map(&[1, 2, 3, 4], |item| item * 2), [2, 4, 6, 8]);
    }
}
