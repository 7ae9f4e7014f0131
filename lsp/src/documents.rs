//! The open documents, each at its latest version.

use std::sync::Arc;

use spirv_lens_base::{Cancel, Span};
use spirv_lens_engine::{Analysis, Document, Engine};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use crate::text::{Encoding, Text};

/// One version of an open document. Work on it holds a clone, and stops when `stale` says so.
#[derive(Clone)]
pub struct Snapshot {
    pub uri: Url,
    pub version: i32,
    pub text: Text,
    document: Arc<Document>,
    /// The error says what is wrong with `spirv-lens.toml`.
    pub analysis: Result<Arc<Analysis>, String>,
    pub stale: Cancel,
}

impl Snapshot {
    pub fn open(item: TextDocumentItem, encoding: Encoding, engine: &Arc<Engine>) -> Self {
        let text = Text::new(&item.text, encoding);
        let path = item.uri.to_file_path().ok().filter(|_| item.uri.scheme() == "file");
        let document = Document::new(path, hide_byte_order_mark(item.text));
        Self::new(item.uri, item.version, text, Arc::new(document), engine)
    }

    pub fn changed(&self, version: i32, changes: Vec<TextDocumentContentChangeEvent>, engine: &Arc<Engine>) -> Self {
        let (mut text, mut document) = (self.text.clone(), self.document.clone());
        for change in changes {
            let span: Span = change.range.map_or(text.whole(), |range| text.span(range));
            text.replace(span, &change.text);
            let replacement = if span.start == 0 { hide_byte_order_mark(change.text) } else { change.text };
            document = Arc::new(document.edited(span, &replacement));
        }
        Self::new(self.uri.clone(), version, text, document, engine)
    }

    fn new(uri: Url, version: i32, text: Text, document: Arc<Document>, engine: &Arc<Engine>) -> Self {
        let analysis = engine.analyze(document.clone()).map(Arc::new).map_err(|error| error.to_string());
        Self { uri, version, text, document, analysis, stale: Cancel::default() }
    }
}

/// llc refuses the mark. Three spaces in its place keep every offset.
fn hide_byte_order_mark(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text.replace_range(..3, "   ");
    }
    text
}
