//! The open file, what is known of it, and where the cursor is.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use spirv_lens_base::{Diagnostic, Position, Span};
use spirv_lens_engine::{
    Analysis, Diff, Extent, Highlight, Language, LineOrigins, Origin, SourceLine, Text, Unit,
    highlight_ir, highlight_spirv,
};

use super::debug_lines::{self, Folded};
use super::run::Run;
use super::table::{Row, Side, Table};
use crate::jobs::Compiled;
use crate::text::{Highlighter, MOST_COLUMNS, visible};

pub struct File {
    pub analysis: Arc<Analysis>,
    /// In the order of the text. `None` until the built-in tier has run.
    diagnostics: Option<Vec<Diagnostic>>,
    /// For each of those, the source line that it is shown on.
    pub(super) problem_sources: Vec<Option<SourceLine>>,
    pub origins: Arc<LineOrigins>,
    /// The line that the cursor is on, while it is in the source pane.
    pub in_source: Option<SourceLine>,
    pub compiled: Option<Arc<Compiled>>,
    pub run: Option<Run>,
    pub table: Table,
    /// By line. Empty if the file has no debug info.
    pub(super) debug_lines: Vec<Folded>,
    pub shows_debug_info: bool,
    /// The titles of the folds that are open.
    pub open_folds: BTreeSet<String>,
    /// The pane that has the cursor, unless the source pane has.
    pub side: Side,
    /// A row of the table that has something on `side`.
    pub cursor: usize,
    /// The first row in sight, when the panes are side by side.
    pub top: usize,
    /// Which of [`Self::names`] the user has chosen.
    pub name: Option<usize>,
}

/// A position that stays valid when the table is laid out again.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Source(SourceLine),
    /// A line of the file, from 1.
    Line(u32),
    /// A row of the diff.
    Spirv(usize),
}

/// How the ids of the output are shown: `%sum` or `%12`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ids {
    #[default]
    Named,
    Raw,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Ids {
    pub fn other(self) -> Self {
        match self {
            Self::Named => Self::Raw,
            Self::Raw => Self::Named,
        }
    }
}

impl File {
    pub fn new(analysis: Arc<Analysis>) -> Self {
        let mut file = Self {
            origins: Arc::new(LineOrigins::new(analysis.document(), [])),
            debug_lines: debug_lines::fold(&analysis.document().text().to_string()),
            shows_debug_info: false,
            run: None,
            analysis,
            diagnostics: None,
            problem_sources: Vec::new(),
            in_source: None,
            compiled: None,
            table: Table::default(),
            open_folds: BTreeSet::new(),
            side: Side::File,
            cursor: 0,
            top: 0,
            name: None,
        };
        file.lay_out();
        file
    }

    /// Makes the table again, after a change of the text, the output or the open folds.
    pub fn lay_out(&mut self) {
        let mut line_count = self.text().line_count();
        // The line break at the end of the file starts no line.
        if line_count > 1 && self.text().line_span(line_count).is_empty() {
            line_count -= 1;
        }
        let folded = if self.shows_debug_info { &[] } else { &self.debug_lines[..] };
        self.table = Table::new(line_count, folded, self.diff(), &self.open_folds);
    }

    pub fn has_debug_info(&self) -> bool {
        !self.debug_lines.is_empty()
    }

    pub(super) fn folding_of(&self, line: u32) -> Folded {
        match self.debug_lines.get(line.saturating_sub(1) as usize) {
            Some(&folded) if !self.shows_debug_info => folded,
            _ => Folded::Shown,
        }
    }

    /// How many lines of debug info the line stands for, if it is their heading.
    pub fn lines_folded_into(&self, line: u32) -> Option<u32> {
        if let Folded::Heading(count) = self.folding_of(line) { Some(count) } else { None }
    }

    /// Whether the cursor is on the heading of folded debug info.
    pub fn is_on_debug_fold(&self) -> bool {
        let line = self.row().line.filter(|_| self.side == Side::File && self.in_source.is_none());
        line.is_some_and(|line| self.lines_folded_into(line).is_some())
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

    /// The row of the table that the cursor is on.
    pub fn row(&self) -> Row {
        self.table.rows[self.cursor]
    }

    /// The row of the diff that the cursor is on, if it is in the SPIR-V pane.
    pub fn spirv(&self) -> Option<usize> {
        match self.side {
            Side::File => None,
            Side::Spirv => self.row().diff_row(),
        }
    }

    /// The line that the cursor is on, or that its instruction is for.
    pub fn line(&self) -> Option<u32> {
        match self.side {
            Side::File => self.row().line,
            Side::Spirv => self.diff()?.rows[self.spirv()?].line,
        }
    }

    /// As [`Self::line`], or the first line where the cursor has none, as on a fold's heading.
    pub fn line_or_first(&self) -> u32 {
        self.line().unwrap_or(1)
    }

    pub fn place(&self) -> Place {
        if let Some(source) = self.in_source {
            return Place::Source(source);
        }
        match self.spirv() {
            Some(row) => Place::Spirv(row),
            None => Place::Line(self.line_or_first()),
        }
    }

    /// Where the text of the cursor's line starts, after its indentation.
    pub fn offset(&self) -> u32 {
        let line = self.line_or_first();
        let text = self.line_text(line);
        let indentation = text.len() - text.trim_start().len();
        self.text().line_span(line).start + indentation as u32
    }

    /// An offset of the file that is inside a word, which is given as a span of its line. At the
    /// word's very start, the engine could take the word before it.
    pub fn offset_inside(&self, line: u32, word: Span) -> u32 {
        self.text().line_span(line).start + word.start + 1
    }

    /// As much of a line as any screen can show.
    pub fn line_text(&self, line: u32) -> Cow<'_, str> {
        if self.analysis.document().compilation().is_some() {
            return self.analysis.document().pane_text(line);
        }
        let text = self.text();
        let end = text.offset(Position { line, column: MOST_COLUMNS as u32 }, Unit::Character);
        text.slice(Span::new(text.line_span(line).start, end))
    }

    pub fn spirv_text(&self, row: usize, ids: Ids) -> &str {
        let Some(diff) = self.diff() else { return "" };
        match ids {
            Ids::Named => &diff.rows[row].readable,
            Ids::Raw => &diff.rows[row].text,
        }
    }

    pub fn highlighter(&self, side: Side) -> Highlighter {
        if side == Side::File && self.is_ir() { highlight_ir } else { highlight_spirv }
    }

    /// The names that can be chosen in the cursor's line, as spans of that line. In the SPIR-V pane
    /// these are the ids that the instruction uses, without its own result.
    pub fn names(&self, ids: Ids) -> Vec<Span> {
        let text = match (self.side, self.spirv(), self.row().line) {
            (Side::Spirv, Some(row), _) => self.spirv_text(row, ids).into(),
            (Side::File, _, Some(line)) => self.line_text(line),
            _ => return Vec::new(),
        };
        let mut names = Vec::new();
        for (word, class) in self.highlighter(self.side)(visible(&text)) {
            let is_result = self.side == Side::Spirv && word.start == 0;
            if is_name(class) && !is_result {
                names.push(word);
            }
        }
        names
    }

    /// The one of [`Self::names`] that the user has chosen.
    pub fn chosen_name(&self, ids: Ids) -> Option<Span> {
        let index = self.name?;
        self.names(ids).get(index).copied()
    }

    /// The rows of the diff that go with the cursor: the one that it is on, or those that its line
    /// became or that its check matches, or else those outside the functions that its line is the first to need.
    pub fn counterparts(&self) -> Vec<usize> {
        if let Some(source) = self.in_source {
            let rows = self.origins.lines_from(source).iter().map(|&it| self.table.row_of_line(it));
            return rows.flat_map(|row| self.table.diff_rows_beside(row)).collect();
        }
        if let Some(row) = self.spirv() {
            return vec![row];
        }
        let (Some(line), Some(compiled)) = (self.line(), &self.compiled) else {
            return Vec::new();
        };
        let own = self.table.diff_rows_beside(self.cursor);
        if !own.is_empty() {
            return own;
        }
        let rows = compiled.matched_by.get(&line).or(compiled.caused_by.get(&line));
        rows.cloned().unwrap_or_default()
    }

    /// The rows of the types, constants and variables that `rows` of the diff use, in order.
    pub fn used_by(&self, rows: &[usize]) -> Vec<usize> {
        let Some(diff) = self.diff() else { return Vec::new() };
        let mut used: Vec<usize> = rows.iter().flat_map(|&row| diff.used_by(row)).collect();
        used.retain(|row| diff.rows[*row].origin == Origin::Module && !rows.contains(row));
        used.sort_unstable();
        used.dedup();
        used
    }

    /// Whether the line goes with the cursor.
    pub fn is_current(&self, line: u32) -> bool {
        match self.in_source {
            Some(source) => self.origins.of(line) == Some(source),
            None => self.line() == Some(line),
        }
    }

    /// Whether the built-in tier has run.
    pub fn is_checked(&self) -> bool {
        self.diagnostics.is_some()
    }

    /// They have to be for the current text and its origins.
    pub fn set_diagnostics(&mut self, diagnostics: Vec<Diagnostic>) {
        self.problem_sources = diagnostics.iter().map(|it| self.source_of_problem(it)).collect();
        self.diagnostics = Some(diagnostics);
    }

    pub fn all_diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.as_deref().unwrap_or_default()
    }

    /// Those that start on the line. The last line also has those at the very end of the file.
    pub fn diagnostics_on(&self, line: u32) -> &[Diagnostic] {
        let span = self.text().line_span(line);
        let all = self.all_diagnostics();
        let rest = &all[all.partition_point(|each| each.span.start < span.start)..];
        let is_last_line = line >= self.table.line_count();
        if is_last_line {
            return rest;
        }
        &rest[..rest.partition_point(|each| each.span.start <= span.end)]
    }

    pub fn diagnostics_at_cursor(&self) -> Vec<&Diagnostic> {
        match (self.in_source, self.line()) {
            (Some(source), _) => self.problems_from(source).collect(),
            (None, Some(line)) => self.diagnostics_on(line).iter().collect(),
            (None, None) => Vec::new(),
        }
    }
}

fn is_name(class: Highlight) -> bool {
    matches!(class, Highlight::Local | Highlight::Global | Highlight::Metadata | Highlight::Label)
}
