//! The pieces that several parts of the screen share.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph};
use unicode_width::UnicodeWidthStr;

use crate::text::span;
use crate::theme::{ACCENT, BOLD, CURSOR, DIM, PLAIN};

/// A row of code: a margin that stays in place, and a text that scrolls sideways.
#[derive(Default)]
pub struct CodeRow {
    pub margin: Line<'static>,
    pub text: Line<'static>,
}

/// The border of a panel that the keys do not go to.
pub fn panel(title: &str) -> Block<'static> {
    titled(title, PLAIN).border_type(BorderType::Rounded).border_style(DIM)
}

/// The border of the panel that the keys go to.
pub fn focused_panel(title: &str) -> Block<'static> {
    titled(title, BOLD).border_type(BorderType::Thick).border_style(ACCENT)
}

fn titled(title: &str, style: Style) -> Block<'static> {
    // The title would otherwise be as dim as the border that it stands in.
    Block::bordered().title(span(&format!(" {title} "), style.remove_modifier(Modifier::DIM)))
}

/// The line in reverse video, for at least `width` columns.
pub fn with_cursor(mut line: Line<'static>, width: u16) -> Line<'static> {
    line.push_span(Span::raw(" ".repeat(width.into())));
    line.into_iter().map(|span| span.patch_style(CURSOR)).collect()
}

/// Draws rows whose texts are scrolled by `left` columns. A text that is cut off ends in `…`.
pub fn draw_code(frame: &mut Frame, area: Rect, rows: Vec<CodeRow>, left: u16) {
    let margin_width = rows.iter().map(|row| row.margin.width()).max().unwrap_or(0) as u16;
    let [margin_area, text_area] =
        Layout::horizontal([Constraint::Length(margin_width), Constraint::Fill(1)]).areas(area);
    let last_column = usize::from(left) + usize::from(text_area.width);

    let mut margins = Vec::new();
    let mut texts = Vec::new();
    let mut cut_rows = Vec::new();
    for (row, y) in rows.into_iter().zip(text_area.top()..text_area.bottom()) {
        if text_area.width > 0 && row.text.to_string().trim_end().width() > last_column {
            cut_rows.push(y);
        }
        margins.push(row.margin);
        texts.push(row.text);
    }

    frame.render_widget(Paragraph::new(margins), margin_area);
    frame.render_widget(Paragraph::new(texts).scroll((0, left)), text_area);
    for y in cut_rows {
        frame.buffer_mut()[(text_area.right() - 1, y)].set_symbol("…");
    }
}
