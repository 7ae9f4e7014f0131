use serde::Serialize;

use super::origin::Traced;
use crate::document::Document;
use crate::triage;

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
    diagnostics: Vec<Traced>,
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
    pub fn new(file: &str, document: &Document, comparison: triage::Comparison) -> Self {
        let side = |side: triage::Side| Side {
            backend: side.backend,
            verdict: side.outcome.name(),
            refusal: side.refusal,
            diagnostics: Traced::all(file, document, side.errors),
        };
        let feature = |(name, declared)| Feature { name, declared };
        let line = |each: triage::LineDifference| LineDifference {
            line: each.line.map(|line| document.shown_line(document.text().indented_start(line))),
            spirv: each.instructions,
        };
        Self {
            file: file.to_owned(),
            differs: comparison.verdicts_differ() || comparison.code_differs(),
            backends: comparison.sides.into_iter().map(side).collect(),
            capabilities: comparison.features.into_iter().map(feature).collect(),
            lines: comparison.lines.into_iter().map(line).collect(),
        }
    }
}
