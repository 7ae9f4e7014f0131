//! How the cursor moves in a file.

use std::sync::Arc;

use regex::RegexBuilder;
use spirv_lens_base::Span;
use spirv_lens_engine::{Analysis, Kind};

use crate::file::{Compiled, File, Place};
use crate::table::Side;

impl File {
    fn put(&mut self, side: Side, row: usize) {
        (self.side, self.cursor, self.name) = (side, row, None);
    }

    /// To the nearest row at or before `row` that has something on `side`.
    pub fn put_near(&mut self, side: Side, row: usize) {
        if let Some(&row) = self.table.side(side).get(self.table.position(side, row)) {
            self.put(side, row as usize);
        }
    }

    pub fn step(&mut self, by: isize) {
        let rows = self.table.side(self.side);
        let position = self
            .table
            .position(self.side, self.cursor)
            .saturating_add_signed(by)
            .min(rows.len() - 1);
        self.put(self.side, rows[position] as usize);
    }

    /// Opens the fold that it is in.
    pub fn go_to(&mut self, place: Place) {
        match place {
            Place::Line(line) => self.put(Side::Source, self.table.row_of_line(line)),
            Place::Spirv(row) => {
                if self
                    .table
                    .fold_with(row)
                    .is_some_and(|fold| self.open_folds.insert(fold.title.clone()))
                {
                    self.lay_out();
                }
                self.table.row_of_spirv(row).inspect(|&row| self.put(Side::Spirv, row));
            }
        }
    }

    /// To the counterpart, or else to what is beside the cursor.
    pub fn cross_to(&mut self, side: Side) {
        match (side, self.line(), self.counterparts().last()) {
            _ if side == self.side => {}
            (Side::Source, Some(line), _) => self.go_to(Place::Line(line)),
            (Side::Spirv, _, Some(&row)) if self.row().spirv.is_none() => {
                self.go_to(Place::Spirv(row))
            }
            _ => self.put_near(side, self.cursor),
        }
    }

    pub fn toggle_fold(&mut self) {
        let around = self.spirv().and_then(|row| self.table.fold_with(row));
        let Some(title) = self
            .row()
            .fold
            .map(|fold| &self.table.folds[fold as usize])
            .or(around)
            .map(|fold| fold.title.clone())
        else {
            return;
        };
        if !self.open_folds.remove(&title) {
            self.open_folds.insert(title.clone());
        }
        self.lay_out();
        let heading = self.table.rows.iter().position(|row| {
            row.fold.is_some_and(|fold| self.table.folds[fold as usize].title == title)
        });
        self.put(Side::Spirv, heading.unwrap_or(0));
    }

    pub fn toggle_all_folds(&mut self) {
        let (line, side, was_in_fold) =
            (self.line().unwrap_or(1), self.side, self.cursor < self.table.row_of_line(1));
        self.open_folds = if self.open_folds.is_empty() {
            self.table.folds.iter().map(|fold| fold.title.clone()).collect()
        } else {
            Default::default()
        };
        self.lay_out();
        self.put_near(side, if was_in_fold { 0 } else { self.table.row_of_line(line) });
    }

    /// Shows another version or another output, and keeps the cursor on its text and at its height
    /// on the screen.
    pub fn replace(&mut self, analysis: Arc<Analysis>, compiled: Option<Arc<Compiled>>) {
        let (mut line, height, name) =
            (self.line().unwrap_or(1), self.cursor.saturating_sub(self.top), self.name);
        if !Arc::ptr_eq(self.analysis.document(), analysis.document()) {
            line = self.text().follow_line(line, analysis.document().text());
        }
        (self.analysis, self.compiled) = (analysis, compiled);
        self.lay_out();
        let side = if self.table.side(self.side).is_empty() { Side::Source } else { self.side };
        self.put_near(side, self.table.row_of_line(line));
        (self.top, self.name) =
            (if self.top == 0 { 0 } else { self.cursor.saturating_sub(height) }, name);
    }

    pub fn choose_name(&mut self, is_forward: bool, raw_ids: bool) {
        let count = self.names(raw_ids).len();
        let next = if is_forward {
            self.name.map_or(0, |name| name + 1)
        } else {
            self.name.unwrap_or(count).wrapping_sub(1)
        };
        self.name = Some(next).filter(|&next| next < count);
    }

    /// Of the chosen name, or else of the first that is defined elsewhere.
    pub fn definition(&self, raw_ids: bool) -> Option<Place> {
        if let Some(row) = self.spirv() {
            return self
                .diff()?
                .used_by(row)
                .get(self.name.unwrap_or(0))
                .copied()
                .map(Place::Spirv);
        }
        let (line, names) = (self.line()?, self.names(raw_ids));
        let defined = |name: &Span| {
            Some(self.text().line(
                self.analysis.definition(self.text().line_span(line).start + name.start + 1)?.start,
            ))
        };
        self.name
            .map_or_else(
                || names.iter().filter_map(defined).find(|&other| other != line),
                |name| defined(names.get(name)?),
            )
            .map(Place::Line)
    }

    /// The first of `lines`, which are in order, after the cursor or before it. It goes round at
    /// the ends.
    pub fn next_of(&self, lines: &[u32], is_forward: bool) -> Option<Place> {
        let here = self.line().unwrap_or(0);
        let next = if is_forward {
            lines.iter().find(|&&line| line > here).or(lines.first())
        } else {
            lines.iter().rfind(|&&line| line < here).or(lines.last())
        };
        next.copied().map(Place::Line)
    }

    pub fn problem_lines(&self) -> Vec<u32> {
        self.diagnostics.iter().flatten().map(|each| self.text().line(each.span.start)).collect()
    }

    /// The line, the name and the signature of each.
    pub fn functions(&self) -> Vec<(u32, String, String)> {
        let defined = self
            .analysis
            .outline()
            .into_iter()
            .filter(|entry| entry.kind == Kind::Function && !entry.children.is_empty());
        defined
            .map(|entry| (self.text().line(entry.name_span.start), entry.name, entry.detail))
            .collect()
    }

    /// On the cursor's side, in folds too, and then on the other. A pattern with no capitals
    /// ignores case.
    pub fn find(&self, pattern: &str, is_forward: bool, raw_ids: bool) -> Option<Place> {
        let pattern = RegexBuilder::new(&regex::escape(pattern))
            .case_insensitive(!pattern.contains(char::is_uppercase))
            .build()
            .ok()?;
        let in_source = || {
            let (text, here) =
                (self.text().to_string(), self.text().line_span(self.line().unwrap_or(1)));
            let found = if is_forward {
                pattern.find_at(&text, here.end as usize).or_else(|| pattern.find(&text))
            } else {
                pattern
                    .find_iter(&text[..here.start as usize])
                    .last()
                    .or_else(|| pattern.find_iter(&text).last())
            };
            Some(Place::Line(self.text().line(found?.start() as u32)))
        };
        let in_spirv = || {
            let count = self.diff()?.rows.len();
            let here = self.counterparts().first().copied().unwrap_or(count.saturating_sub(1));
            let mut rows = (1..=count).map(|step| {
                if is_forward { (here + step) % count } else { (here + count - step) % count }
            });
            rows.find(|&row| pattern.is_match(self.spirv_text(row, raw_ids))).map(Place::Spirv)
        };
        if self.side == Side::Source {
            in_source().or_else(in_spirv)
        } else {
            in_spirv().or_else(in_source)
        }
    }
}
