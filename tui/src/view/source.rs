//! The pane with the source program.

use ratatui::Frame;
use ratatui::text::{Line, Span};
use spirv_lens_engine::{SourceLine, highlight_source};

use super::widgets::{CodeRow, draw_code, focused_panel, panel, with_cursor};
use crate::layout::Areas;
use crate::model::{File, Model};
use crate::text::{code_with_chosen, span};
use crate::theme::{self, BOLD, BOLD_ACCENT, DIM, PLAIN, WARNING};

pub fn draw(frame: &mut Frame, model: &Model, file: &File, areas: &Areas) {
    let Some(shown) = file.origins.files.get(file.source_in_sight().file) else { return };
    let name = shown.path.file_name().unwrap_or_default().to_string_lossy();
    let has_focus = file.in_source.is_some() && model.overlay.is_none();
    let mut block = if has_focus { focused_panel(&name) } else { panel(&name) };
    if let Some(caveat) = shown.freshness.caveat() {
        block = block.title_bottom(span(&format!(" it {caveat} "), WARNING));
    }

    let mut rows = Vec::new();
    for (source, height) in areas.source_lines(file) {
        let row = row(model, file, source);
        let pieces =
            if height > 1 { row.wrapped(areas.source_width(file), height) } else { vec![row] };
        for mut piece in pieces {
            if file.in_source == Some(source) {
                let width = areas.source.width.saturating_add(model.display.left);
                piece.text = with_cursor(piece.text, width);
            }
            rows.push(piece);
        }
    }
    draw_code(frame, block.inner(areas.source), rows, model.display.left);
    frame.render_widget(block, areas.source);
}

fn row(model: &Model, file: &File, source: SourceLine) -> CodeRow {
    let is_current = file.source_line() == Some(source);
    let pointer = span(if is_current { "▶" } else { " " }, BOLD_ACCENT);
    let digits = file.source_line_count(source.file).to_string().len();
    let number = span(&format!("{:>digits$}", source.line), if is_current { BOLD } else { DIM });
    let mark = match file.problems_from(source).map(|problem| problem.severity).min() {
        Some(severity) => span(theme::severity_mark(severity), theme::severity_style(severity)),
        None => span(" ", DIM),
    };
    let pattern = model.pattern.to_lowercase();
    let is_match = |_, word: &str| !pattern.is_empty() && word.to_lowercase().contains(&pattern);
    let text = code_with_chosen(&file.origins.text(source), highlight_source, is_match);
    let margin = Line::from(vec![pointer, number, mark, Span::raw(" ")]);
    CodeRow::new(margin, text.style(if is_current { BOLD } else { PLAIN }))
}
