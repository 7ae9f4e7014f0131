//! Turns strings into styled text.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use spirv_lens_base::printable;
use spirv_lens_engine::Highlight;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::theme::{self, CHOSEN, CODE, PLAIN};

/// Classifies the words of one line of some language.
pub type Highlighter = fn(&str) -> Vec<(spirv_lens_base::Span, Highlight)>;

/// How much of a line is looked at. No screen is wider, and a line can be megabytes long.
pub const MOST_COLUMNS: usize = 2000;

/// Text from a file or a tool, with its control characters made harmless.
pub fn span(text: &str, style: Style) -> Span<'static> {
    Span::styled(printable(text).into_owned(), style)
}

/// The start of a line: as much as any screen can show.
pub fn visible(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_COLUMNS)]
}

/// A sentence in which backticks mark code.
pub fn prose(text: &str) -> Line<'static> {
    let styles = [PLAIN, CODE].into_iter().cycle();
    text.split('`').zip(styles).map(|(part, style)| span(part, style)).collect()
}

/// The line with a label in front of it.
pub fn labelled(label: &str, style: Style, mut line: Line<'static>) -> Line<'static> {
    line.spans.insert(0, span(label, style));
    line
}

/// A line of code in colour.
pub fn code(text: &str, highlighter: Highlighter) -> Line<'static> {
    code_with_chosen(text, highlighter, |_, _| false)
}

/// A line of code in colour, in which some words stand out. `is_chosen` is given the offset and the
/// text of each word.
pub fn code_with_chosen(
    text: &str,
    highlighter: Highlighter,
    is_chosen: impl Fn(u32, &str) -> bool,
) -> Line<'static> {
    let text = visible(text);
    let mut line = Line::default();
    let mut done = 0;
    for (word, class) in highlighter(text) {
        let mut style = theme::highlight_style(class);
        if is_chosen(word.start, &text[word]) {
            style = style.patch(CHOSEN);
        }
        line.push_span(span(&text[done..word.start as usize], PLAIN));
        line.push_span(span(&text[word], style));
        done = word.end as usize;
    }
    line.push_span(span(&text[done..], PLAIN));
    line
}

/// Breaks each line that is wider than `width` at its spaces, and keeps its styles.
pub fn wrap(lines: impl IntoIterator<Item = Line<'static>>, width: u16) -> Vec<Line<'static>> {
    let options = textwrap::Options::new(width.max(1).into())
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let mut wrapped = Vec::new();
    for line in lines {
        let text = line.to_string();
        if text.width() <= width.into() {
            wrapped.push(line);
            continue;
        }
        // textwrap takes plain text, so each piece is looked up in the line to get its styles back.
        let mut end = 0;
        for piece in textwrap::wrap(&text, &options) {
            let start = end + text[end..].find(&*piece).unwrap_or(0);
            end = start + piece.len();
            wrapped.push(slice(&line, start, end));
        }
    }
    wrapped
}

/// How many lines of the screen a line of code takes when it is wrapped.
pub fn pieces_in(text: &str, width: usize) -> usize {
    ranges_of_pieces(&printable(visible(text)), width).len()
}

/// Breaks a line of code where it is full, and keeps its styles.
pub fn pieces(line: &Line, width: usize) -> Vec<Line<'static>> {
    let ranges = ranges_of_pieces(&line.to_string(), width);
    ranges.into_iter().map(|(start, end)| slice(line, start, end)).collect()
}

fn ranges_of_pieces(text: &str, width: usize) -> Vec<(usize, usize)> {
    let mut ranges = Vec::new();
    let (mut start, mut filled) = (0, 0);
    for (offset, letter) in text.trim_end().char_indices() {
        let columns = letter.width().unwrap_or(0);
        if filled + columns > width.max(1) && filled > 0 {
            ranges.push((start, offset));
            (start, filled) = (offset, 0);
        }
        filled += columns;
    }
    ranges.push((start, text.len()));
    ranges
}

/// The part of a line between two byte offsets, with its styles.
fn slice(line: &Line, start: usize, end: usize) -> Line<'static> {
    let mut part = Line::default().style(line.style);
    let mut span_start = 0;
    for span in line {
        let length = span.content.len();
        let from = start.saturating_sub(span_start).min(length);
        let to = end.saturating_sub(span_start).min(length);
        part.push_span(Span::styled(span.content[from..to].to_owned(), span.style));
        span_start += length;
    }
    part
}
