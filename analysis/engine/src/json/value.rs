use serde::Serialize;
use spirv_lens_base::Span;

use crate::document::Document;
use crate::views::ValueType;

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

impl Value {
    pub fn new(document: &Document, pointer: ValueType) -> Self {
        let cast = |(span, pointee): (Span, String)| Cast {
            line: document.shown_line(span.start),
            pointee,
        };
        Self {
            function: pointer.function,
            value: pointer.value,
            line: document.shown_line(pointer.span.start),
            ty: pointer.ty,
            pointee: pointer.pointee,
            constant: pointer.constant,
            builtin: pointer.builtin,
            decorations: pointer.decorations,
            storage_class: pointer.storage_class,
            source: pointer.source.name(),
            evidence: pointer.evidence,
            selects: pointer.selects,
            casts: pointer.casts.into_iter().map(cast).collect(),
        }
    }
}
