//! Finds a file that debug info names, and tells whether it is still the one that was compiled.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use md5::{Digest, Md5};
use spirv_lens_llvm::view::DebugFile;

use crate::document::{Document, Text};

const LARGEST_BYTES: u64 = 16 << 20;
/// A checkout or a copy writes its files within so long, in any order.
const SAME_MOMENT: Duration = Duration::from_secs(2);

/// A stranger's module can name any file of this machine, so only source code is ever quoted.
const SOURCE_EXTENSIONS: &str = "c cc cl clcpp comp cpp cu cuh cxx d di f90 frag fx fxh geom glsl \
    h hh hip hlsl hlsli hpp hxx inc inl jl mesh metal mlir mojo py rs slang task tesc tese vert \
    wgsl zig";

#[derive(Debug)]
pub struct SourceFile {
    /// Where it is, or else where debug info says that it is.
    pub path: PathBuf,
    pub freshness: Freshness,
    /// It is the file that the user has opened, and we have compiled.
    pub is_opened: bool,
    /// Only if its lines may be those that were compiled.
    text: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    /// Nothing says that it has changed.
    Current,
    /// There is no checksum, and it was saved after the module.
    Newer,
    Changed,
    Missing,
    /// It is too large, or is not known to be source code.
    NotRead,
}

impl SourceFile {
    pub fn text(&self) -> Option<&Text> {
        self.text.as_ref()
    }

    pub fn exists(&self) -> bool {
        self.freshness != Freshness::Missing
    }

    pub fn absolute_path(&self) -> PathBuf {
        std::path::absolute(&self.path).unwrap_or(self.path.clone())
    }

    /// What reports call it: from the working folder, if it is in that.
    pub fn name(&self) -> String {
        let folder = std::env::current_dir().unwrap_or_default();
        let is_root = folder.parent().is_none();
        match self.path.strip_prefix(folder) {
            Ok(relative) if !is_root => relative.display().to_string(),
            _ => self.path.display().to_string(),
        }
    }

    pub(super) fn find(named: &DebugFile, document: &Document) -> Self {
        let as_named = Path::new(&named.directory).join(&named.filename);
        if let Some(opened) = Self::opened(document)
            && is_same_file(&as_named, &opened.path)
        {
            return opened;
        }
        let mut first = None;
        for path in candidates(&as_named, named, document) {
            let Some(file) = Self::read(path, named, document) else { continue };
            if file.text.is_some() {
                return file;
            }
            first.get_or_insert(file);
        }
        first.unwrap_or(Self::without_text(as_named, Freshness::Missing))
    }

    /// The source file that the document is compiled from.
    pub(super) fn opened(document: &Document) -> Option<Self> {
        let text = Some(document.compilation()?.text.clone());
        let path = document.path.clone()?;
        Some(Self { path, freshness: Freshness::Current, is_opened: true, text })
    }

    /// `None` if there is no such file.
    fn read(path: PathBuf, named: &DebugFile, document: &Document) -> Option<Self> {
        let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
        // A link with the name of source code may lead anywhere.
        let is_source = path.canonicalize().is_ok_and(|real| has_source_extension(&real));
        if metadata.len() > LARGEST_BYTES || (!is_source && named.md5.is_none()) {
            return Some(Self::without_text(path, Freshness::NotRead));
        }
        let Ok(bytes) = fs::read(&path) else {
            return Some(Self::without_text(path, Freshness::NotRead));
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let freshness = match &named.md5 {
            Some(md5) if has_checksum(&bytes, &text, md5) => Freshness::Current,
            Some(_) => return Some(Self::without_text(path, Freshness::Changed)),
            None if is_newer(&metadata, document) => Freshness::Newer,
            None => Freshness::Current,
        };
        Some(Self { path, freshness, is_opened: false, text: Some(Text::new(&text)) })
    }

    fn without_text(path: PathBuf, freshness: Freshness) -> Self {
        Self { path, freshness, is_opened: false, text: None }
    }
}

impl Freshness {
    pub fn name(self) -> &'static str {
        match self {
            Self::Current => "current",
            Self::Newer => "newer",
            Self::Changed => "changed",
            Self::Missing => "missing",
            Self::NotRead => "not-read",
        }
    }

    /// What the user has to know, in words that can follow the file's name.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Current => None,
            Self::Newer => Some("is newer than this module, and may have changed since"),
            Self::Changed => Some("has changed since it was compiled"),
            Self::Missing => Some("is missing"),
            Self::NotRead => Some("is not shown: it is unreadable, too large, or no source code"),
        }
    }
}

/// Where it is said to be, and where it is if it has been moved together with the module.
fn candidates(as_named: &Path, named: &DebugFile, document: &Document) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let folder = document.path.as_deref().and_then(Path::parent);
    // We have just compiled it, from our own working folder.
    if let Some(folder) = folder.filter(|_| document.compilation().is_none()) {
        paths.push(folder.join(as_named));
        paths.push(folder.join(&named.filename));
        let base_name = named.filename.rsplit(['/', '\\']).next().unwrap_or_default();
        paths.push(folder.join(base_name));
    }
    paths.push(as_named.to_owned());
    // This drops each `.`.
    paths.iter().map(|path| path.components().collect()).collect()
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    match (first.canonicalize(), second.canonicalize()) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

fn has_source_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}

/// A checkout on another system has other line breaks, and the same lines.
fn has_checksum(bytes: &[u8], text: &str, md5: &str) -> bool {
    let with_line_feeds = text.replace("\r\n", "\n");
    let with_returns = with_line_feeds.replace('\n', "\r\n");
    let forms = [bytes, with_line_feeds.as_bytes(), with_returns.as_bytes()];
    forms.iter().any(|form| format!("{:x}", Md5::digest(form)).eq_ignore_ascii_case(md5))
}

fn is_newer(source: &fs::Metadata, document: &Document) -> bool {
    let Some(path) = &document.path else { return false };
    if document.compilation().is_some() {
        return false;
    }
    match (source.modified(), path.metadata().and_then(|module| module.modified())) {
        (Ok(source), Ok(module)) => source.duration_since(module).is_ok_and(|it| it > SAME_MOMENT),
        _ => false,
    }
}
