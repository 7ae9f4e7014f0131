use serde::Serialize;
use spirv_lens_backend::Origin;

use super::diagnostic::Diagnostic;
use crate::document::Document;
use crate::views::{self, Extent};

#[derive(Debug, Serialize)]
pub struct Diff {
    backend: String,
    extent: &'static str,
    diagnostics: Vec<Diagnostic>,
    spirv: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Row {
    text: String,
    readable: String,
    line: Option<u32>,
    origin: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checks: Vec<u32>,
}

impl Diff {
    pub fn new(file: &str, document: &Document, diff: views::Diff) -> Self {
        let extent = match diff.extent {
            Extent::Whole => "whole",
            Extent::Slice => "slice",
            Extent::Remainder => "remainder",
        };
        Self {
            backend: diff.backend,
            extent,
            diagnostics: Diagnostic::all(file, document, diff.diagnostics),
            spirv: diff.rows.into_iter().map(row).collect(),
        }
    }
}

fn row(row: views::Row) -> Row {
    let origin = match row.origin {
        Origin::Exact => "exact",
        Origin::Inferred => "inferred",
        Origin::Module => "module",
    };
    Row { text: row.text, readable: row.readable, line: row.line, origin, checks: row.checks }
}
