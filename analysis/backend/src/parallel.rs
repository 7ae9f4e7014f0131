//! Does long jobs at once, such as waiting for child processes.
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
    in_order(Queue::new(items, work).work_on_threads(cores()))
}

/// The same, but one core does `task` first. A long task that had to share its core with the items
/// would end last, with the other cores idle.
pub(crate) fn map_beside<A: Send, T: Sync, R: Send>(
    task: impl FnOnce() -> A + Send,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> (A, Vec<R>) {
    let queue = Queue::new(items, work);
    let ((outcome, after_task), mut results) =
        both(|| (task(), queue.work_here()), || queue.work_on_threads(cores() - 1));
    results.extend(after_task);
    (outcome, in_order(results))
}

/// Items that threads take one at a time. Each result comes with the index of its item.
struct Queue<'a, T, W> {
    items: &'a [T],
    work: W,
    next: AtomicUsize,
}

impl<'a, T: Sync, R: Send, W: Fn(&T) -> R + Sync> Queue<'a, T, W> {
    fn new(items: &'a [T], work: W) -> Self {
        Self { items, work, next: AtomicUsize::new(0) }
    }

    fn work_here(&self) -> Vec<(usize, R)> {
        let mut results = Vec::new();
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = self.items.get(index) else { return results };
            results.push((index, (self.work)(item)));
        }
    }

    /// This thread always works, and counts as one of them.
    fn work_on_threads(&self, threads: usize) -> Vec<(usize, R)> {
        let threads = threads.min(self.items.len());
        thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| spawn(scope, || self.work_here())).collect();
            let mut results = self.work_here();
            results.extend(others.into_iter().flat_map(join));
            results
        })
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

fn in_order<R>(mut results: Vec<(usize, R)>) -> Vec<R> {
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

    #[test]
    fn the_items_are_begun_while_the_task_runs() {
        let (sender, receiver) = std::sync::mpsc::channel();
        let double = |item: &i32| {
            sender.send(()).unwrap();
            item * 2
        };
        let ((first, _), doubled) =
            map_beside(move || (receiver.recv(), receiver), &[1, 2, 3], double);
        assert_eq!((first, doubled), (Ok(()), vec![2, 4, 6]));
    }
}
