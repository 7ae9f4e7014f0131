//! The two panes of the main view: the file, and its SPIR-V.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::run;
use super::widgets::{
    CodeRow, draw_code, draw_code_with_values, focused_panel, panel, with_cursor,
};
use crate::layout::{Areas, text_width};
use crate::model::{File, Fold, Ids, Mark, Model, Row, Side, Status};
use crate::text::{code_with_chosen, prose, span, wrap};
use crate::theme::{self, ACCENT, BOLD, BOLD_ACCENT, DIM, GOOD, PLAIN, WARNING};

/// What is worked out once for all rows of both panes.
struct Panes<'a> {
    model: &'a Model,
    file: &'a File,
    /// The rows of the diff that go with the cursor.
    counterparts: Vec<usize>,
    /// The rows of the diff that the counterparts use.
    used: Vec<usize>,
    /// Where the chosen name starts in the cursor's line.
    chosen_name: Option<u32>,
    /// What was searched for, in lower case.
    pattern: String,
}

pub fn draw(frame: &mut Frame, model: &Model, file: &File, areas: &Areas) {
    let counterparts = file.counterparts();
    let panes = Panes {
        model,
        file,
        used: file.used_by(&counterparts),
        counterparts,
        chosen_name: file.chosen_name(model.display.ids).map(|name| name.start),
        pattern: model.pattern.to_lowercase(),
    };
    panes.draw(frame, Side::File, areas);
    panes.draw(frame, Side::Spirv, areas);
}

impl Panes<'_> {
    fn draw(&self, frame: &mut Frame, side: Side, areas: &Areas) {
        let area = areas.pane(side);
        let title = self.title(side);
        let has_focus = self.has_focus(side) && self.model.overlay.is_none();
        let block = if has_focus { focused_panel(title) } else { panel(title) };
        if side == Side::Spirv && self.file.compiled.is_none() {
            draw_code(frame, block.inner(area), why_empty(&self.model.status, area), 0);
        } else {
            let (left, width) = (self.model.display.left, areas.code_width(self.file, side));
            draw_code_with_values(frame, block.inner(area), self.rows(side, areas), left, width);
        }
        frame.render_widget(block, area);
    }

    fn title(&self, side: Side) -> &'static str {
        match side {
            Side::File if self.file.is_ir() => "LLVM IR",
            Side::Spirv if self.file.is_partial() => "SPIR-V of what compiles without the faults",
            Side::Spirv if self.model.display.ids == Ids::Raw => "SPIR-V, raw ids",
            _ => "SPIR-V",
        }
    }

    fn rows(&self, side: Side, areas: &Areas) -> Vec<CodeRow> {
        let cursor_width = areas.pane(side).width.saturating_add(self.model.display.left);
        let mut rows = Vec::new();
        for (index, height) in areas.rows(self.file, side) {
            let mut row = match side {
                Side::File => self.file_row(index),
                Side::Spirv => self.spirv_row(index),
            };
            row.value = self.file.value(side, index).as_ref().map(run::value).unwrap_or_default();
            let pieces = match self.model.display.wraps {
                true => row.wrapped(areas.code_width(self.file, side), height),
                false => vec![row],
            };
            for mut piece in pieces.into_iter().take(height) {
                if self.has_cursor(side, index) {
                    piece.text = with_cursor(piece.text, cursor_width);
                }
                rows.push(piece);
            }
        }
        rows
    }

    fn has_cursor(&self, side: Side, index: usize) -> bool {
        self.has_focus(side) && index == self.file.cursor
    }

    fn has_focus(&self, side: Side) -> bool {
        side == self.file.side && self.file.in_source.is_none()
    }

    fn file_row(&self, index: usize) -> CodeRow {
        let row = self.file.table.rows[index];
        let Some(line) = row.line else { return CodeRow::default() };
        let is_current = self.file.is_current(line);

        let pointer = span(if is_current { "▶" } else { " " }, BOLD_ACCENT);
        let digits = self.file.text().line_count().to_string().len();
        let number = span(&format!("{line:>digits$}"), if is_current { BOLD } else { DIM });
        let worst = self.file.diagnostics_on(line).iter().map(|each| each.severity).min();
        let mark = match worst {
            Some(severity) => span(theme::severity_mark(severity), theme::severity_style(severity)),
            None if row.mark == Mark::Dropped => span("×", DIM),
            None => span(" ", DIM),
        };

        let text = match self.file.lines_folded_into(line) {
            Some(count) => {
                Line::from(vec![span("▸ debug info", ACCENT), span(&format!("  {count}"), DIM)])
            }
            None => self.code(&self.file.line_text(line), Side::File, index),
        };
        let margin = Line::from(vec![pointer, number, mark, Span::raw(" ")]);
        CodeRow::new(margin, text.style(if is_current { BOLD } else { PLAIN }))
    }

    fn spirv_row(&self, index: usize) -> CodeRow {
        let row = self.file.table.rows[index];
        if let Some(fold) = self.file.table.fold_under(row) {
            return self.heading_row(fold);
        }
        let text = match row.diff_row() {
            Some(diff_row) => {
                let text = self.file.spirv_text(diff_row, self.model.display.ids);
                let style = if self.counterparts.contains(&diff_row) { BOLD } else { PLAIN };
                self.code(text, Side::Spirv, index).style(style)
            }
            None if row.mark == Mark::Dropped => span("no instruction", DIM).into(),
            None => Line::default(),
        };
        CodeRow::new(self.spirv_margin(row.diff_row().as_slice(), spirv_mark(row)), text)
    }

    /// The heading of a closed fold has the marks of the rows that it hides.
    fn heading_row(&self, fold: &Fold) -> CodeRow {
        let margin = if self.file.open_folds.contains(&fold.title) {
            self.spirv_margin(&[], span("▾", ACCENT))
        } else {
            self.spirv_margin(&fold.rows, span("▸", ACCENT))
        };
        let count = span(&format!("  {}", fold.rows.len()), DIM);
        CodeRow::new(margin, Line::from(vec![span(&fold.title, ACCENT), count]))
    }

    /// The margin of a row on the screen that stands for these sorted rows of the diff.
    fn spirv_margin(&self, diff_rows: &[usize], mark: Span<'static>) -> Line<'static> {
        let has_any = |rows: &[usize]| rows.iter().any(|row| diff_rows.binary_search(row).is_ok());
        let pointer = if has_any(&self.counterparts) {
            "▶"
        } else if has_any(&self.used) {
            "•"
        } else {
            " "
        };
        let is_changed = match &self.file.compiled {
            Some(compiled) => diff_rows.iter().any(|&row| compiled.is_changed(row)),
            None => false,
        };
        let star = span(if is_changed { "*" } else { " " }, WARNING.patch(BOLD));
        Line::from(vec![span(pointer, BOLD_ACCENT), star, mark, Span::raw(" ")])
    }

    /// Code in which the chosen name and the matches of the search stand out.
    fn code(&self, text: &str, side: Side, index: usize) -> Line<'static> {
        let has_cursor = self.has_cursor(side, index);
        code_with_chosen(text, self.file.highlighter(side), |start, word| {
            let is_chosen_name = has_cursor && self.chosen_name == Some(start);
            let is_match = !self.pattern.is_empty() && word.to_lowercase().contains(&self.pattern);
            is_chosen_name || is_match
        })
    }
}

fn spirv_mark(row: Row) -> Span<'static> {
    match row.mark {
        Mark::Expanded => span("┊", DIM),
        Mark::Inserted => span("+", GOOD),
        Mark::Inferred => span("~", DIM),
        Mark::None | Mark::Dropped => Span::raw(" "),
    }
}

/// What the SPIR-V pane says when there is no SPIR-V.
fn why_empty(status: &Status, pane: Rect) -> Vec<CodeRow> {
    let reason = match &status.shortcoming {
        _ if status.is_checking => "Compiling…",
        Some(shortcoming) => shortcoming,
        None => {
            "The backend writes no SPIR-V. `]` goes to the fault, and `p` shows the passes up to \
             it."
        }
    };
    let lines = wrap([prose(reason)], text_width(pane));
    lines.into_iter().map(|text| CodeRow::new(Line::from(" "), text)).collect()
}
