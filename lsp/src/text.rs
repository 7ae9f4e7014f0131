//! Converts between the protocol's positions and byte offsets.

use spirv_lens_base::{self as base, Span};
use spirv_lens_engine::{Text, Unit};
use tower_lsp::lsp_types::{Position, Range};

/// A text, with what the editor counts its columns in.
#[derive(Clone, Copy)]
pub struct Positions<'a>(pub &'a Text, pub Unit);

impl Positions<'_> {
    pub fn offset(self, position: Position) -> u32 {
        let [line, column] =
            [position.line, position.character].map(|from_zero| from_zero.saturating_add(1));
        self.0.offset(base::Position { line, column }, self.1)
    }

    pub fn span(self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn position(self, offset: u32) -> Position {
        let position = self.0.position(offset, self.1);
        Position::new(position.line - 1, position.column - 1)
    }

    /// How many columns the text takes.
    pub fn length(self, text: &str) -> u32 {
        (if self.1 == Unit::Byte || text.is_ascii() {
            text.len()
        } else {
            text.encode_utf16().count()
        }) as u32
    }

    pub fn range(self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}
