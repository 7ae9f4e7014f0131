//! The rows of the main view: each line of the file beside what it became, and the module's
//! sections as folds.

use std::collections::BTreeSet;

use spirv_lens_engine::{Diff, Origin, Pair, SectionKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Source,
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
    /// One of several instructions for one.
    Expanded,
    /// The line has its own instruction, and the backend has added this.
    Inserted,
    Inferred,
    Dropped,
}

#[derive(Debug)]
pub struct Fold {
    pub title: String,
    pub rows: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub folds: Vec<Fold>,
    /// The indices of the rows that have something on each side.
    sides: [Vec<u32>; 2],
}

impl Table {
    /// `open` has the titles of the folds that are.
    pub fn new(line_count: u32, diff: Option<&Diff>, open: &BTreeSet<String>) -> Self {
        let (folds, mut rows, mut next) = (diff.map(folds).unwrap_or_default(), Vec::new(), 1);
        for (fold, number) in folds.iter().zip(0..) {
            rows.push(Row { fold: Some(number), ..Row::default() });
            rows.extend(
                fold.rows
                    .iter()
                    .filter(|_| open.contains(&fold.title))
                    .map(|&row| Row { spirv: Some(row as u32), ..Row::default() }),
            );
        }
        let plain = |line: u32| Row { line: Some(line), ..Row::default() };
        for diff in diff.into_iter() {
            let functions = diff
                .sections
                .iter()
                .filter(|section| matches!(section.kind, SectionKind::Function(_)));
            for (pair, line) in functions
                .flat_map(|section| &section.pairs)
                .filter_map(|pair| Some((pair, pair.line?)))
            {
                rows.extend((next..line).map(plain));
                rows.push(Row {
                    line: Some(line).filter(|&line| line >= next),
                    mark: if pair.is_dropped { Mark::Dropped } else { Mark::None },
                    ..Row::default()
                });
                let first = rows.len() - 1;
                rows.resize(first + pair.rows.len().max(1), Row::default());
                for ((row, &spirv), mark) in
                    rows[first..].iter_mut().zip(&pair.rows).zip(marks(diff, pair))
                {
                    (row.spirv, row.mark) = (Some(spirv as u32), mark);
                }
                next = next.max(line + 1);
            }
        }
        rows.extend((next..=line_count).map(plain));
        let having = |has: fn(&Row) -> bool| {
            (0..).zip(&rows).filter(|(_, row)| has(row)).map(|(index, _)| index).collect()
        };
        Self {
            sides: [
                having(|row| row.line.is_some()),
                having(|row| row.spirv.is_some() || row.fold.is_some()),
            ],
            rows,
            folds,
        }
    }

    pub fn side(&self, side: Side) -> &[u32] {
        &self.sides[side as usize]
    }

    /// The position in [`Self::side`] of the row, or of the last one before it.
    pub fn position(&self, side: Side, row: usize) -> usize {
        self.side(side).partition_point(|&each| each as usize <= row).saturating_sub(1)
    }

    pub fn row_of_line(&self, line: u32) -> usize {
        let lines = self.side(Side::Source);
        lines.get(line.saturating_sub(1) as usize).or(lines.last()).map_or(0, |&row| row as usize)
    }

    pub fn row_of_spirv(&self, spirv: usize) -> Option<usize> {
        self.rows.iter().position(|row| row.spirv == Some(spirv as u32))
    }

    pub fn fold_with(&self, spirv: usize) -> Option<&Fold> {
        self.folds.iter().find(|fold| fold.rows.binary_search(&spirv).is_ok())
    }
}

fn folds(diff: &Diff) -> Vec<Fold> {
    let mut folds: Vec<Fold> = Vec::new();
    for section in
        diff.sections.iter().filter(|section| !matches!(section.kind, SectionKind::Function(_)))
    {
        for &row in section.pairs.iter().flat_map(|pair| &pair.rows) {
            let title = if section.kind == SectionKind::Module {
                diff.part_of(row).to_owned()
            } else {
                section.kind.title()
            };
            match folds.iter_mut().rev().take(4).find(|fold| fold.title == title) {
                Some(fold) => fold.rows.push(row),
                None => folds.push(Fold { title, rows: vec![row] }),
            }
        }
    }
    folds
}

fn marks(diff: &Diff, pair: &Pair) -> impl Iterator<Item = Mark> {
    let exact = pair.rows.iter().filter(|&&row| diff.rows[row].origin == Origin::Exact).count();
    pair.rows.iter().map(move |&row| match (diff.rows[row].origin, exact) {
        (Origin::Inferred, 0) => Mark::Inferred,
        (Origin::Inferred, _) => Mark::Inserted,
        (_, 2..)
            if !diff.rows[row].text.contains("OpFunction")
                || diff.rows[row].text.contains("OpFunctionCall") =>
        {
            Mark::Expanded
        }
        _ => Mark::None,
    })
}
