//! One version of an open document.

use std::path::PathBuf;
use std::sync::Arc;

use spirv_lens_base::{Cancel, Diagnostic, Span};
use spirv_lens_engine::{Analysis, Document, Engine, Language, LineOrigins, SourceLine, Text};
use tower_lsp::lsp_types::{
    Location, Position, Range, TextDocumentContentChangeEvent, TextDocumentItem, Url,
};

use crate::abilities::Abilities;
use crate::text::Positions;

/// Each change costs as much as the function that it is in. So more than these, as after a rename,
/// are made in the text, which is then parsed once.
const MOST_SINGLE_CHANGES: usize = 4;

/// Cheap to clone: each piece of work on the document holds one.
#[derive(Clone)]
pub struct Snapshot {
    pub uri: Url,
    pub version: i32,
    pub editor: Arc<Abilities>,
    pub analysis: Arc<Analysis>,
    /// What is wrong with `spirv-lens.toml`. The analysis then goes without it.
    pub setup_error: Option<String>,
    /// Where the last edit was.
    pub focus: Option<u32>,
    /// Cancelled when there is a newer version, or the document is closed.
    pub stale: Cancel,
}

impl Snapshot {
    pub fn open(item: &TextDocumentItem, editor: Arc<Abilities>, engine: &Arc<Engine>) -> Self {
        let document = Arc::new(Document::new(path_of(&item.uri), language_of(item), &item.text));
        let (analysis, setup_error) = analyze(engine, document);
        Self {
            uri: item.uri.clone(),
            version: item.version,
            editor,
            analysis,
            setup_error,
            focus: None,
            stale: Cancel::default(),
        }
    }

    /// The next version. Each change applies to the text that the one before it has left.
    pub fn changed(&self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Self {
        let mut next = Self { version, stale: Cancel::default(), ..self.clone() };
        if changes.len() <= MOST_SINGLE_CHANGES {
            changes.iter().for_each(|change| next.apply(change));
            return next;
        }
        let mut text = self.text().clone();
        for change in changes {
            let replaced = change
                .range
                .map(|range| Positions { text: &text, unit: self.editor.unit }.span(range));
            text = text.replaced(replaced.unwrap_or(text.whole()), &change.text);
        }
        let text = text.to_string();
        next.apply(&TextDocumentContentChangeEvent { range: None, range_length: None, text });
        next
    }

    fn apply(&mut self, change: &TextDocumentContentChangeEvent) {
        let replaced = match change.range {
            Some(range) => self.span(range),
            None => self.text().whole(),
        };
        // An editor may send the whole text for one changed word.
        let (span, replacement) = self.text().narrowed(replaced, &change.text);
        self.analysis = Arc::new(self.analysis.edited(span, replacement));
        self.focus = Some(span.start);
    }

    /// The same text under settings that may have changed.
    pub fn refreshed(&self, engine: &Arc<Engine>) -> Self {
        let (analysis, setup_error) = analyze(engine, self.document().clone());
        Self { analysis, setup_error, stale: Cancel::default(), ..self.clone() }
    }

    /// Whether its `spirv-lens.toml` has changed.
    pub fn is_outdated(&self) -> bool {
        match self.analysis.configuration_change() {
            // A file that had an error and can now be read has changed too.
            Ok(has_changed) => has_changed || self.setup_error.is_some(),
            Err(error) => self.setup_error != Some(error.to_string()),
        }
    }

    /// What is known now, without starting a process.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.analysis.known_diagnostics();
        if let Some(cause) = &self.setup_error {
            diagnostics.insert(0, could_not_check(cause));
        }
        diagnostics
    }

    pub fn document(&self) -> &Arc<Document> {
        self.analysis.document()
    }

    /// The text that the editor has.
    pub fn text(&self) -> &Text {
        self.document().shown_text()
    }

    pub fn positions(&self) -> Positions<'_> {
        Positions { text: self.text(), unit: self.editor.unit }
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.positions().offset(position)
    }

    /// The place in the module. In a source file, that is where the code for the line starts, or
    /// else that for the next line that has any.
    pub fn module_offset(&self, position: Position) -> u32 {
        if self.document().compilation().is_none() {
            return self.offset(position);
        }
        let module = self.document().text();
        let origins = LineOrigins::new(self.document(), 1..=module.line_count());
        let mut lines = position.line.saturating_add(1)..=self.text().line_count();
        let first = lines.find_map(|line| origins.lines_from(SourceLine { file: 0, line }).first());
        first.map_or(0, |&line| module.indented_start(line))
    }

    pub fn span(&self, range: Range) -> Span {
        self.positions().span(range)
    }

    pub fn range(&self, span: Span) -> Range {
        self.positions().range(span)
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }

    /// What reports call the document.
    pub fn name(&self) -> String {
        match &self.document().path {
            Some(path) => path.display().to_string(),
            None => self.uri.to_string(),
        }
    }
}

pub fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() == "file" { uri.to_file_path().ok() } else { None }
}

pub fn language_of(item: &TextDocumentItem) -> Language {
    match item.language_id.as_str() {
        "llvm" => Language::Ir,
        "spirv" | "spvasm" => Language::Assembly,
        _ => Language::of(path_of(&item.uri).as_deref(), &item.text),
    }
}

/// The analysis, and what is wrong with `spirv-lens.toml`.
fn analyze(engine: &Arc<Engine>, document: Arc<Document>) -> (Arc<Analysis>, Option<String>) {
    match engine.analyze(document.clone()) {
        Ok(analysis) => (Arc::new(analysis), None),
        Err(error) => (Arc::new(engine.analyze_unconfigured(document)), Some(error.to_string())),
    }
}

pub fn could_not_check(cause: &str) -> Diagnostic {
    let message = format!("this file cannot be checked fully: {cause}");
    Diagnostic::error("backend/setup", Span::default(), message)
}
