//! A document's text, with its lines and columns. An edit costs the same at any size, and clones
//! are cheap.

use std::borrow::Cow;
use std::fmt;

use ropey::{Rope, RopeSlice};
use spirv_lens_base::{Position, Span};

use super::lines::common_lines;

#[derive(Clone, Debug)]
pub struct Text(Rope);

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Byte,
    Character,
    Utf16,
}

impl Text {
    pub fn new(text: &str) -> Self {
        Self(Rope::from_str(text))
    }

    pub(super) fn of_parts<'a>(parts: impl Iterator<Item = &'a str>) -> Self {
        Self(parts.collect())
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.0.len_bytes() as u32)
    }

    pub fn replaced(&self, span: Span, text: &str) -> Self {
        let mut rope = self.0.clone();
        let [start, end] = [span.start, span.end].map(|offset| rope.byte_to_char(offset as usize));
        rope.remove(start..end);
        rope.insert(start, text);
        Self(rope)
    }

    pub fn slice(&self, span: Span) -> Cow<'_, str> {
        self.0.byte_slice(span.range()).into()
    }

    /// The same edit without the text at both ends that it leaves as it is. Some editors always
    /// send the whole text.
    pub fn narrowed<'a>(&self, span: Span, replacement: &'a str) -> (Span, &'a str) {
        let old = self.slice(span);
        let head = common_bytes(old.chars(), replacement.chars());
        let tail = common_bytes(old[head..].chars().rev(), replacement[head..].chars().rev());
        let narrowed = Span::new(span.start + head as u32, span.end - tail as u32);
        (narrowed, &replacement[head..replacement.len() - tail])
    }

    /// Where a line is in another version of the text. One that has changed keeps its distance from
    /// the last that has not.
    pub fn follow_line(&self, line: u32, new: &Self) -> u32 {
        let lines = |text: &Self| text.0.lines().map(String::from).collect::<Vec<_>>();
        let mut followed = line;
        for (in_old, in_new) in common_lines(&lines(self), &lines(new)) {
            if in_old < line as usize {
                followed = line - in_old as u32 + in_new as u32;
            }
        }
        followed.min(new.line_count())
    }

    /// The numbers of the lines that have nothing but white space before `first`.
    pub fn lines_starting_with(&self, first: char) -> impl Iterator<Item = u32> {
        let starts_with =
            move |line: &RopeSlice| line.chars().find(|each| !each.is_whitespace()) == Some(first);
        (1..)
            .zip(self.0.lines())
            .filter(move |(_, line)| starts_with(line))
            .map(|(number, _)| number)
    }

    pub fn starts_with(&self, first: char) -> bool {
        self.0.get_char(0) == Some(first)
    }

    pub fn line_count(&self) -> u32 {
        self.0.len_lines() as u32
    }

    /// The line, from 1, that holds `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.0.byte_to_line(offset.min(self.whole().end) as usize) as u32 + 1
    }

    /// A line, counted from 1, without its line break. A line past the last is the empty span at
    /// the end.
    pub fn line_span(&self, line: u32) -> Span {
        let Some(content) = self.content(line) else { return Span::at(self.whole().end) };
        Span::new(0, content.len_bytes() as u32).shifted(self.start_of(line))
    }

    /// For a line that the text has.
    fn start_of(&self, line: u32) -> u32 {
        self.0.line_to_byte(line as usize - 1) as u32
    }

    pub fn line_text(&self, line: u32) -> Cow<'_, str> {
        self.content(line).map(Into::into).unwrap_or_default()
    }

    /// Where the text of a line starts, after its indentation.
    #[doc(hidden)]
    pub fn indented_start(&self, line: u32) -> u32 {
        if !(1..=self.line_count()).contains(&line) {
            return self.whole().end;
        }
        let start = self.start_of(line);
        let from_start = self.0.bytes_at(start as usize);
        start + from_start.take_while(|byte| matches!(byte, b' ' | b'\t')).count() as u32
    }

    /// The word or the operator of source code at a column, which counts bytes from 1. For the
    /// column 0 it is all of the line's code.
    pub(crate) fn token_at(&self, line: u32, column: u32) -> Span {
        let end_of_line = self.line_span(line).end;
        if column == 0 {
            return Span::new(self.indented_start(line), end_of_line);
        }
        let start = self.offset(Position { line, column }, Unit::Byte);
        let rest = self.0.byte_slice(start as usize..end_of_line as usize);
        let is_in_word = |each: &char| each.is_alphanumeric() || *each == '_';
        let is_in_operator = |each: &char| "+-*/%<>=!&|^".contains(*each);
        let word = rest.chars().take_while(is_in_word).count();
        let operator = rest.chars().take_while(is_in_operator).count();
        let length = word.max(operator).max(1).min(rest.len_chars());
        Span::new(start, start + rest.char_to_byte(length) as u32)
    }

    /// Up to `most` characters from the end of a line.
    pub fn line_tail(&self, line: u32, most: usize) -> Cow<'_, str> {
        let Some(content) = self.content(line) else { return Cow::default() };
        content.slice(content.len_chars().saturating_sub(most)..).into()
    }

    fn content(&self, line: u32) -> Option<RopeSlice<'_>> {
        let line = self.0.get_line((line as usize).checked_sub(1)?)?;
        let mut end = line.len_bytes();
        while end > 0 && matches!(line.byte(end - 1), b'\n' | b'\r') {
            end -= 1;
        }
        Some(line.byte_slice(..end))
    }

    /// What ends the first line, and so should end a new one.
    pub fn line_break(&self) -> &'static str {
        let end = self.line_span(1).end as usize;
        match [end, end + 1].map(|at| self.0.get_byte(at)) {
            [Some(b'\r'), Some(b'\n')] => "\r\n",
            [Some(b'\r'), _] => "\r",
            _ => "\n",
        }
    }

    pub fn position(&self, offset: u32, unit: Unit) -> Position {
        let offset = offset.min(self.whole().end) as usize;
        let line = self.0.byte_to_line(offset);
        let count = |byte: usize| match unit {
            Unit::Byte => byte,
            Unit::Character => self.0.byte_to_char(byte),
            Unit::Utf16 => self.0.char_to_utf16_cu(self.0.byte_to_char(byte)),
        };
        Position {
            line: line as u32 + 1,
            column: (count(offset) - count(self.0.line_to_byte(line))) as u32 + 1,
        }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position, unit: Unit) -> u32 {
        let Some(line) = self.content(position.line) else { return self.whole().end };
        let units = position.column.saturating_sub(1) as usize;
        let character = match unit {
            Unit::Byte => line.byte_to_char(units.min(line.len_bytes())),
            Unit::Character => units.min(line.len_chars()),
            Unit::Utf16 => line.utf16_cu_to_char(units.min(line.len_utf16_cu())),
        };
        self.start_of(position.line) + line.char_to_byte(character) as u32
    }
}

/// How many bytes the characters have that both sequences start with.
fn common_bytes(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(each, _)| each.len_utf8()).sum()
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
