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

/// One file after the other, since several may change one `spirv-lens.toml`.
pub fn files(engine: &Arc<Engine>, files: &[PathBuf], cancel: &Cancel) -> anyhow::Result<Status> {
    ensure!(
        !files.contains(&input::STANDARD_INPUT.into()),
        "--fix needs files, and cannot change standard input"
    );
    let (progress, mut status) = (Progress::of_files(files.len()), Status::Clean);
    for path in files {
        progress.working_on(&input::name(path));
        match file(engine, path, cancel) {
            Ok(applied) => progress.suspend(|| {
                applied
                    .iter()
                    .for_each(|title| report::fixed(format_args!("{}: {title}", path.display())))
            }),
            Err(error) => {
                progress.suspend(|| report::error(format_args!("{error:#}")));
                status = Status::Incomplete;
            }
        }
        progress.advance();
    }
    Ok(status)
}

fn file(engine: &Arc<Engine>, path: &Path, cancel: &Cancel) -> anyhow::Result<Vec<String>> {
    // The check that follows reports a file that cannot be read.
    let Ok(analysis) = input::analyze(engine, path) else { return Ok(Vec::new()) };
    let before = analysis.document().text().to_string();
    let fixed = analysis.fixed(cancel)?;
    let own = Rewrite {
        path: path.to_owned(),
        before,
        after: fixed.analysis.document().text().to_string(),
    };
    for rewrite in [own]
        .into_iter()
        .chain(fixed.configuration)
        .filter(|rewrite| rewrite.before != rewrite.after)
    {
        write(&rewrite).with_context(|| format!("cannot fix {}", rewrite.path.display()))?;
    }
    Ok(fixed.applied)
}

/// Replaces the file in one step, so that an interruption leaves the old one or the new one.
pub fn write(rewrite: &Rewrite) -> anyhow::Result<()> {
    let path = rewrite.path.canonicalize()?;
    let (bytes, permissions) = (fs::read(&path)?, fs::metadata(&path)?.permissions());
    let mark = match bytes.strip_suffix(rewrite.before.as_bytes()) {
        Some(mark @ (b"" | b"\xEF\xBB\xBF")) => mark,
        _ => bail!("it is not UTF-8, or it has changed meanwhile; save it as UTF-8 and try again"),
    };
    ensure!(!permissions.readonly(), "it is read-only");
    let mut file = tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    file.write_all(&[mark, rewrite.after.as_bytes()].concat())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
