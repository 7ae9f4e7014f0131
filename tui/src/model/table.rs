//! The rows of the main view. First come the sections of the SPIR-V module, as folds. Then comes
//! each line of the file beside the instructions that it became.

use std::collections::BTreeSet;

use spirv_lens_engine::{Diff, Origin, Pair, RowRole, Section, SectionKind};

use super::debug_lines::Folded;

/// How many parts a module has outside its functions. See [`Diff::part_of`].
const MODULE_PARTS: usize = 4;

#[derive(Debug, Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub folds: Vec<Fold>,
    /// The indices of the rows that have a line of the file.
    file_rows: Vec<u32>,
    /// For each line of the file, its row. One that is hidden has that of the line before it.
    line_rows: Vec<u32>,
    /// The indices of the rows that have an instruction or the heading of a fold.
    spirv_rows: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    File,
    Spirv,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// The line of the file that is shown on the left.
    pub line: Option<u32>,
    /// The row of the diff that is shown on the right.
    pub spirv: Option<u32>,
    /// The fold that this is the heading of.
    pub fold: Option<u32>,
    pub mark: Mark,
}

/// What the backend has done to a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    None,
    /// The line became several instructions, and this is one of them.
    Expanded,
    /// The line has its own instruction, and the backend has added this one.
    Inserted,
    /// The backend gives the instruction no line, so the line is a guess.
    Inferred,
    /// The line became no instruction.
    Dropped,
}

/// Instructions that belong to none of the file's functions, under a heading that can hide them.
#[derive(Debug)]
pub struct Fold {
    pub title: String,
    /// Rows of the diff, in order.
    pub rows: Vec<usize>,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::File => Self::Spirv,
            Self::Spirv => Self::File,
        }
    }
}

impl Row {
    /// [`Self::spirv`] as an index.
    pub fn diff_row(self) -> Option<usize> {
        self.spirv.map(|row| row as usize)
    }
}

impl Table {
    /// `folded` has an entry for each line, or is empty. `open_folds` has the titles of the folds
    /// whose instructions are shown.
    pub fn new(
        line_count: u32,
        folded: &[Folded],
        diff: Option<&Diff>,
        open_folds: &BTreeSet<String>,
    ) -> Self {
        let mut table = Self::default();
        if let Some(diff) = diff {
            table.push_folds(diff, open_folds);
            for section in diff.sections.iter().filter(|section| is_function(section)) {
                for pair in &section.pairs {
                    table.push_pair(diff, pair, folded);
                }
            }
        }
        table.push_lines_before(line_count + 1, folded);
        table
    }

    fn push_folds(&mut self, diff: &Diff, open_folds: &BTreeSet<String>) {
        for fold in folds(diff) {
            self.push(Row { fold: Some(self.folds.len() as u32), ..Row::default() });
            if open_folds.contains(&fold.title) {
                for &row in &fold.rows {
                    self.push(Row { spirv: Some(row as u32), ..Row::default() });
                }
            }
            self.folds.push(fold);
        }
    }

    /// Adds a line beside its first instruction, and a row for each further instruction.
    fn push_pair(&mut self, diff: &Diff, pair: &Pair, folded: &[Folded]) {
        let Some(line) = pair.line else { return };
        self.push_lines_before(line, folded);
        if pair.rows.is_empty() && folded.get(line as usize - 1) == Some(&Folded::Hidden) {
            return;
        }
        // A line is shown once, though several pairs may be for it.
        let mut unshown_line = if line == self.next_line() { Some(line) } else { None };
        if pair.rows.is_empty() {
            let mark = if pair.is_dropped { Mark::Dropped } else { Mark::None };
            self.push(Row { line: unshown_line, mark, ..Row::default() });
        }
        let exact = pair.rows.iter().filter(|&&row| diff.rows[row].origin == Origin::Exact).count();
        for &row in &pair.rows {
            let mark = mark_of(diff, row, exact);
            self.push(Row { line: unshown_line.take(), spirv: Some(row as u32), fold: None, mark });
        }
    }

    /// Adds the lines before `end` that are not there yet, with nothing beside them.
    fn push_lines_before(&mut self, end: u32, folded: &[Folded]) {
        for line in self.next_line()..end {
            match (folded.get(line as usize - 1), self.file_rows.last()) {
                (Some(Folded::Hidden), Some(&before)) => self.line_rows.push(before),
                _ => self.push(Row { line: Some(line), ..Row::default() }),
            }
        }
    }

    /// The first line of the file that has no row yet.
    fn next_line(&self) -> u32 {
        self.line_count() + 1
    }

    pub fn line_count(&self) -> u32 {
        self.line_rows.len() as u32
    }

    fn push(&mut self, row: Row) {
        let index = self.rows.len() as u32;
        if row.line.is_some() {
            self.file_rows.push(index);
            self.line_rows.push(index);
        }
        if row.spirv.is_some() || row.fold.is_some() {
            self.spirv_rows.push(index);
        }
        self.rows.push(row);
    }

    /// The indices of the rows that have something on that side.
    pub fn side(&self, side: Side) -> &[u32] {
        match side {
            Side::File => &self.file_rows,
            Side::Spirv => &self.spirv_rows,
        }
    }

    /// The position in [`Self::side`] of the row, or of the last one before it.
    pub fn position(&self, side: Side, row: usize) -> usize {
        self.side(side).partition_point(|&each| each as usize <= row).saturating_sub(1)
    }

    /// A line past the end means the last line.
    pub fn row_of_line(&self, line: u32) -> usize {
        let index = line.saturating_sub(1) as usize;
        let row = self.line_rows.get(index).or(self.line_rows.last());
        row.map_or(0, |&row| row as usize)
    }

    /// `None` if that row of the diff is in a closed fold.
    pub fn row_of_spirv(&self, spirv: usize) -> Option<usize> {
        self.rows.iter().position(|row| row.diff_row() == Some(spirv))
    }

    pub fn row_of_heading(&self, title: &str) -> Option<usize> {
        let is_it = |&row: &Row| self.fold_under(row).is_some_and(|fold| fold.title == title);
        self.rows.iter().position(is_it)
    }

    /// The rows of the diff that are shown from `row` down to the next line of the file.
    pub fn diff_rows_beside(&self, row: usize) -> Vec<usize> {
        let below = self.rows[row + 1..].iter().take_while(|each| each.line.is_none()).count();
        self.rows[row..=row + below].iter().filter_map(|each| each.diff_row()).collect()
    }

    /// The fold that the row is the heading of.
    pub fn fold_under(&self, heading: Row) -> Option<&Fold> {
        Some(&self.folds[heading.fold? as usize])
    }

    /// The fold that has that row of the diff.
    pub fn fold_with(&self, spirv: usize) -> Option<&Fold> {
        self.folds.iter().find(|fold| fold.rows.binary_search(&spirv).is_ok())
    }
}

fn is_function(section: &Section) -> bool {
    matches!(section.kind, SectionKind::Function(_))
}

/// One fold for each part of the module, and one for each function that the backend has written.
fn folds(diff: &Diff) -> Vec<Fold> {
    let mut folds: Vec<Fold> = Vec::new();
    for section in diff.sections.iter().filter(|section| !is_function(section)) {
        for &row in section.pairs.iter().flat_map(|pair| &pair.rows) {
            let title = match section.kind {
                SectionKind::Module => diff.part_of(row).to_owned(),
                _ => section.kind.title(),
            };
            // Only the parts of the module can be interleaved, so older folds need no search.
            let mut recent = folds.iter_mut().rev().take(MODULE_PARTS);
            match recent.find(|fold| fold.title == title) {
                Some(fold) => fold.rows.push(row),
                None => folds.push(Fold { title, rows: vec![row] }),
            }
        }
    }
    folds
}

/// `exact` is how many instructions the backend itself attributes to the row's line.
fn mark_of(diff: &Diff, row: usize, exact: usize) -> Mark {
    match diff.rows[row].origin {
        Origin::Inferred if exact == 0 => Mark::Inferred,
        Origin::Inferred => Mark::Inserted,
        // A function's header always becomes several instructions, which is not worth a mark.
        _ if exact > 1 && diff.role(row) != RowRole::Frame => Mark::Expanded,
        _ => Mark::None,
    }
}
