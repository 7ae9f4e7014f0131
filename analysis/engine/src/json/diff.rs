use serde::Serialize;
use spirv_lens_backend::Origin;

use super::origin::{Place, Traced};
use crate::document::Document;
use crate::origin::Origins;
use crate::project::Rejection;
use crate::views::replay::{Hints, Spot};
use crate::views::{self, Extent};

#[derive(Debug, Serialize)]
pub struct Diff {
    backend: String,
    extent: &'static str,
    diagnostics: Vec<Traced>,
    spirv: Vec<Row>,
    /// For a source file, the command that has made its IR.
    #[serde(skip_serializing_if = "Option::is_none")]
    clang: Option<String>,
    /// That IR.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ir: Vec<IrLine>,
}

#[derive(Debug, Serialize)]
struct IrLine {
    text: String,
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

#[derive(Debug, Serialize)]
struct Row {
    text: String,
    readable: String,
    line: Option<u32>,
    origin: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checks: Vec<u32>,
    /// For a source file, where `line` is one of that, the line of its IR.
    #[serde(skip_serializing_if = "Option::is_none")]
    ir_line: Option<u32>,
    /// For IR, the place that the debug info of `line` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Place>,
    /// What it holds in a run, if an editor shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

impl Diff {
    pub fn new(file: &str, document: &Document, diff: views::Diff) -> Self {
        let extent = match diff.extent {
            Extent::Whole => "whole",
            Extent::Slice => "slice",
            Extent::Remainder => "remainder",
        };
        let mut origins = Origins::new(document);
        let rows = diff.rows.into_iter().map(|each| Row::new(document, &mut origins, each));
        Self {
            backend: diff.backend,
            extent,
            diagnostics: Traced::all(file, document, diff.diagnostics),
            spirv: rows.collect(),
            clang: document.compilation().map(|compilation| compilation.command.clone()),
            ir: ir_lines(document, &mut origins),
        }
    }

    /// With the values of a run beside the instructions, and beside the lines of a source's IR.
    #[doc(hidden)]
    pub fn with_values(file: &str, document: &Document, diff: views::Diff, values: &Hints) -> Self {
        let spots: Vec<_> = (0..diff.rows.len()).map(|row| diff.spot_of(row)).collect();
        let mut this = Self::new(file, document, diff);
        for (row, spot) in this.spirv.iter_mut().zip(spots) {
            row.value = spot.and_then(|spot| values.get(&spot).cloned());
        }
        for (number, line) in (1..).zip(&mut this.ir) {
            line.value = values.get(&Spot::Line(number)).cloned();
        }
        this
    }

    /// For a source that gives no IR.
    #[doc(hidden)]
    pub fn rejected(file: &str, rejection: &Rejection) -> Self {
        let Rejection { document, errors } = rejection;
        let diagnostics = errors.iter().map(|each| Traced::new(file, document, each.clone()));
        let empty = Self::new(file, document, views::Diff::default());
        Self { diagnostics: diagnostics.collect(), ..empty }
    }
}

impl Row {
    fn new(document: &Document, origins: &mut Origins, row: views::Row) -> Self {
        let (mut line, mut origin) = (row.line, row.origin);
        let (mut ir_line, mut source) = (None, None);
        if document.compilation().is_some() {
            let shown = row.line.and_then(|line| origins.shown_for_line(line));
            (ir_line, line) = (row.line, shown.map(|(line, _)| line));
            if origin == Origin::Exact && !shown.is_some_and(|(_, is_exact)| is_exact) {
                origin = Origin::Inferred;
            }
        } else if let Some(place) = row.line.and_then(|line| origins.beside(line)) {
            source = Some(Place::absolute(&place));
        }
        let origin = match origin {
            Origin::Exact => "exact",
            Origin::Inferred => "inferred",
            Origin::Module => "module",
        };
        let views::Row { text, readable, checks, .. } = row;
        Self { text, readable, line, origin, checks, ir_line, source, value: None }
    }
}

fn ir_lines(document: &Document, origins: &mut Origins) -> Vec<IrLine> {
    if document.compilation().is_none() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    // The line break at the end starts no line.
    for number in 1..document.text().line_count() {
        let place = origins.beside(number).filter(|place| place.file.is_opened);
        let text = document.text().line_text(number).into_owned();
        lines.push(IrLine { text, line: place.map(|place| place.line), value: None });
    }
    lines
}
