//! Leads from an instruction to its line of the source program.

use spirv_lens_base::{Span, abbreviate};

use super::answers::Hover;
use super::either::definition;
use crate::check::File;
use crate::document::Document;
use crate::origin::{Origins, SourcePlace};

const LONGEST_LINE: usize = 160;
const MOST_CALLS: usize = 8;

/// Adds the source line of the instruction at `offset`, and the calls that it is inlined at.
pub(super) fn add_to_hover(
    hover: Option<Hover>,
    document: &Document,
    offset: u32,
) -> Option<Hover> {
    let Some(origin) = Origins::new(document).at(offset) else { return hover };
    let mut hover = hover.unwrap_or_else(|| Hover {
        span: Span::at(offset),
        signature: document.code_on_line_of(offset),
        ..Hover::default()
    });
    for (depth, place) in origin.places().take(1 + MOST_CALLS).enumerate() {
        let relation = if depth == 0 { "From" } else { "Inlined at" };
        hover.facts.push(match place.line_text() {
            Some(text) => {
                // A backtick of the source would end the quote.
                let code = abbreviate(text.trim(), LONGEST_LINE).replace('`', "'");
                format!("{relation} {place}: `{code}`")
            }
            None => format!("{relation} {place}."),
        });
    }
    hover.facts.extend(origin.caveats().iter().map(|caveat| format!("Note that {caveat}.")));
    Some(hover)
}

/// The source line to go to from `offset`. There is none from a name that is defined elsewhere,
/// unless that is the `!dbg` itself.
pub(crate) fn source_definition(file: &File, offset: u32) -> Option<SourcePlace> {
    let text = file.document().text();
    if definition(file, offset).is_some_and(|span| !span.touches(offset)) {
        let before = text.slice(Span::new(text.line_span(text.line(offset)).start, offset));
        let is_in_number = |each: char| each.is_ascii_digit() || matches!(each, '!' | ' ');
        if !before.trim_end_matches(is_in_number).ends_with("!dbg") {
            return None;
        }
    }
    let origin = Origins::new(file.document()).at(offset)?;
    origin.places().find(|place| place.file.exists()).cloned()
}
