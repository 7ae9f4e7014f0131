//! Converts between the protocol's positions, which count from 0, and byte offsets.

use spirv_lens_base::{self as base, Span};
use spirv_lens_engine::{Text, Unit};
use tower_lsp::lsp_types::{Position, Range};

// Stand-ins for what is not Unicode in an editor's text. Each is as long as what it stands for, in
// UTF-8 and in UTF-16, so the columns after it are still the editor's.
pub const FOR_A_BYTE: char = '\x1A';
pub const FOR_A_SURROGATE: char = char::REPLACEMENT_CHARACTER;

/// Whether writing `text` back to the editor might lose something that it has there.
pub fn has_stand_in(text: &str) -> bool {
    text.contains([FOR_A_BYTE, FOR_A_SURROGATE])
}

/// A text, with what the editor counts its columns in.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub text: &'a Text,
    pub unit: Unit,
}

impl Positions<'_> {
    pub fn offset(self, position: Position) -> u32 {
        let line = position.line.saturating_add(1);
        let column = position.character.saturating_add(1);
        self.text.offset(base::Position { line, column }, self.unit)
    }

    /// A range whose end comes before its start is turned around.
    pub fn span(self, range: Range) -> Span {
        let start = self.offset(range.start);
        let end = self.offset(range.end);
        Span::new(start.min(end), start.max(end))
    }

    pub fn position(self, offset: u32) -> Position {
        let position = self.text.position(offset, self.unit);
        Position::new(position.line - 1, position.column - 1)
    }

    pub fn range(self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// How many columns `piece` takes.
    pub fn length(self, piece: &str) -> u32 {
        if self.unit == Unit::Byte || piece.is_ascii() {
            piece.len() as u32
        } else {
            piece.encode_utf16().count() as u32
        }
    }
}
