//! What the features of both languages do with spans.

use std::borrow::Cow;

use spirv_lens_base::Span;

use crate::document::Text;

/// The lines that `span` meets.
pub(super) fn whole_lines(text: &Text, span: Span) -> Span {
    let first = text.line_span(text.line(span.start));
    let last = text.line_span(text.line(span.end));
    Span::new(first.start, last.end.max(span.end))
}

/// The part of its line that is before `offset`.
pub(super) fn line_before(text: &Text, offset: u32) -> Cow<'_, str> {
    let line = text.line_span(text.line(offset));
    text.slice(Span::new(line.start.min(offset), offset))
}

/// From the first to the last of each run of neighbours that have the same key. What has no key is
/// in no run.
pub(super) fn runs<Key: PartialEq>(parts: impl Iterator<Item = (Option<Key>, Span)>) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    let mut previous = None;
    for (key, span) in parts {
        if key.is_some() {
            match runs.last_mut() {
                Some(run) if key == previous => run.end = span.end,
                _ => runs.push(span),
            }
        }
        previous = key;
    }
    runs
}
