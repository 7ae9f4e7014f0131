use crate::Span;

/// A place as people count it: both from 1, the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Converts between byte offsets and lines. As in LLVM, only `\n` ends a line.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    len: u32,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self { starts: std::iter::once(0).chain(after_breaks).collect(), len: text.len() as u32 }
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The line, from 1, that holds `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn position(&self, text: &str, offset: u32) -> Position {
        let line = self.line(offset);
        let before = &text[Span::new(self.starts[line as usize - 1], offset)];
        Position { line, column: before.chars().count() as u32 + 1 }
    }

    /// A line, counted from 1, without its line break. A line past the last is the empty span at
    /// the end.
    pub fn line_span(&self, text: &str, line: u32) -> Span {
        let start_of = |line: u32| self.starts.get(line as usize).copied().unwrap_or(self.len);
        let start = start_of(line.saturating_sub(1));
        let content = text[Span::new(start, start_of(line))].trim_end_matches(['\n', '\r']);
        Span::new(start, start + content.len() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let text = "a\r\néé x\n";
        let index = LineIndex::new(text);
        assert_eq!(
            index.position(text, text.find('x').unwrap() as u32),
            Position { line: 2, column: 4 }
        );
        assert_eq!(index.position(text, text.len() as u32), Position { line: 3, column: 1 });
    }

    #[test]
    fn a_line_has_no_line_break() {
        let text = "a\r\nbc";
        let index = LineIndex::new(text);
        let lines = [1, 2, 3, 99].map(|line| &text[index.line_span(text, line)]);
        assert_eq!(lines, ["a", "bc", "", ""]);
    }
}
