//! One version of an open document.

use std::sync::Arc;

use spirv_lens_base::{Cancel, Diagnostic, Span};
use spirv_lens_engine::{Analysis, Document, Engine, Language, Unit};
use tower_lsp::lsp_types::{
    Location, Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Url,
};

use crate::text::Positions;

/// Work on it holds a clone, and stops when `stale` says so.
#[derive(Clone)]
pub struct Snapshot {
    pub uri: Url,
    pub version: i32,
    unit: Unit,
    pub analysis: Arc<Analysis>,
    /// What is wrong with `spirv-lens.toml`. The analysis then goes without it.
    pub setup_error: Option<String>,
    /// Where the last edit was.
    pub focus: Option<u32>,
    pub stale: Cancel,
}

impl Snapshot {
    pub fn open(item: TextDocumentItem, unit: Unit, engine: &Arc<Engine>) -> Self {
        let path = item.uri.to_file_path().ok().filter(|_| item.uri.scheme() == "file");
        let language = match item.language_id.as_str() {
            "llvm" => Language::Ir,
            "spirv" | "spvasm" => Language::Assembly,
            _ => Language::of(path.as_deref(), &item.text),
        };
        let (analysis, setup_error) =
            analyze(engine, Arc::new(Document::new(path, language, &item.text)));
        Self {
            uri: item.uri,
            version: item.version,
            unit,
            analysis,
            setup_error,
            focus: None,
            stale: Cancel::default(),
        }
    }

    pub fn changed(&self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Self {
        let apply = |current: Self, change: TextDocumentContentChangeEvent| {
            let text = current.document().text();
            let (span, new) = text.narrowed(
                change.range.map_or(text.whole(), |range| current.positions().span(range)),
                &change.text,
            );
            Self {
                analysis: Arc::new(current.analysis.edited(span, new)),
                focus: Some(span.start),
                ..current
            }
        };
        changes.into_iter().fold(Self { version, stale: Cancel::default(), ..self.clone() }, apply)
    }

    /// The same text under settings that may have changed.
    pub fn refreshed(&self, engine: &Arc<Engine>) -> Self {
        let (analysis, setup_error) = analyze(engine, self.document().clone());
        Self { analysis, setup_error, stale: Cancel::default(), ..self.clone() }
    }

    /// Whether its `spirv-lens.toml` has changed.
    pub fn is_outdated(&self) -> bool {
        self.analysis.configuration_change().map_or_else(
            |error| self.setup_error != Some(error.to_string()),
            |has_changed| has_changed || self.setup_error.is_some(),
        )
    }

    /// What is known now, without starting a process.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.setup_error
            .iter()
            .map(|cause| could_not_check(cause))
            .chain(self.analysis.known_diagnostics())
            .collect()
    }

    pub fn document(&self) -> &Arc<Document> {
        self.analysis.document()
    }

    pub fn positions(&self) -> Positions<'_> {
        Positions(self.document().text(), self.unit)
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.positions().offset(position)
    }

    pub fn range(&self, span: Span) -> Range {
        self.positions().range(span)
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }

    /// What reports call the document.
    pub fn name(&self) -> String {
        self.document()
            .path
            .as_ref()
            .map_or_else(|| self.uri.to_string(), |path| path.display().to_string())
    }
}

fn analyze(engine: &Arc<Engine>, document: Arc<Document>) -> (Arc<Analysis>, Option<String>) {
    match engine.analyze(document.clone()) {
        Ok(analysis) => (Arc::new(analysis), None),
        Err(error) => (Arc::new(engine.analyze_unconfigured(document)), Some(error.to_string())),
    }
}

pub fn could_not_check(cause: &str) -> Diagnostic {
    Diagnostic::error(
        "backend/setup",
        Span::default(),
        format!("this file cannot be checked fully: {cause}"),
    )
}
