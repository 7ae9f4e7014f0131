//! The open file, what is known of it, and where the cursor is.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use spirv_lens_base::{Diagnostic, Span};
use spirv_lens_engine::{
    Analysis, Diff, Extent, Highlight, Language, Origin, Text, highlight_ir, highlight_spirv,
};

use crate::table::{Row, Side, Table};
use crate::theme::{Highlighter, visible};

pub struct File {
    pub analysis: Arc<Analysis>,
    /// In the order of the text. `None` until the built-in tier has run.
    pub diagnostics: Option<Vec<Diagnostic>>,
    pub compiled: Option<Arc<Compiled>>,
    pub table: Table,
    pub open_folds: BTreeSet<String>,
    pub side: Side,
    /// A row of the table that has something on `side`.
    pub cursor: usize,
    /// The first row in sight, when the panes are side by side.
    pub top: usize,
    /// Which of the line's names is chosen.
    pub name: Option<usize>,
}

/// The backend's output, and what takes too long to work out between two keys.
#[derive(Debug)]
pub struct Compiled {
    pub diff: Diff,
    /// For each row, whether the output before the last change lacked it.
    pub changed: Vec<bool>,
    /// For the row of each capability and extension, the rows that need it.
    pub needed_by: HashMap<usize, Vec<usize>>,
    /// The rows outside the functions that each line is the first to need.
    pub caused_by: HashMap<u32, Vec<usize>>,
}

/// A position that outlives a change to the table.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Line(u32),
    Spirv(usize),
}

impl Compiled {
    pub fn new(diff: Diff, earlier: Option<&Self>) -> Self {
        let mut caused_by: HashMap<u32, Vec<usize>> = HashMap::new();
        for (index, row) in
            diff.rows.iter().enumerate().filter(|(_, row)| row.origin == Origin::Module)
        {
            row.line.inspect(|&line| caused_by.entry(line).or_default().push(index));
        }
        let needed_by =
            (0..diff.rows.len()).filter_map(|row| Some((row, diff.needing(row)?))).collect();
        Self {
            changed: earlier.map(|earlier| diff.changes_since(&earlier.diff)).unwrap_or_default(),
            needed_by,
            caused_by,
            diff,
        }
    }
}

impl File {
    pub fn new(analysis: Arc<Analysis>) -> Self {
        let (diagnostics, compiled, table, open_folds, cursor, top, name) = Default::default();
        let mut file = Self {
            analysis,
            diagnostics,
            compiled,
            table,
            open_folds,
            side: Side::Source,
            cursor,
            top,
            name,
        };
        file.lay_out();
        file
    }

    pub fn text(&self) -> &Text {
        self.analysis.document().text()
    }

    pub fn is_ir(&self) -> bool {
        self.analysis.document().language() == Language::Ir
    }

    pub fn diff(&self) -> Option<&Diff> {
        self.compiled.as_ref().map(|compiled| &compiled.diff)
    }

    /// Whether the output is of the module without its faults.
    pub fn is_partial(&self) -> bool {
        self.diff().is_some_and(|diff| diff.extent == Extent::Remainder)
    }

    pub fn lay_out(&mut self) {
        let last = self.text().line_count();
        let count =
            if last > 1 && self.text().line_span(last).is_empty() { last - 1 } else { last };
        self.table = Table::new(count, self.diff(), &self.open_folds);
    }

    pub fn row(&self) -> Row {
        self.table.rows[self.cursor]
    }

    /// The row of the diff that the cursor is on.
    pub fn spirv(&self) -> Option<usize> {
        self.row().spirv.filter(|_| self.side == Side::Spirv).map(|row| row as usize)
    }

    /// The line that the cursor is on, or that its instruction is for.
    pub fn line(&self) -> Option<u32> {
        if self.side == Side::Source {
            self.row().line
        } else {
            self.diff()?.rows[self.spirv()?].line
        }
    }

    pub fn place(&self) -> Place {
        self.spirv().map_or(Place::Line(self.line().unwrap_or(1)), Place::Spirv)
    }

    /// Where the text of the cursor's line starts.
    pub fn offset(&self) -> u32 {
        let line = self.line().unwrap_or(1);
        let text = self.text().slice(self.start_of(line));
        self.text().line_span(line).start + (text.len() - text.trim_start().len()) as u32
    }

    /// The part of a line that can be seen.
    fn start_of(&self, line: u32) -> Span {
        let (span, text) = (self.text().line_span(line), self.text());
        Span::new(
            span.start,
            text.offset(
                spirv_lens_base::Position { line, column: 2000 },
                spirv_lens_engine::Unit::Character,
            ),
        )
    }

    pub fn source_text(&self, line: u32) -> Cow<'_, str> {
        self.text().slice(self.start_of(line))
    }

    pub fn spirv_text(&self, row: usize, raw_ids: bool) -> &str {
        self.diff().map_or("", |diff| {
            if raw_ids { &diff.rows[row].text } else { &diff.rows[row].readable }
        })
    }

    pub fn highlighter(&self, side: Side) -> Highlighter {
        if side == Side::Source && self.is_ir() { highlight_ir } else { highlight_spirv }
    }

    /// The names under the cursor, as spans of their line. An instruction's own result is not among
    /// those of SPIR-V.
    pub fn names(&self, raw_ids: bool) -> Vec<Span> {
        let text = match (self.spirv(), self.row().line.filter(|_| self.side == Side::Source)) {
            (Some(row), _) => self.spirv_text(row, raw_ids).into(),
            (_, line) => line.map(|line| self.source_text(line)).unwrap_or_default(),
        };
        let is_name = |&(span, class): &(Span, Highlight)| {
            matches!(
                class,
                Highlight::Local | Highlight::Global | Highlight::Metadata | Highlight::Label
            ) && (self.side == Side::Source || span.start > 0)
        };
        self.highlighter(self.side)(visible(&text))
            .into_iter()
            .filter(is_name)
            .map(|(span, _)| span)
            .collect()
    }

    /// The rows of the diff that go with the cursor.
    pub fn counterparts(&self) -> Vec<usize> {
        let (Some(line), Some(compiled), None) = (self.line(), &self.compiled, self.spirv()) else {
            return Vec::from_iter(self.spirv());
        };
        let beside = self.table.rows[self.cursor..]
            .iter()
            .enumerate()
            .take_while(|(index, row)| *index == 0 || row.line.is_none());
        let own: Vec<usize> = beside.filter_map(|(_, row)| Some(row.spirv? as usize)).collect();
        if own.is_empty() {
            compiled.caused_by.get(&line).cloned().unwrap_or_default()
        } else {
            own
        }
    }

    /// The types, constants and variables that they use.
    pub fn used_by(&self, rows: &[usize]) -> Vec<usize> {
        let Some(diff) = self.diff() else { return Vec::new() };
        let used: BTreeSet<usize> = rows
            .iter()
            .flat_map(|&row| diff.used_by(row))
            .filter(|row| diff.rows[*row].origin == Origin::Module && !rows.contains(row))
            .collect();
        used.into_iter().collect()
    }

    pub fn diagnostics_on(&self, line: u32) -> &[Diagnostic] {
        let (all, span) =
            (self.diagnostics.as_deref().unwrap_or_default(), self.text().line_span(line));
        let is_last = self.table.side(Side::Source).len() as u32 <= line;
        &all[all.partition_point(|each| each.span.start < span.start)
            ..all.partition_point(|each| is_last || each.span.start <= span.end)]
    }
}
