//! The JSON that the commands print and the server sends. Programs rely on it: add fields, and change none.
//!
//! Lines and columns count from 1, and columns count characters.

use serde::Serialize;
use spirv_lens_base as base;

use crate::{Document, Origin, Text, Unit, ValueType};

#[derive(Debug, Serialize)]
pub struct Range {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

#[derive(Debug, Serialize)]
pub struct Diagnostic {
    file: String,
    #[serde(flatten)]
    range: Range,
    severity: &'static str,
    code: &'static str,
    message: String,
    source: &'static str,
    silent: bool,
    notes: Vec<String>,
    related: Vec<Related>,
    fixes: Vec<Fix>,
}

#[derive(Debug, Serialize)]
struct Related {
    #[serde(flatten)]
    range: Range,
    message: String,
}

#[derive(Debug, Serialize)]
struct Fix {
    title: String,
    edits: Vec<Edit>,
    keeps_meaning: bool,
}

#[derive(Debug, Serialize)]
struct Edit {
    /// Only for an edit to another file than that of the diagnostic.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(flatten)]
    range: Range,
    text: String,
}

#[derive(Debug, Serialize)]
pub struct Diff {
    backend: String,
    diagnostics: Vec<Diagnostic>,
    spirv: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Row {
    text: String,
    readable: String,
    line: Option<u32>,
    origin: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Value {
    function: Option<String>,
    value: String,
    line: u32,
    #[serde(rename = "type")]
    ty: String,
    pointee: Option<String>,
    storage_class: Option<&'static str>,
    source: &'static str,
    evidence: Option<String>,
    selects: Option<String>,
    casts: Vec<Cast>,
    constant: Option<String>,
    builtin: Option<String>,
    decorations: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Cast {
    line: u32,
    pointee: String,
}

impl Range {
    fn new(text: &Text, span: base::Span) -> Self {
        let (start, end) = (text.position(span.start, Unit::Character), text.position(span.end, Unit::Character));
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

impl Diagnostic {
    pub fn new(file: &str, document: &Document, diagnostic: base::Diagnostic) -> Self {
        let related = |related: base::Related| Related {
            range: Range::new(document.text(), related.span),
            message: related.message,
        };
        let edit =
            |edit: base::Edit| Edit { file: None, range: Range::new(document.text(), edit.span), text: edit.text };
        let rewrite = |rewrite: base::Rewrite| {
            let before = Text::new(&rewrite.before);
            Edit {
                file: Some(rewrite.path.display().to_string()),
                range: Range::new(&before, before.whole()),
                text: rewrite.after,
            }
        };
        let fix = |fix: base::Fix| Fix {
            title: fix.title,
            edits: fix.edits.into_iter().map(edit).chain(fix.configuration.map(rewrite)).collect(),
            keeps_meaning: fix.keeps_meaning,
        };
        Self {
            file: file.to_owned(),
            range: Range::new(document.text(), diagnostic.span),
            severity: diagnostic.severity.name(),
            code: diagnostic.code,
            message: diagnostic.message,
            source: diagnostic.source.name(),
            silent: diagnostic.silent,
            notes: diagnostic.notes,
            related: diagnostic.related.into_iter().map(related).collect(),
            fixes: diagnostic.fixes.into_iter().map(fix).collect(),
        }
    }
}

impl Diff {
    pub fn new(file: &str, document: &Document, diff: crate::Diff) -> Self {
        let row = |row: crate::Row| {
            let origin = match row.origin {
                Origin::Exact => "exact",
                Origin::Inferred => "inferred",
                Origin::Module => "module",
            };
            Row { text: row.text, readable: row.readable, line: row.line, origin }
        };
        Self {
            backend: diff.backend,
            diagnostics: diff.diagnostics.into_iter().map(|each| Diagnostic::new(file, document, each)).collect(),
            spirv: diff.rows.into_iter().map(row).collect(),
        }
    }
}

impl Value {
    pub fn new(document: &Document, pointer: ValueType) -> Self {
        Self {
            function: pointer.function,
            value: pointer.value,
            line: document.text().line(pointer.span.start),
            ty: pointer.ty,
            pointee: pointer.pointee,
            constant: pointer.constant,
            builtin: pointer.builtin,
            decorations: pointer.decorations,
            storage_class: pointer.storage_class,
            source: pointer.source.name(),
            evidence: pointer.evidence,
            selects: pointer.selects,
            casts: pointer
                .casts
                .into_iter()
                .map(|(span, pointee)| Cast { line: document.text().line(span.start), pointee })
                .collect(),
        }
    }
}
