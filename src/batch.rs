//! Works on many files in parallel, and reports on them in their order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::prelude::*;
use spirv_lens_base::Cancel;

use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

/// Hands each result to `report` as soon as those before it are done. A file that fails costs only
/// itself.
pub fn in_order<T: Send>(
    files: &[PathBuf],
    cancel: &Cancel,
    progress: &Progress,
    work: impl Fn(&Path, &Cancel) -> anyhow::Result<T> + Sync,
    mut report: impl FnMut(&Path, T) -> anyhow::Result<()>,
) -> anyhow::Result<Status> {
    let ((sender, receiver), work) = (mpsc::channel(), &work);
    let cancel = &cancel.child();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            files.iter().enumerate().par_bridge().try_for_each(|(index, path)| {
                progress.working_on(&input::name(path));
                let result = work(path, cancel);
                progress.advance();
                sender.send((index, result)).ok().filter(|()| !cancel.is_cancelled())
            })
        });
        let (mut waiting, mut next, mut status) = (BTreeMap::new(), 0, Status::Clean);
        for (index, result) in receiver.into_iter().take_while(|_| !cancel.is_cancelled()) {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&next) {
                match result {
                    Ok(result) => report(&files[next], result).inspect_err(|_| cancel.cancel())?,
                    Err(error) => {
                        progress.suspend(|| report::error(format_args!("{error:#}")));
                        status = Status::Incomplete;
                    }
                }
                next += 1;
            }
        }
        anyhow::ensure!(!cancel.is_cancelled(), "interrupted");
        Ok(status)
    })
}
