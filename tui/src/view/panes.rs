//! The file, and its SPIR-V.

use ratatui::Frame;
use ratatui::text::{Line, Span};

use super::{Areas, draw_rows, panel, with_cursor, wrap};
use crate::app::App;
use crate::file::File;
use crate::table::{Mark, Side};
use crate::theme::{self, ACCENT, BOLD, DIM, GOOD, PLAIN, WARNING, prose, span};

struct Panes<'a> {
    app: &'a App,
    file: &'a File,
    /// The rows of the diff that go with the cursor, and those that they use.
    lit: Vec<usize>,
    used: Vec<usize>,
    /// Where the chosen name starts in its line.
    name: Option<u32>,
}

pub fn draw(frame: &mut Frame, app: &App, file: &File, areas: &Areas) {
    let (lit, name) = (
        file.counterparts(),
        file.name.and_then(|name| Some(file.names(app.view.raw_ids).get(name)?.start)),
    );
    let panes = Panes { app, file, used: file.used_by(&lit), lit, name };
    let spirv = match (file.is_partial(), app.view.raw_ids) {
        (true, _) => "SPIR-V of what compiles without the faults",
        (_, true) => "SPIR-V, raw ids",
        _ => "SPIR-V",
    };
    for (side, area, title) in [
        (Side::Source, areas.source, if file.is_ir() { "LLVM IR" } else { "SPIR-V" }),
        (Side::Spirv, areas.spirv, spirv),
    ] {
        let block = panel(title, side == file.side && app.overlay.is_none());
        let row = |index: usize| {
            let (margin, text) =
                if side == Side::Source { panes.source(index) } else { panes.spirv(index) };
            (
                margin,
                if (side, index) == (file.side, file.cursor) {
                    with_cursor(text, area.width.saturating_add(app.view.left))
                } else {
                    text
                },
            )
        };
        if side == Side::Spirv && file.compiled.is_none() {
            let lines = wrap(prose(why_empty(app)), area.width.saturating_sub(4))
                .into_iter()
                .map(|line| (Line::from(" "), line));
            draw_rows(frame, block.inner(area), lines.collect(), 0);
        } else {
            draw_rows(
                frame,
                block.inner(area),
                areas.rows(file, side).into_iter().map(row).collect(),
                app.view.left,
            );
        }
        frame.render_widget(block, area);
    }
}

fn why_empty(app: &App) -> &str {
    match &app.status.shortcoming {
        _ if app.status.is_checking => "Compiling…",
        Some(shortcoming) => shortcoming,
        None => {
            "The backend writes no SPIR-V. `]` goes to the fault, and `p` shows the passes up to it."
        }
    }
}

impl Panes<'_> {
    fn code(&self, text: &str, side: Side, index: usize, is_lit: bool) -> Line<'static> {
        let name = self.name.filter(|_| (side, index) == (self.file.side, self.file.cursor));
        let pattern = self.app.pattern.to_lowercase();
        let is_chosen = |start: u32, word: &str| {
            name == Some(start) || !pattern.is_empty() && word.to_lowercase().contains(&pattern)
        };
        Line::from(theme::code(text, self.file.highlighter(side), is_chosen)).style(if is_lit {
            BOLD
        } else {
            PLAIN
        })
    }

    fn source(&self, index: usize) -> (Line<'static>, Line<'static>) {
        let Some(line) = self.file.table.rows[index].line else { return Default::default() };
        let (is_lit, digits) =
            (self.file.line() == Some(line), self.file.text().line_count().to_string().len());
        let worst = self
            .file
            .diagnostics_on(line)
            .iter()
            .map(|each| each.severity)
            .min()
            .map(theme::of_severity);
        let (mark, style) = worst.unwrap_or((
            if self.file.table.rows[index].mark == Mark::Dropped { "×" } else { " " },
            DIM,
        ));
        let margin = vec![
            lamp(is_lit, false),
            span(&format!("{line:>digits$}"), if is_lit { BOLD } else { DIM }),
            span(mark, style),
            Span::raw(" "),
        ];
        (margin.into(), self.code(&self.file.source_text(line), Side::Source, index, is_lit))
    }

    fn spirv(&self, index: usize) -> (Line<'static>, Line<'static>) {
        let (file, row) = (self.file, self.file.table.rows[index]);
        let fold = row.fold.map(|fold| &file.table.folds[fold as usize]);
        let own = Vec::from_iter(row.spirv.map(|row| row as usize));
        let rows = fold
            .filter(|fold| !file.open_folds.contains(&fold.title))
            .map_or(&own, |fold| &fold.rows);
        let has_any = |wanted: &[usize]| wanted.iter().any(|row| rows.binary_search(row).is_ok());
        let is_changed = file.compiled.as_ref().is_some_and(|compiled| {
            !compiled.changed.is_empty() && rows.iter().any(|&row| compiled.changed[row])
        });
        let mark = match (row.mark, fold) {
            (_, Some(fold)) => {
                span(if file.open_folds.contains(&fold.title) { "▾" } else { "▸" }, ACCENT)
            }
            (Mark::Expanded, _) => span("┊", DIM),
            (Mark::Inserted, _) => span("+", GOOD),
            (Mark::Inferred, _) => span("~", DIM),
            _ => Span::raw(" "),
        };
        let margin = vec![
            lamp(has_any(&self.lit), has_any(&self.used)),
            span(if is_changed { "*" } else { " " }, WARNING.patch(BOLD)),
            mark,
            Span::raw(" "),
        ];
        let text = match (fold, row.spirv) {
            (Some(fold), _) => Line::from(vec![
                span(&fold.title, ACCENT),
                span(&format!("  {}", fold.rows.len()), DIM),
            ]),
            (_, Some(row)) => self.code(
                file.spirv_text(row as usize, self.app.view.raw_ids),
                Side::Spirv,
                index,
                has_any(&self.lit),
            ),
            _ if row.mark == Mark::Dropped => span("no instruction", DIM).into(),
            _ => Line::default(),
        };
        (margin.into(), text)
    }
}

fn lamp(is_lit: bool, is_used: bool) -> Span<'static> {
    span(
        if is_lit {
            "▶"
        } else if is_used {
            "•"
        } else {
            " "
        },
        ACCENT.patch(BOLD),
    )
}
