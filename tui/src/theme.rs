//! Styles from the terminal's own palette, with no backgrounds, so that they suit a dark and a
//! light one.

use ratatui::style::{Color, Modifier, Style};
use spirv_lens_base::Severity;
use spirv_lens_engine::Highlight;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = PLAIN.add_modifier(Modifier::BOLD);
pub const DIM: Style = PLAIN.add_modifier(Modifier::DIM);
pub const CURSOR: Style =
    PLAIN.fg(Color::Reset).add_modifier(Modifier::REVERSED).remove_modifier(Modifier::DIM);
/// The name that the user has chosen, and the matches of a search.
pub const CHOSEN: Style = BOLD.add_modifier(Modifier::UNDERLINED);
pub const ACCENT: Style = PLAIN.fg(Color::Blue);
pub const BOLD_ACCENT: Style = ACCENT.add_modifier(Modifier::BOLD);
pub const CODE: Style = PLAIN.fg(Color::Cyan);
/// A value of a run.
pub const VALUE: Style = PLAIN.fg(Color::Blue);
pub const GOOD: Style = PLAIN.fg(Color::Green);
pub const WARNING: Style = PLAIN.fg(Color::Yellow);
pub const BAD: Style = PLAIN.fg(Color::Red);

pub fn severity_mark(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "●",
        Severity::Warning => "▲",
        Severity::Note => "○",
    }
}

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => WARNING,
        Severity::Note => ACCENT,
    }
}

pub fn highlight_style(class: Highlight) -> Style {
    match class {
        Highlight::Opcode => PLAIN.fg(Color::Magenta),
        Highlight::Type | Highlight::Keyword | Highlight::Enumerant => CODE,
        Highlight::Local | Highlight::Parameter => PLAIN,
        Highlight::Global | Highlight::Function | Highlight::Label => WARNING,
        Highlight::Literal | Highlight::String => GOOD,
        Highlight::Metadata | Highlight::Comment => DIM,
    }
}
