//! Colours from the terminal's own palette, so that they suit a dark and a light one.

use anstyle::{AnsiColor, Style};
pub use spirv_lens_base::printable;
use spirv_lens_engine::Highlight;
use unicode_width::UnicodeWidthStr;

pub const HEADING: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const TYPE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

pub fn of(highlight: Highlight) -> Style {
    match highlight {
        Highlight::Opcode => AnsiColor::Magenta.on_default().bold(),
        Highlight::Type | Highlight::Keyword | Highlight::Enumerant => TYPE,
        Highlight::Local | Highlight::Parameter => Style::new(),
        Highlight::Global | Highlight::Label | Highlight::Function => {
            AnsiColor::Yellow.on_default()
        }
        Highlight::Literal | Highlight::String => GOOD,
        Highlight::Metadata | Highlight::Comment => DIM,
    }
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
