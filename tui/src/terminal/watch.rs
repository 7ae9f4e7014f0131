//! Notices a change to the open file, its configuration or the compiler. It looks at paths and not
//! at open files, so an editor that saves by replacing the file is noticed too.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use spirv_lens_engine::CONFIG_FILE;

use crate::model::Model;

const INTERVAL: Duration = Duration::from_millis(200);

pub struct Watch {
    /// The open file comes first.
    seen: Vec<Stamp>,
    last_look: Instant,
}

/// What was at a path when it was looked at.
struct Stamp {
    path: PathBuf,
    /// `None` if there was no file.
    time_and_size: Option<(SystemTime, u64)>,
}

impl Watch {
    pub fn new(model: &Model) -> Self {
        let seen = watched_paths(model).into_iter().map(Stamp::of).collect();
        Self { seen, last_look: Instant::now() }
    }

    /// Whether a file has changed since the last look. It looks at most once in each interval.
    pub fn has_changed(&mut self, model: &Model) -> bool {
        if self.last_look.elapsed() < INTERVAL {
            return false;
        }
        let before = std::mem::replace(self, Self::new(model));
        // An open file that is gone is about to be replaced, and the next look will see that.
        let file_exists = self.seen.first().is_some_and(|file| file.time_and_size.is_some());
        file_exists && self.seen.iter().any(|stamp| before.saw_another_version(stamp))
    }

    fn saw_another_version(&self, now: &Stamp) -> bool {
        self.seen.iter().any(|old| old.path == now.path && old.time_and_size != now.time_and_size)
    }
}

impl Stamp {
    fn of(path: PathBuf) -> Self {
        let metadata = path.metadata().ok();
        let time_and_size = metadata.and_then(|file| Some((file.modified().ok()?, file.len())));
        Self { path, time_and_size }
    }
}

/// The open file, each place where its configuration may be, and the compiler.
fn watched_paths(model: &Model) -> Vec<PathBuf> {
    let Some(Ok(file)) = model.path().map(std::path::absolute) else { return Vec::new() };
    let mut paths = vec![file.clone()];
    for folder in file.ancestors().skip(1) {
        paths.push(folder.join(CONFIG_FILE));
    }
    if let Some(compiler) = model.engine.compiler_if_found() {
        paths.push(compiler.path.clone());
    }
    paths
}
