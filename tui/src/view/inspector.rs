//! The panel under the panes, which describes the row under the cursor.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::{Padding, Paragraph};

use super::widgets::panel;
use crate::layout::{BORDER, text_width};
use crate::text::wrap;

pub fn draw(frame: &mut Frame, lines: &[Line<'static>], area: Rect) {
    let height = usize::from(area.height);
    let lines = wrap(lines.iter().take(height).cloned(), text_width(area));
    let mut block = panel("Inspector").padding(Padding::horizontal(1));
    if lines.len() + usize::from(BORDER) > height {
        block = block.title_bottom(Line::from(" i shows more ").right_aligned());
    }
    frame.render_widget(Paragraph::new(lines).block(block), area);
}
