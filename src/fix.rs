//! `check --fix`: writes what the engine has fixed, and no byte besides.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use spirv_lens_base::{Cancel, Rewrite};
use spirv_lens_engine::Engine;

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
            Ok(titles) => progress.suspend(|| report_fixes(path, &titles)),
            Err(error) => {
                progress.suspend(|| report::error(format_args!("{error:#}")));
                status = Status::Incomplete;
            }
        }
        progress.advance();
    }
    Ok(status)
}

/// Gives the titles of the fixes that were applied.
fn file(engine: &Arc<Engine>, path: &Path, cancel: &Cancel) -> anyhow::Result<Vec<String>> {
    // The check that follows reports a file that cannot be read.
    let Ok(analysis) = input::analyze(engine, path) else { return Ok(Vec::new()) };
    let before = analysis.document().text().to_string();
    let fixed = analysis.fixed(cancel)?;
    let after = fixed.analysis.document().text().to_string();
    let mut rewrites = vec![Rewrite { path: path.to_owned(), before, after }];
    rewrites.extend(fixed.configuration);
    for rewrite in rewrites {
        if rewrite.before != rewrite.after {
            write(&rewrite).with_context(|| format!("cannot fix {}", rewrite.path.display()))?;
        }
    }
    Ok(fixed.applied)
}

fn report_fixes(path: &Path, titles: &[String]) {
    for title in titles {
        report::fixed(format_args!("{}: {title}", path.display()));
    }
}

/// Replaces the file in one step, so that an interruption leaves the old one or the new one.
pub fn write(rewrite: &Rewrite) -> anyhow::Result<()> {
    let path = rewrite.path.canonicalize()?;
    let on_disk = fs::read(&path)?;
    let permissions = fs::metadata(&path)?.permissions();
    // The file has to be the text that was fixed, apart from a byte order mark, which it keeps.
    let mark = match on_disk.strip_suffix(rewrite.before.as_bytes()) {
        Some(mark @ (b"" | BYTE_ORDER_MARK)) => mark,
        _ => bail!("it is not UTF-8, or it has changed meanwhile; save it as UTF-8 and try again"),
    };
    ensure!(!permissions.readonly(), "it is read-only");
    let folder = path.parent().context("it is in no folder")?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(mark)?;
    file.write_all(rewrite.after.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
