//! The list or the page that is shown on top of everything else.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Padding, Paragraph};

use super::widgets::{focused_panel, with_cursor};
use crate::layout::inner_height;
use crate::model::{List, Overlay, Pager};
use crate::text::prose;

pub fn draw(frame: &mut Frame, overlay: &Overlay, area: Rect) {
    let paragraph = match overlay {
        Overlay::Pager(pager) => of_pager(pager, area),
        Overlay::List(list) => of_list(list, area),
    };
    frame.render_widget(Clear, area);
    frame.render_widget(paragraph, area);
}

fn of_pager(pager: &Pager, area: Rect) -> Paragraph<'static> {
    let height = inner_height(area);
    let lines = pager.lines.iter().skip(pager.top).take(height).cloned().collect();
    framed(&pager.title, lines, pager.top + height, pager.lines.len())
}

fn of_list(list: &List, area: Rect) -> Paragraph<'static> {
    let height = inner_height(area);
    let mut lines = Vec::new();
    for (index, line) in list.lines().enumerate().skip(list.top(height)).take(height) {
        let line = line.clone();
        lines.push(if index == list.selected { with_cursor(line, area.width) } else { line });
    }
    if lines.is_empty() {
        lines.push(prose("There are none."));
    }
    let title = if list.filter.is_empty() {
        list.title.clone()
    } else {
        format!("{} with \"{}\"", list.title, list.filter)
    };
    framed(&title, lines, list.selected + 1, list.lines().len())
}

/// The lines in a border whose corner says how far the user has come, as in `12/40`.
fn framed(
    title: &str,
    lines: Vec<Line<'static>>,
    position: usize,
    total: usize,
) -> Paragraph<'static> {
    let progress = Line::from(format!(" {}/{total} ", position.min(total))).right_aligned();
    let block = focused_panel(title).title_bottom(progress).padding(Padding::horizontal(1));
    Paragraph::new(lines).block(block)
}
