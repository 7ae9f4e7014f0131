use serde::{Serialize, Serializer};
use spirv_lens_base as base;

use crate::document::{Document, Text, Unit};
use crate::origin::Origins;

#[derive(Debug, Serialize)]
pub struct Range {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

#[derive(Debug, Serialize)]
pub struct Diagnostic {
    pub file: String,
    #[serde(flatten)]
    pub range: Range,
    pub severity: &'static str,
    pub code: &'static str,
    pub message: String,
    pub source: &'static str,
    pub silent: bool,
    /// In JSON, those that state a remedy are in `remedies`.
    #[serde(flatten, serialize_with = "notes_and_remedies")]
    pub notes: Vec<String>,
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
}

#[derive(Debug, Serialize)]
pub struct Related {
    #[serde(flatten)]
    pub range: Range,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    pub keeps_meaning: bool,
}

#[derive(Debug, Serialize)]
pub struct Edit {
    /// Only for an edit to another file than that of the diagnostic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(flatten)]
    pub range: Range,
    pub text: String,
}

impl Range {
    pub(super) fn new(text: &Text, span: base::Span) -> Self {
        let start = text.position(span.start, Unit::Character);
        let end = text.position(span.end, Unit::Character);
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

impl Diagnostic {
    pub fn new(file: &str, document: &Document, diagnostic: base::Diagnostic) -> Self {
        Self::on(file, document.shown_text(), Origins::new(document).show(diagnostic).diagnostic)
    }

    pub(super) fn on(file: &str, text: &Text, diagnostic: base::Diagnostic) -> Self {
        Self {
            file: file.to_owned(),
            range: Range::new(text, diagnostic.span),
            severity: diagnostic.severity.name(),
            code: diagnostic.code,
            message: diagnostic.message,
            source: diagnostic.source.name(),
            silent: diagnostic.silent,
            notes: diagnostic.notes,
            related: diagnostic.related.into_iter().map(|each| related(text, each)).collect(),
            fixes: diagnostic.fixes.into_iter().map(|each| fix(text, each)).collect(),
        }
    }
}

fn notes_and_remedies<S: Serializer>(all: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    let (mut notes, mut remedies) = (Vec::new(), Vec::new());
    for note in all {
        match base::Diagnostic::remedy_in(note) {
            Some(remedy) => remedies.push(remedy),
            None => notes.push(note.as_str()),
        }
    }
    serializer.collect_map([("notes", notes), ("remedies", remedies)])
}

fn related(text: &Text, related: base::Related) -> Related {
    Related { range: Range::new(text, related.span), message: related.message }
}

fn fix(text: &Text, fix: base::Fix) -> Fix {
    let mut edits = Vec::new();
    for edit in fix.edits {
        edits.push(Edit { file: None, range: Range::new(text, edit.span), text: edit.text });
    }
    if let Some(rewrite) = fix.configuration {
        let before = Text::new(&rewrite.before);
        edits.push(Edit {
            file: Some(rewrite.path.display().to_string()),
            range: Range::new(&before, before.whole()),
            text: rewrite.after,
        });
    }
    Fix { title: fix.title, edits, keeps_meaning: fix.keeps_meaning }
}
