//! Turns the paths on the command line into documents.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use spirv_lens_engine::{Analysis, Document, Engine, Language, Text};

/// Each file named, and the files in each folder named.
pub fn expand(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(files_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

/// The `.ll`, `.spvasm` and `.spv` files in `folder` and below, except hidden and ignored ones.
/// Fails if there is none.
pub fn files_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let files = search(folder, |path| Language::of_path(path).is_some())?;
    ensure!(!files.is_empty(), "there is no .ll, .spvasm or .spv file in {}", folder.display());
    Ok(files)
}

/// The files in `folder` and below that are `wanted`, except hidden and ignored ones.
pub fn search(folder: &Path, wanted: impl Fn(&Path) -> bool) -> anyhow::Result<Vec<PathBuf>> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.require_git(false).sort_by_file_path(Path::cmp);
    let mut files = Vec::new();
    for entry in walk.build() {
        let path = entry?.into_path();
        if wanted(&path) && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What reports call the file.
pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn analyze(engine: &Arc<Engine>, path: &Path) -> anyhow::Result<Analysis> {
    let document = read(engine, path)?;
    Ok(engine.analyze(Arc::new(document))?)
}

pub fn read(engine: &Engine, path: &Path) -> anyhow::Result<Document> {
    let document = if is_standard_input(path) {
        engine.read(None, io::stdin())
    } else if path.is_dir() {
        bail!("{} is a folder; this command takes one file", path.display());
    } else {
        engine.open(path)
    };
    document.with_context(|| format!("cannot read {}", name(path)))
}

/// Where the text of a line starts, after its indentation.
pub fn offset_of_line(text: &Text, line: u32) -> anyhow::Result<u32> {
    let count = text.line_count();
    ensure!(line <= count, "there is no line {line}: the file has {count}");
    let length_without_indentation = text.line_text(line).trim_start().len() as u32;
    Ok(text.line_span(line).end - length_without_indentation)
}
