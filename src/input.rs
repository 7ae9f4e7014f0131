//! Turns the paths on the command line into documents.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{
    Analysis, Document, Engine, Extras, Language, Rejection, SourceError, SourceLanguage,
    read_source,
};

/// Each file named, and the files in each folder named.
pub fn expand(paths: &[PathBuf], takes_sources: bool) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(files_in(path, takes_sources)?);
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

/// The `.ll`, `.spvasm` and `.spv` files in `folder` and below, except hidden and ignored ones, and
/// perhaps the source files. Fails if there is none.
pub fn files_in(folder: &Path, takes_sources: bool) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = search(folder, |path| Language::of_path(path).is_some() || is_source(path))?;
    let has_sources = files.iter().any(|path| is_source(path));
    files.retain(|path| takes_sources || !is_source(path));
    let kinds = if takes_sources {
        ".ll, .spvasm, .spv, .cl, .clcpp or .hlsl"
    } else {
        ".ll, .spvasm or .spv"
    };
    let hint = if has_sources { "; --sources takes its source files" } else { "" };
    ensure!(!files.is_empty(), "there is no {kinds} file in {}{hint}", folder.display());
    Ok(files)
}

pub fn is_source(path: &Path) -> bool {
    SourceLanguage::of_path(path).is_some()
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

/// The same, with the symbol of the `function` that the user has named. In a shader's source that is
/// the entry point to compile, unless an option names another.
pub fn analyze_function(
    engine: &Arc<Engine>,
    path: &Path,
    function: Option<&str>,
) -> anyhow::Result<(Analysis, Option<String>)> {
    let Some(function) = function else { return Ok((analyze(engine, path)?, None)) };
    let mut engine = engine.clone();
    if SourceLanguage::of_path(path) == Some(SourceLanguage::Hlsl)
        && engine.extras().entry.is_none()
    {
        let entry = Some(function.trim_start_matches('@').to_owned());
        engine = engine.with_extras(Extras { entry, ..engine.extras().clone() });
    }
    let analysis = analyze(&engine, path)?;
    let symbol = analysis.function_symbol(function)?;
    Ok((analysis, Some(symbol)))
}

pub fn read(engine: &Engine, path: &Path) -> anyhow::Result<Document> {
    let document = if is_standard_input(path) {
        engine.read(None, io::stdin())
    } else if path.is_dir() {
        bail!("{} is a folder; this command takes one file", path.display());
    } else if let Some(language) = SourceLanguage::of_path(path) {
        return compile(engine, path, language);
    } else {
        engine.open(path)
    };
    document.with_context(|| format!("cannot read {}", name(path)))
}

fn compile(engine: &Engine, path: &Path, language: SourceLanguage) -> anyhow::Result<Document> {
    let text = read_source(path).with_context(|| format!("cannot read {}", name(path)))?;
    let compiled = engine.compile_source(path, language, &text, &Cancel::default());
    compiled.with_context(|| format!("cannot compile {}", name(path)))
}

/// clang's errors, if they are what has gone wrong.
pub fn rejection(error: &anyhow::Error) -> Option<&Rejection> {
    match error.downcast_ref()? {
        SourceError::Rejected(rejection) => Some(rejection),
        _ => None,
    }
}

/// The same, or else the error as it was.
pub fn into_rejection(error: anyhow::Error) -> anyhow::Result<Box<Rejection>> {
    if rejection(&error).is_none() {
        return Err(error);
    }
    match error.downcast()? {
        SourceError::Rejected(rejection) => Ok(rejection),
        other => Err(other.into()),
    }
}

/// Where the code for a line of the user's file starts.
pub fn offset_of_line(document: &Document, line: u32) -> anyhow::Result<u32> {
    let count = document.shown_text().line_count();
    ensure!(line <= count, "there is no line {line}: the file has {count}");
    document.offset_of_shown_line(line).with_context(|| format!("line {line} has become no IR"))
}
