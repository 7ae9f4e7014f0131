//! Notices a change to the open file, its sources, its configuration or the compiler.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use spirv_lens_engine::Stamps;

use crate::model::Model;

const INTERVAL: Duration = Duration::from_millis(200);

pub struct Watch {
    /// The file that was open at the last look.
    file: Option<PathBuf>,
    seen: Stamps,
    last_look: Instant,
}

impl Watch {
    pub fn new(model: &Model) -> Self {
        let file = model.path().map(PathBuf::from);
        Self { file, seen: stamps(model).unwrap_or_default(), last_look: Instant::now() }
    }

    /// Whether a file has changed since the last look. It looks at most once in each interval.
    pub fn has_changed(&mut self, model: &Model) -> bool {
        if self.last_look.elapsed() < INTERVAL {
            return false;
        }
        let before = std::mem::replace(self, Self::new(model));
        // An open file that is gone is about to be replaced, and the next look will see that.
        let file_exists = self.file.as_ref().is_some_and(|file| file.exists());
        file_exists && before.file == self.file && before.seen.have_changed()
    }
}

fn stamps(model: &Model) -> Option<Stamps> {
    let (file, path) = (model.file.as_ref()?, model.path()?);
    let mut stamps = Stamps::of_configuration(path);
    stamps.add([path]);
    stamps.add(file.origins.files.iter().map(|source| &source.path));
    stamps.add(file.analysis.document().compilation().iter().flat_map(|it| &it.headers));
    stamps.add(model.engine.compiler_if_found().map(|compiler| &compiler.path));
    Some(stamps)
}
