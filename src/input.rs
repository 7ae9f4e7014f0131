//! Turns the paths on the command line into documents.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use spirv_lens_engine::{Analysis, Document, Engine, Language, Text};

pub const STANDARD_INPUT: &str = "-";

/// Each file named, and the `.ll`, `.spvasm` and `.spv` files in each folder named, except hidden
/// and ignored ones.
pub fn expand(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in
            ignore::WalkBuilder::new(path).require_git(false).sort_by_file_path(Path::cmp).build()
        {
            let path = entry?.into_path();
            if Language::of_path(&path).is_some() && path.is_file() {
                files.push(path);
            }
        }
        if files.len() == before {
            bail!("there is no .ll, .spvasm or .spv file in {}", path.display());
        }
    }
    Ok(files)
}

/// What reports call the file.
pub fn name(path: &Path) -> String {
    if path == Path::new(STANDARD_INPUT) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

pub fn analyze(engine: &Arc<Engine>, path: &Path) -> anyhow::Result<Analysis> {
    Ok(engine.analyze(Arc::new(read(engine, path)?))?)
}

pub fn read(engine: &Engine, path: &Path) -> anyhow::Result<Document> {
    let document = if path == Path::new(STANDARD_INPUT) {
        engine.read(None, io::stdin())
    } else if path.is_dir() {
        bail!("{} is a folder; this command takes one file", path.display());
    } else {
        engine.open(path)
    };
    document.with_context(|| format!("cannot read {}", name(path)))
}

/// Where the text of a line starts.
pub fn offset_of_line(text: &Text, line: u32) -> anyhow::Result<u32> {
    ensure!(
        line <= text.line_count(),
        "there is no line {line}: the file has {}",
        text.line_count()
    );
    Ok(text.line_span(line).end - text.line_text(line).trim_start().len() as u32)
}
