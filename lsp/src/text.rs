//! Converts between the protocol's positions and byte offsets.

use ropey::Rope;
use spirv_lens_base::Span;
use tower_lsp::lsp_types::{Position, Range};

/// What the characters of a position count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// A document's text as the editor sees it. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Text {
    rope: Rope,
    encoding: Encoding,
}

impl Text {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        Self { rope: Rope::from_str(text), encoding }
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.rope.len_bytes() as u32)
    }

    pub fn replace(&mut self, span: Span, text: &str) {
        let [start, end] = [span.start, span.end].map(|offset| self.rope.byte_to_char(offset as usize));
        self.rope.remove(start..end);
        self.rope.insert(start, text);
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(line) = self.rope.get_line(position.line as usize) else { return self.whole().end };
        let breaks = line.chars_at(line.len_chars()).reversed().take_while(|last| matches!(last, '\n' | '\r')).count();
        let line = line.slice(..line.len_chars() - breaks);
        let units = position.character as usize;
        let character = match self.encoding {
            Encoding::Utf8 => line.byte_to_char(units.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(units.min(line.len_utf16_cu())),
        };
        (self.rope.line_to_byte(position.line as usize) + line.char_to_byte(character)) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = offset.min(self.whole().end) as usize;
        let line = self.rope.byte_to_line(offset);
        let (text, within) = (self.rope.line(line), offset - self.rope.line_to_byte(line));
        let units = match self.encoding {
            Encoding::Utf8 => within,
            Encoding::Utf16 => text.char_to_utf16_cu(text.byte_to_char(within)),
        };
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}
