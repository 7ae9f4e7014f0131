//! The JSON that the commands print and the server sends. Programs rely on it: add fields, and
//! change none.
//!
//! Lines and columns count from 1, and columns count characters.

use serde::Serialize;
use spirv_lens_base as base;

use crate::{Document, Extent, Form, LineChange, Origin, Text, Unit, ValueType};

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
        let (start, end) =
            (text.position(span.start, Unit::Character), text.position(span.end, Unit::Character));
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

impl Diagnostic {
    pub fn new(file: &str, document: &Document, diagnostic: base::Diagnostic) -> Self {
        let related = |related: base::Related| Related {
            range: Range::new(document.text(), related.span),
            message: related.message,
        };
        let edit = |edit: base::Edit| Edit {
            file: None,
            range: Range::new(document.text(), edit.span),
            text: edit.text,
        };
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
            extent: match diff.extent {
                Extent::Whole => "whole",
                Extent::Slice => "slice",
                Extent::Remainder => "remainder",
            },
            diagnostics: diff
                .diagnostics
                .into_iter()
                .map(|each| Diagnostic::new(file, document, each))
                .collect(),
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

#[derive(Debug, Serialize)]
pub struct Passes {
    backend: String,
    function: String,
    steps: Vec<Step>,
}

#[derive(Debug, Serialize)]
struct Step {
    name: String,
    title: String,
    explanation: Option<&'static str>,
    form: &'static str,
    lines: Vec<StepLine>,
    intrinsics: Vec<Intrinsic>,
    failure: Option<String>,
}

#[derive(Debug, Serialize)]
struct StepLine {
    text: String,
    line: Option<u32>,
    change: &'static str,
}

#[derive(Debug, Serialize)]
struct Intrinsic {
    name: &'static str,
    explanation: &'static str,
}

impl Passes {
    pub fn new(passes: crate::Passes) -> Self {
        let line = |line: crate::StepLine| StepLine {
            text: line.text,
            line: line.line,
            change: match line.change {
                LineChange::Kept => "kept",
                LineChange::Added => "added",
                LineChange::Removed => "removed",
            },
        };
        let step = |step: crate::Step| Step {
            name: step.name,
            title: step.title,
            explanation: step.explanation,
            form: match step.form {
                Form::Ir => "ir",
                Form::MachineIr => "machine-ir",
                Form::Spirv => "spirv",
            },
            lines: step.lines.into_iter().map(line).collect(),
            intrinsics: step
                .intrinsics
                .into_iter()
                .map(|(name, explanation)| Intrinsic { name, explanation })
                .collect(),
            failure: step.failure,
        };
        Self {
            backend: passes.backend,
            function: passes.function,
            steps: passes.steps.into_iter().map(step).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Graph {
    function: String,
    blocks: Vec<Block>,
}

#[derive(Debug, Serialize)]
struct Block {
    name: String,
    #[serde(flatten)]
    range: Range,
    detail: String,
    successors: Vec<usize>,
}

impl Graph {
    pub fn new(document: &Document, graph: crate::Graph) -> Self {
        let block = |(entry, successors): (crate::Entry, Vec<usize>)| Block {
            name: entry.name,
            range: Range::new(document.text(), entry.span),
            detail: entry.detail,
            successors,
        };
        Self {
            function: graph.function,
            blocks: graph.blocks.into_iter().zip(graph.successors).map(block).collect(),
        }
    }
}

/// Each inner list has one element for each of `backends`.
#[derive(Debug, Serialize)]
pub struct Comparison {
    file: String,
    differs: bool,
    backends: Vec<Side>,
    capabilities: Vec<Feature>,
    lines: Vec<LineDifference>,
}

#[derive(Debug, Serialize)]
struct Side {
    backend: String,
    verdict: &'static str,
    refusal: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
struct Feature {
    name: String,
    declared: Vec<bool>,
}

#[derive(Debug, Serialize)]
struct LineDifference {
    line: Option<u32>,
    spirv: Vec<Vec<String>>,
}

impl Comparison {
    pub fn new(file: &str, document: &Document, comparison: crate::Comparison) -> Self {
        let side = |side: crate::Side| Side {
            backend: side.backend,
            verdict: side.outcome.name(),
            refusal: side.refusal,
            diagnostics: side
                .errors
                .into_iter()
                .map(|each| Diagnostic::new(file, document, each))
                .collect(),
        };
        Self {
            file: file.to_owned(),
            differs: comparison.verdicts_differ() || comparison.code_differs(),
            backends: comparison.sides.into_iter().map(side).collect(),
            capabilities: comparison
                .features
                .into_iter()
                .map(|(name, declared)| Feature { name, declared })
                .collect(),
            lines: comparison
                .lines
                .into_iter()
                .map(|each| LineDifference { line: each.line, spirv: each.instructions })
                .collect(),
        }
    }
}
