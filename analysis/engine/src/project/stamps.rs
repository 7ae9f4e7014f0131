//! Notices that files have changed. It looks at paths and not at open files, so an editor that saves
//! by replacing a file is noticed too.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::config::CONFIG_FILE;

/// What was at some paths when they were looked at.
#[derive(Debug, Default)]
pub struct Stamps(Vec<(PathBuf, Stamp)>);

/// A file's time and size. `None` if there is no file.
type Stamp = Option<(SystemTime, u64)>;

impl Stamps {
    /// Of each place where the configuration of `file` may be.
    pub fn of_configuration(file: &Path) -> Self {
        let file = std::path::absolute(file).unwrap_or_default();
        let mut stamps = Self::default();
        stamps.add(file.ancestors().skip(1).map(|folder| folder.join(CONFIG_FILE)));
        stamps
    }

    pub fn add(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        for path in paths {
            self.0.push((path.as_ref().to_owned(), stamp(path.as_ref())));
        }
    }

    pub fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, seen)| stamp(path) != *seen)
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}
