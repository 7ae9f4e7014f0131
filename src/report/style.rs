//! Colours from the terminal's own palette, so that they suit a dark and a light one.

use anstyle::{AnsiColor, Style};
use spirv_lens_base::printable;
use spirv_lens_engine::Highlight;
use terminal_size::Width;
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

/// The columns that `text` takes once it is made printable.
pub fn width(text: &str) -> usize {
    printable(text).width()
}

/// `text` made printable, with spaces after it to fill `columns`.
pub fn padded(text: &str, columns: usize) -> String {
    let padding = " ".repeat(columns.saturating_sub(width(text)));
    format!("{}{padding}", printable(text))
}

/// For a column of line numbers, which is blank where there is no line.
pub fn line_number(line: Option<u32>) -> String {
    match line {
        Some(line) => line.to_string(),
        None => String::new(),
    }
}

/// `None` when the output does not go to a terminal.
pub fn terminal_width() -> Option<usize> {
    let (Width(columns), _) = terminal_size::terminal_size_of(std::io::stdout())?;
    Some(columns.into())
}
