//! Fits a line of code into a column, by wrapping it or by cutting it short.

use std::fmt::Write;

use anstyle::Style;
use spirv_lens_base::Span;
use spirv_lens_engine::Highlight;
use unicode_width::UnicodeWidthChar;

use super::style::{self, DIM};

/// What a wrapped line is indented by.
const HANGING_INDENT: &str = "      ";

/// Text with colours, and the columns that it takes.
#[derive(Default)]
pub struct Cell {
    pub text: String,
    width: usize,
}

impl Cell {
    pub fn padded(&self, width: usize) -> String {
        format!("{}{}", self.text, " ".repeat(width.saturating_sub(self.width)))
    }
}

/// Colours `text` and breaks it into lines of at most `width` columns. An empty text is one line.
pub fn wrap(text: &str, highlights: &[(Span, Highlight)], width: usize) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut rest = text;
    let mut indent = "";
    loop {
        let start = text.len() - rest.len();
        let length = first_line_length(rest, width - indent.len());
        let span = Span::from(start..start + length);
        cells.push(Cell {
            text: format!("{indent}{}", coloured(text, span, highlights)),
            width: indent.len() + style::width(&text[span]),
        });
        rest = rest[length..].trim_start();
        if rest.is_empty() {
            return cells;
        }
        indent = HANGING_INDENT;
    }
}

/// The start of `text`, dimmed.
pub fn shortened(text: &str, width: usize) -> Cell {
    let kept = if bytes_that_fit(text, width) == text.len() {
        text.to_owned()
    } else {
        format!("{}…", &text[..bytes_that_fit(text, width - 1)])
    };
    Cell { width: style::width(&kept), text: format!("{DIM}{kept}{DIM:#}") }
}

/// In bytes. The line ends before a space, unless its first word is too long.
fn first_line_length(text: &str, width: usize) -> usize {
    let (fitting, overflow) = text.split_at(bytes_that_fit(text, width));
    if overflow.is_empty() || overflow.starts_with(' ') {
        return fitting.len();
    }
    match fitting.rsplit_once(' ') {
        Some((words, _)) if !words.trim().is_empty() => words.len(),
        _ => fitting.len(),
    }
}

fn bytes_that_fit(text: &str, width: usize) -> usize {
    let mut used = 0;
    for (offset, character) in text.char_indices() {
        used += character.width().unwrap_or(0);
        if used > width {
            return offset;
        }
    }
    text.len()
}

/// The part of `text` in `span`. A highlight may reach beyond it on either side.
fn coloured(text: &str, span: Span, highlights: &[(Span, Highlight)]) -> String {
    let mut coloured = String::new();
    let mut done = span.start;
    let mut paint_up_to = |end: u32, style: Style| {
        let end = end.clamp(done, span.end);
        let piece = &text[Span::new(done, end)];
        write!(coloured, "{style}{piece}{style:#}").expect("writing to a string cannot fail");
        done = end;
    };
    let first = highlights.partition_point(|(part, _)| part.end <= span.start);
    for &(part, highlight) in &highlights[first..] {
        if part.start >= span.end {
            break;
        }
        paint_up_to(part.start, Style::new());
        paint_up_to(part.end, style::of(highlight));
    }
    paint_up_to(span.end, Style::new());
    coloured
}
