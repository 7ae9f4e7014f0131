//! Colours from the terminal's own palette, so that they suit a dark and a light one, and text that is safe to print.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use spirv_lens_engine::Highlight;
use unicode_width::UnicodeWidthStr;

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const TYPE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

pub fn of(highlight: Highlight) -> Style {
    match highlight {
        Highlight::Opcode => AnsiColor::Magenta.on_default().bold(),
        Highlight::Type | Highlight::Keyword => TYPE,
        Highlight::Local => Style::new(),
        Highlight::Global | Highlight::Label => AnsiColor::Yellow.on_default(),
        Highlight::Literal => GOOD,
        Highlight::Metadata => DIM,
    }
}

/// Keeps text from a file from driving the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if text.contains(is_unsafe) { text.replace('\t', "  ").replace(is_unsafe, "\u{FFFD}").into() } else { text.into() }
}

pub fn width(text: &str) -> usize {
    printable(text).width()
}

pub fn padded(text: &str, columns: usize) -> String {
    format!("{}{}", printable(text), " ".repeat(columns.saturating_sub(width(text))))
}

/// `None` when the output does not go to a terminal.
pub fn terminal_width() -> Option<usize> {
    terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into())
}
