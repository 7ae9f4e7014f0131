//! The temporary folder in which a test runs. No program gets a path outside it: the test is a copy,
//! and so is each file beside the test that a command names.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use spirv_lens_base::MAX_FILE_BYTES;
use tempfile::TempDir;

const NULL_DEVICE: &str = "/dev/null";
/// What the redirections and builtins of one test may write together.
const MOST_BYTES: usize = 1 << 30;

pub(super) struct Sandbox {
    root: TempDir,
    /// The copy, which is `%s`.
    pub test: PathBuf,
    /// What `cd` changes.
    pub current: PathBuf,
    /// The folder of the real file, if the test is saved.
    real_folder: Option<PathBuf>,
    /// Each file that is a part of the test, with the number of lines before it.
    pub parts: Vec<(PathBuf, u32)>,
    bytes_written: usize,
}

impl Sandbox {
    pub fn new(path: Option<&Path>, text: &str) -> io::Result<Self> {
        let root = tempfile::Builder::new().prefix("spirv-lens-").tempdir()?;
        let name = path.and_then(Path::file_name).unwrap_or("test.ll".as_ref());
        let test = root.path().join("source").join(name);
        let current = root.path().join("Output");
        fs::create_dir(root.path().join("source"))?;
        fs::create_dir(&current)?;
        fs::write(&test, text)?;
        let absolute = path.and_then(|path| std::path::absolute(path).ok());
        let real_folder = absolute.and_then(|path| path.parent()?.canonicalize().ok());
        Ok(Self {
            parts: vec![(test.clone(), 0)],
            root,
            test,
            current,
            real_folder,
            bytes_written: 0,
        })
    }

    /// Where a test starts, and where `%t` is.
    pub fn output(&self) -> PathBuf {
        self.root.path().join("Output")
    }

    /// The file that `word` names, or why a program may not have it.
    pub fn resolve(&self, word: &str) -> Result<PathBuf, String> {
        if word == NULL_DEVICE {
            let null = self.root.path().join("null");
            File::create(&null).map_err(|error| error.to_string())?;
            return Ok(null);
        }
        let written = self.current.join(word);
        let path = without_dots(&written);
        let source = self.root.path().join("source");
        let limit = if written.starts_with(&source) { &source } else { self.root.path() };
        if !path.starts_with(limit) {
            let word = self.shortened(word);
            return Err(format!("`{word}` is neither a temporary file nor in the test's folder"));
        }
        if let Ok(relative) = path.strip_prefix(&source)
            && !path.exists()
        {
            self.copy_in(relative, &path)
                .map_err(|error| format!("`{}`: {error}", relative.display()))?;
        }
        Ok(path)
    }

    /// A file that does not exist is left for the program to complain of.
    fn copy_in(&self, relative: &Path, copy: &Path) -> io::Result<()> {
        let Some(folder) = &self.real_folder else { return Ok(()) };
        let Ok(real) = folder.join(relative).canonicalize() else { return Ok(()) };
        let about = real.metadata()?;
        if !real.starts_with(folder) {
            return Err(io::Error::other("it is a link that leads out of the test's folder"));
        }
        if !about.is_file() || about.len() > MAX_FILE_BYTES {
            return Err(io::Error::other("it is no plain file, or too large"));
        }
        fs::create_dir_all(copy.parent().unwrap_or(copy))?;
        fs::write(copy, fs::read(real)?)
    }

    /// `path` comes from [`Self::resolve`].
    pub fn append(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.spend(bytes.len())?;
        File::options().create(true).append(true).open(path)?.write_all(bytes)
    }

    /// Counts bytes that we handle ourselves, and that no limit on a process would stop.
    pub fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.bytes_written += bytes;
        if self.bytes_written > MOST_BYTES {
            return Err(io::Error::other(format!("the test writes over {} MiB", MOST_BYTES >> 20)));
        }
        Ok(())
    }

    /// The text without the random name of the folder.
    pub fn shortened(&self, text: &str) -> String {
        let root = format!("{}{}", self.root.path().display(), std::path::MAIN_SEPARATOR);
        text.replace(&format!("{root}source{}", std::path::MAIN_SEPARATOR), "").replace(&root, "")
    }
}

/// This is exact, since nothing in the sandbox can make a link.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}
