//! `check --fix`: writes what the engine has fixed, and no byte besides.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use spirv_lens_base::{Cancel, Rewrite};
use spirv_lens_engine::Engine;
use tempfile::NamedTempFile;

use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// One file after the other, since several may change one `spirv-lens.toml`.
pub fn files(engine: &Arc<Engine>, files: &[PathBuf], cancel: &Cancel) -> anyhow::Result<Status> {
    ensure!(
        !files.iter().any(|path| input::is_standard_input(path)),
        "--fix needs files, and cannot change standard input"
    );
    let progress = Progress::of_files(files.len());
    let mut status = Status::Clean;
    for path in files {
        progress.working_on(&input::name(path));
        match file(engine, path, cancel) {
            Ok(outcome) => progress.suspend(|| report_fixes(path, &outcome)),
            Err(error) => {
                progress.suspend(|| report::error(format_args!("{error:#}")));
                status = Status::Incomplete;
            }
        }
        progress.advance();
    }
    Ok(status)
}

#[derive(Default)]
struct Outcome {
    /// The titles of the fixes.
    applied: Vec<String>,
    /// Why others were left out.
    refusals: Vec<String>,
}

fn file(engine: &Arc<Engine>, path: &Path, cancel: &Cancel) -> anyhow::Result<Outcome> {
    // The check that follows reports a file that cannot be read.
    let Ok(analysis) = input::analyze(engine, path) else { return Ok(Outcome::default()) };
    let before = analysis.document().text().to_string();
    let (fixed, refusals) = analysis.fixed_with_refusals(cancel)?;
    let after = fixed.analysis.document().text().to_string();
    let mut rewrites = vec![Rewrite { path: path.to_owned(), before, after }];
    rewrites.extend(fixed.configuration);
    for rewrite in rewrites {
        if rewrite.before != rewrite.after {
            write(&rewrite).with_context(|| format!("cannot fix {}", rewrite.path.display()))?;
        }
    }
    Ok(Outcome { applied: fixed.applied, refusals })
}

fn report_fixes(path: &Path, outcome: &Outcome) {
    for title in &outcome.applied {
        report::fixed(format_args!("{}: {title}", path.display()));
    }
    for refusal in &outcome.refusals {
        report::warning(format_args!("{}: {refusal}", path.display()));
    }
}

/// Writes into the file itself, since a new one would not have its owner, attributes and hard
/// links. Until that has succeeded, a copy has the old text.
pub fn write(rewrite: &Rewrite) -> anyhow::Result<()> {
    let path = rewrite.path.canonicalize()?;
    let old = fs::read(&path)?;
    // The file has to be the text that was fixed, apart from a byte order mark, which it keeps.
    let mark = match old.strip_suffix(rewrite.before.as_bytes()) {
        Some(mark @ (b"" | BYTE_ORDER_MARK)) => mark,
        _ => bail!("it is not UTF-8, or it has changed meanwhile; save it as UTF-8 and try again"),
    };
    ensure!(!fs::metadata(&path)?.permissions().readonly(), "it is read-only");

    let mut file = File::options().write(true).open(&path)?;
    let mut copy = back_up(&path, &old).context("cannot make a backup copy")?;
    let Err(error) = overwrite(&mut file, &[mark, rewrite.after.as_bytes()].concat()) else {
        return Ok(());
    };
    if overwrite(&mut file, &old).is_err() {
        copy.disable_cleanup(true);
        bail!("{error}; its old text is in {}", copy.path().display());
    }
    bail!("{error}; it is unchanged")
}

/// Beside the file, where the user finds it after a crash, unless that folder takes no new files.
fn back_up(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("spirv-lens-").suffix(".orig");
    let folder = path.parent().unwrap_or(path);
    let mut copy = builder.tempfile_in(folder).or_else(|_| builder.tempfile())?;
    copy.write_all(contents)?;
    copy.as_file().sync_all()?;
    Ok(copy)
}

fn overwrite(file: &mut File, contents: &[u8]) -> io::Result<()> {
    // This comes first, so that a limit on the size strikes before any byte has changed.
    file.set_len(contents.len() as u64)?;
    file.rewind()?;
    file.write_all(contents)?;
    file.sync_all()
}
