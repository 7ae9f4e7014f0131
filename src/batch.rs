//! Works on many files in parallel, and reports on them in their order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::{bail, ensure};
use spirv_lens_base::{Cancel, STACK_BYTES};

use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

/// The index of a file, and what the work on it gave.
type Finished<T> = (usize, anyhow::Result<T>);

/// Hands each result to `report` as soon as those before it are done. A file that fails costs only
/// itself, but an error of `report` ends all the work.
pub fn in_order<T: Send>(
    files: &[PathBuf],
    cancel: &Cancel,
    progress: &Progress,
    work: impl Fn(&Path, &Cancel) -> anyhow::Result<T> + Sync,
    report: impl FnMut(&Path, T) -> anyhow::Result<()>,
) -> anyhow::Result<Status> {
    let batch = Batch { files, cancel: cancel.child(), progress };
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(|| batch.work_on_all(&work, sender));
        let status = batch.report_all(receiver, report);
        if status.is_err() {
            batch.cancel.cancel();
        }
        status
    })
}

struct Batch<'a> {
    files: &'a [PathBuf],
    cancel: Cancel,
    progress: &'a Progress,
}

impl Batch<'_> {
    fn work_on_all<T: Send>(
        &self,
        work: &(impl Fn(&Path, &Cancel) -> anyhow::Result<T> + Sync),
        results: Sender<Finished<T>>,
    ) {
        let next = AtomicUsize::new(0);
        let worker = || {
            while !self.cancel.is_cancelled() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(path) = self.files.get(index) else { return };
                self.progress.working_on(&input::name(path));
                let result = catch_panic(path, || work(path, &self.cancel));
                self.progress.advance();
                // Sending fails only once the reporting has stopped, and that cancels the batch.
                let _ = results.send((index, result));
            }
        };
        // These are not rayon's threads. The work on a file waits for other threads that need
        // rayon, and would wait forever if all of rayon's were waiting too.
        thread::scope(|scope| {
            for _ in 0..rayon::current_num_threads().min(self.files.len()) {
                let spawned =
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
                spawned.expect("the system has room for a thread");
            }
        });
    }

    fn report_all<T>(
        &self,
        results: Receiver<Finished<T>>,
        mut report: impl FnMut(&Path, T) -> anyhow::Result<()>,
    ) -> anyhow::Result<Status> {
        let mut status = Status::Clean;
        let mut waiting = BTreeMap::new();
        let mut next = 0;
        for (index, result) in results {
            if self.cancel.is_cancelled() {
                break;
            }
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&next) {
                match result {
                    Ok(result) => report(&self.files[next], result)?,
                    Err(error) => {
                        status = status.max(self.progress.suspend(|| report::failure(&error)));
                    }
                }
                next += 1;
            }
        }
        ensure!(!self.cancel.is_cancelled(), "interrupted");
        Ok(status)
    }
}

/// The panic has printed its own cause and place, but not which file led to it.
fn catch_panic<T>(path: &Path, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(_) => bail!("an internal error occurred while working on {}", input::name(path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_its_file_only() {
        let files = ["a.ll", "bad.ll", "c.ll"].map(PathBuf::from);
        let work = |path: &Path, _: &Cancel| {
            assert_ne!(path, "bad.ll", "on purpose");
            Ok(())
        };
        let mut reported = Vec::new();
        let report = |path: &Path, ()| {
            reported.push(input::name(path));
            Ok(())
        };
        let status = in_order(&files, &Cancel::default(), &Progress::of_files(3), work, report);
        assert_eq!(status.unwrap(), Status::Incomplete);
        assert_eq!(reported, ["a.ll", "c.ll"]);
    }

    #[test]
    fn the_error_for_a_panic_names_the_file() {
        let error = catch_panic::<()>(Path::new("bad.ll"), || panic!("on purpose")).unwrap_err();
        assert_eq!(error.to_string(), "an internal error occurred while working on bad.ll");
    }
}
