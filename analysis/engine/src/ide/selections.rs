//! The steps by which an editor widens a selection.

use spirv_lens_base::Span;

use super::either::{enclosing, function_at};
use crate::check::File;

pub(crate) fn selections(file: &File, offset: u32) -> Vec<Span> {
    let mut spans = enclosing(file, offset);
    if let Some(function) = function_at(file, offset) {
        spans.extend(function.children.iter().map(|block| block.span));
        spans.push(function.span);
    }
    spans.push(file.document().text().whole());

    spans.retain(|span| span.touches(offset));
    spans.sort_by_key(|span| span.len());
    // Each has to be wider than the one before it, and to hold it.
    spans.dedup_by(|outer, inner| outer == inner || !outer.covers(*inner));
    spans
}
