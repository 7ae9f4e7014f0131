//! The open documents, each at its latest version.

use std::sync::Arc;

use spirv_lens_base::Cancel;
use spirv_lens_engine::{Analysis, Document, Engine, Language, Unit};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use crate::text::Positions;

/// One version of an open document. Work on it holds a clone, and stops when `stale` says so.
#[derive(Clone)]
pub struct Snapshot {
    pub uri: Url,
    pub version: i32,
    unit: Unit,
    document: Arc<Document>,
    /// The error says what is wrong with `spirv-lens.toml`.
    pub analysis: Result<Arc<Analysis>, String>,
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
        let document = Arc::new(Document::new(path, language, &item.text));
        let analysis = analyze(engine, &document);
        Self { uri: item.uri, version: item.version, unit, document, analysis, stale: Cancel::default() }
    }

    pub fn changed(&self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Self {
        let apply = |document: Arc<Document>, change: TextDocumentContentChangeEvent| {
            let span =
                change.range.map_or(document.text().whole(), |range| Positions(document.text(), self.unit).span(range));
            Arc::new(document.edited(span, &change.text))
        };
        let document = changes.into_iter().fold(self.document.clone(), apply);
        let analysis = self.analysis.clone().map(|previous| Arc::new(previous.followed_by(document.clone())));
        Self { version, document, analysis, stale: Cancel::default(), ..self.clone() }
    }

    /// The same text under settings that may have changed.
    pub fn refreshed(&self, engine: &Arc<Engine>) -> Self {
        Self { analysis: analyze(engine, &self.document), stale: Cancel::default(), ..self.clone() }
    }

    pub fn positions(&self) -> Positions<'_> {
        Positions(self.document.text(), self.unit)
    }
}

fn analyze(engine: &Arc<Engine>, document: &Arc<Document>) -> Result<Arc<Analysis>, String> {
    engine.analyze(document.clone()).map(Arc::new).map_err(|error| error.to_string())
}
