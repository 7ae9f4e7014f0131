//! Styles from the terminal's own palette, with no backgrounds, so that they suit a dark and a
//! light one.

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};
use spirv_lens_base::{Severity, printable};
use spirv_lens_engine::Highlight;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = PLAIN.add_modifier(Modifier::BOLD);
pub const DIM: Style = PLAIN.add_modifier(Modifier::DIM);
pub const CURSOR: Style =
    PLAIN.fg(Color::Reset).add_modifier(Modifier::REVERSED).remove_modifier(Modifier::DIM);
pub const CHOSEN: Style = BOLD.add_modifier(Modifier::UNDERLINED);
pub const ACCENT: Style = PLAIN.fg(Color::Blue);
pub const CODE: Style = PLAIN.fg(Color::Cyan);
pub const GOOD: Style = PLAIN.fg(Color::Green);
pub const WARNING: Style = PLAIN.fg(Color::Yellow);
pub const BAD: Style = PLAIN.fg(Color::Red);

pub type Highlighter = fn(&str) -> Vec<(spirv_lens_base::Span, Highlight)>;

/// No screen is wider, and a line can be megabytes long.
const MOST_COLUMNS: usize = 2000;

/// Its mark in a margin, and its style.
pub fn of_severity(severity: Severity) -> (&'static str, Style) {
    match severity {
        Severity::Error => ("●", BAD),
        Severity::Warning => ("▲", WARNING),
        Severity::Note => ("○", ACCENT),
    }
}

/// Text from a file or a tool.
pub fn span(text: &str, style: Style) -> Span<'static> {
    Span::styled(printable(text).into_owned(), style)
}

pub fn visible(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_COLUMNS)]
}

/// `chosen` tells by a word's start and text whether it stands out.
pub fn code(
    text: &str,
    highlight: Highlighter,
    chosen: impl Fn(u32, &str) -> bool,
) -> Vec<Span<'static>> {
    let (text, mut spans, mut at) = (visible(text), Vec::new(), 0);
    for (word, class) in highlight(text) {
        let style = match class {
            Highlight::Opcode => PLAIN.fg(Color::Magenta),
            Highlight::Type | Highlight::Keyword | Highlight::Enumerant => CODE,
            Highlight::Local | Highlight::Parameter => PLAIN,
            Highlight::Global | Highlight::Function | Highlight::Label => WARNING,
            Highlight::Literal | Highlight::String => GOOD,
            Highlight::Metadata | Highlight::Comment => DIM,
        };
        spans.extend([
            span(&text[at..word.start as usize], PLAIN),
            span(
                &text[word],
                if chosen(word.start, &text[word]) { style.patch(CHOSEN) } else { style },
            ),
        ]);
        at = word.end as usize;
    }
    spans.push(span(&text[at..], PLAIN));
    spans
}

/// A sentence in which backticks mark code.
pub fn prose(text: &str) -> Line<'static> {
    text.split('`')
        .enumerate()
        .map(|(index, part)| span(part, if index % 2 == 1 { CODE } else { PLAIN }))
        .collect()
}
