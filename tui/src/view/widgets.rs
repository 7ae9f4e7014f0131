//! The pieces that several parts of the screen share.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph};
use unicode_width::UnicodeWidthStr;

use crate::text::{pieces, span};
use crate::theme::{ACCENT, BOLD, CURSOR, DIM, PLAIN};

/// A row of code: a margin that stays in place, and a text that scrolls sideways.
#[derive(Default)]
pub struct CodeRow {
    pub margin: Line<'static>,
    pub text: Line<'static>,
    /// It stands to the right of the text, and stays in place too.
    pub value: Line<'static>,
}

impl CodeRow {
    pub fn new(margin: Line<'static>, text: Line<'static>) -> Self {
        Self { margin, text, value: Line::default() }
    }

    /// One row for each piece of the text, and empty ones up to `height`.
    pub fn wrapped(self, width: usize, height: usize) -> Vec<Self> {
        let mut rows: Vec<Self> = pieces(&self.text, width)
            .into_iter()
            .map(|text| Self::new(Line::default(), text))
            .collect();
        rows.resize_with(height.max(rows.len()), Self::default);
        (rows[0].margin, rows[0].value) = (self.margin, self.value);
        rows
    }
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
    draw_code_with_values(frame, area, rows, left, usize::MAX);
}

/// The values line up after `code_width` columns. One that is too long for the rest starts sooner,
/// if its code leaves room.
pub fn draw_code_with_values(
    frame: &mut Frame,
    area: Rect,
    rows: Vec<CodeRow>,
    left: u16,
    code_width: usize,
) {
    let margin_width = rows.iter().map(|row| row.margin.width()).max().unwrap_or(0) as u16;
    for (row, line) in rows.into_iter().zip(area.rows()) {
        let [margin, rest] =
            Layout::horizontal([Constraint::Length(margin_width), Constraint::Fill(1)]).areas(line);
        let length = row.text.to_string().trim_end().width().saturating_sub(left.into());
        let room = usize::from(rest.width);
        let start = match row.value.width() {
            0 => room,
            width => room.saturating_sub(width).max(length).min(code_width).min(room),
        } as u16;
        frame.render_widget(row.margin, margin);
        draw_cut(frame, row.text, Rect { width: start, ..rest }, left);
        draw_cut(
            frame,
            row.value,
            Rect { x: rest.x + start, width: rest.width - start, ..rest },
            0,
        );
    }
}

fn draw_cut(frame: &mut Frame, line: Line<'static>, area: Rect, left: u16) {
    let last_column = usize::from(left) + usize::from(area.width);
    let is_cut = area.width > 0 && line.to_string().trim_end().width() > last_column;
    frame.render_widget(Paragraph::new(line).scroll((0, left)), area);
    if is_cut {
        frame.buffer_mut()[(area.right() - 1, area.y)].set_symbol("…");
    }
}
