//! An open file of OpenCL C or HLSL.
//!
//! Another server knows its language. We add the backend's diagnostics and the views, so such a file
//! is kept apart from the documents, and each other request finds none.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use spirv_lens_base::Cancel;
use spirv_lens_engine::{Analysis, Engine, SourceError, SourceLanguage, Stamps, Text};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use crate::abilities::Abilities;
use crate::snapshot::Snapshot;
use crate::text::Positions;

/// One version of the file. Cheap to clone.
#[derive(Clone)]
pub struct Source {
    pub uri: Url,
    pub version: i32,
    pub editor: Arc<Abilities>,
    pub text: Text,
    pub engine: Arc<Engine>,
    /// Cancelled when there is a newer version, or the file is closed.
    pub stale: Cancel,
    path: PathBuf,
    language: SourceLanguage,
    outcome: Arc<Mutex<Option<Outcome>>>,
    /// Of the last version that has compiled. What it has found stays until this one is checked.
    earlier: Option<Arc<Analysis>>,
}

/// The IR as a document, or why there is none.
pub type Compiled = Result<Snapshot, Arc<SourceError>>;

struct Outcome {
    compiled: Compiled,
    /// Of the other files that it depends on.
    stamps: Stamps,
}

impl Source {
    /// `None` for a document that is no source file.
    pub fn open(
        item: &TextDocumentItem,
        editor: Arc<Abilities>,
        engine: &Arc<Engine>,
    ) -> Option<Self> {
        let path = item.uri.to_file_path().ok().filter(|_| item.uri.scheme() == "file")?;
        let language = SourceLanguage::of_path(&path)?;
        Some(Self {
            uri: item.uri.clone(),
            version: item.version,
            editor,
            text: Text::new(&item.text),
            engine: engine.clone(),
            stale: Cancel::default(),
            language,
            path,
            outcome: Arc::default(),
            earlier: None,
        })
    }

    /// The next version. Each change applies to the text that the one before it has left.
    pub fn changed(&self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Self {
        let mut next = Self { version, ..self.refreshed(&self.engine) };
        for TextDocumentContentChangeEvent { range, text, .. } in changes {
            let replaced = range.map_or(next.text.whole(), |range| next.positions().span(range));
            next.text = next.text.replaced(replaced, &text);
        }
        next
    }

    /// The same text, to be compiled again.
    pub fn refreshed(&self, engine: &Arc<Engine>) -> Self {
        let compiled =
            self.if_compiled(|outcome| Some(outcome.compiled.as_ref().ok()?.analysis.clone()));
        Self {
            engine: engine.clone(),
            stale: Cancel::default(),
            outcome: Arc::default(),
            earlier: compiled.flatten().or(self.earlier.clone()),
            ..self.clone()
        }
    }

    /// Whether a header or `spirv-lens.toml` has changed since it was compiled.
    pub fn is_outdated(&self) -> bool {
        self.if_compiled(|outcome| outcome.stamps.have_changed()) == Some(true)
    }

    /// Common Lisp has the extension `.cl` too.
    pub fn is_lisp(&self) -> bool {
        let lines = (1..=self.text.line_count()).map(|line| self.text.line_text(line));
        let mut code = lines.filter(|line| !line.trim().is_empty());
        code.next().is_some_and(|first| first.trim_start().starts_with(['(', ';']))
    }

    pub fn positions(&self) -> Positions<'_> {
        Positions { text: &self.text, unit: self.editor.unit }
    }

    /// Runs clang, once for this version.
    pub fn compiled(&self) -> Compiled {
        let mut outcome = self.outcome();
        outcome.get_or_insert_with(|| self.compile()).compiled.clone()
    }

    fn compile(&self) -> Outcome {
        let mut stamps = Stamps::of_configuration(&self.path);
        let text = self.text.to_string();
        let document = self.engine.compile_source(&self.path, self.language, &text, &self.stale);
        let with_headers = match &document {
            Ok(document) => Some(document),
            Err(SourceError::Rejected(rejection)) => Some(&rejection.document),
            Err(_) => None,
        };
        if let Some(compilation) = with_headers.and_then(|document| document.compilation()) {
            stamps.add(&compilation.headers);
        }
        let analysis = document.and_then(|document| Ok(self.engine.analyze(Arc::new(document))?));
        Outcome { compiled: analysis.map(|it| self.snapshot(it)).map_err(Arc::new), stamps }
    }

    fn snapshot(&self, mut analysis: Analysis) -> Snapshot {
        if let Some(earlier) = &self.earlier {
            analysis.remember(earlier);
        }
        Snapshot {
            uri: self.uri.clone(),
            version: self.version,
            editor: self.editor.clone(),
            analysis: Arc::new(analysis),
            setup_error: None,
            focus: None,
            stale: self.stale.clone(),
        }
    }

    fn outcome(&self) -> MutexGuard<'_, Option<Outcome>> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// This never waits for clang.
    fn if_compiled<T>(&self, read: impl FnOnce(&Outcome) -> T) -> Option<T> {
        self.outcome.try_lock().ok()?.as_ref().map(read)
    }
}
