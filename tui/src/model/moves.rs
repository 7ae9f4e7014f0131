//! How the cursor moves in a file.

use std::sync::Arc;

use spirv_lens_engine::{Analysis, LineOrigins, SourceLine};

use super::debug_lines::{self, Folded};
use super::file::{Direction, File, Ids, Place};
use super::table::Side;
use crate::jobs::Compiled;

/// How many rows stay in sight above and below the cursor, in a pane that is tall enough.
const SCROLL_MARGIN: usize = 4;

impl File {
    fn put(&mut self, side: Side, row: usize) {
        self.side = side;
        self.cursor = row;
        self.name = None;
        self.in_source = None;
    }

    /// Moves to the nearest row at or before `row` that has something on `side`.
    pub fn put_near(&mut self, side: Side, row: usize) {
        if let Some(&row) = self.table.side(side).get(self.table.position(side, row)) {
            self.put(side, row as usize);
        }
    }

    /// Moves down, or up if `by` is negative, over the rows that have something in this pane.
    pub fn step(&mut self, by: isize) {
        if let Some(SourceLine { file, line }) = self.in_source {
            let line = (line as usize).saturating_add_signed(by).try_into().unwrap_or(u32::MAX);
            return self.go_to_source(SourceLine { file, line });
        }
        let rows = self.table.side(self.side);
        let here = self.table.position(self.side, self.cursor);
        let there = here.saturating_add_signed(by).min(rows.len() - 1);
        self.put(self.side, rows[there] as usize);
    }

    /// Moves to a place, and opens the fold that it is in.
    pub fn go_to(&mut self, place: Place) {
        match place {
            Place::Source(source) => self.go_to_source(source),
            Place::Line(line) => {
                if self.folding_of(line) != Folded::Shown {
                    self.toggle_debug_info();
                }
                self.put(Side::File, self.table.row_of_line(line));
            }
            Place::Spirv(spirv) => {
                if let Some(fold) = self.table.fold_with(spirv)
                    && !self.open_folds.contains(&fold.title)
                {
                    self.open_folds.insert(fold.title.clone());
                    self.lay_out();
                }
                if let Some(row) = self.table.row_of_spirv(spirv) {
                    self.put(Side::Spirv, row);
                }
            }
        }
    }

    /// Moves to the cursor's counterpart in the other pane, or else to what is beside the cursor.
    pub fn cross_to(&mut self, side: Side) {
        self.in_source = None;
        if side == self.side {
            return;
        }
        let counterpart = match side {
            Side::File => self.line().map(Place::Line),
            // The counterpart is right beside the cursor.
            Side::Spirv if self.row().spirv.is_some() => None,
            Side::Spirv => self.counterparts().pop().map(Place::Spirv),
        };
        match counterpart {
            Some(place) => self.go_to(place),
            None => self.put_near(side, self.cursor),
        }
    }

    /// Opens or closes the fold that the cursor is on or in, and moves to its heading.
    pub fn toggle_fold(&mut self) {
        let around = self.spirv().and_then(|row| self.table.fold_with(row));
        let Some(fold) = self.table.fold_under(self.row()).or(around) else { return };
        let title = fold.title.clone();
        if !self.open_folds.remove(&title) {
            self.open_folds.insert(title.clone());
        }
        self.lay_out();
        self.put(Side::Spirv, self.table.row_of_heading(&title).unwrap_or(0));
    }

    /// Closes all folds if any is open, and else opens them all.
    pub fn toggle_all_folds(&mut self) {
        let line = self.line_or_first();
        let was_among_folds = self.cursor < self.table.row_of_line(1);
        if self.open_folds.is_empty() {
            self.open_folds = self.table.folds.iter().map(|fold| fold.title.clone()).collect();
        } else {
            self.open_folds.clear();
        }
        self.lay_out();
        let row = if was_among_folds { 0 } else { self.table.row_of_line(line) };
        self.put_near(self.side, row);
    }

    /// Keeps the cursor on its line, and at its height on the screen.
    pub fn toggle_debug_info(&mut self) {
        let (line, in_source) = (self.line_or_first(), self.in_source);
        let rows_above = self.cursor.saturating_sub(self.top);
        self.shows_debug_info = !self.shows_debug_info;
        self.lay_out();
        self.put_near(self.side, self.table.row_of_line(line));
        self.in_source = in_source;
        self.top = self.cursor.saturating_sub(rows_above);
    }

    /// Shows another version or another output, and keeps the cursor on its text and at its height
    /// on the screen.
    pub fn replace(
        &mut self,
        analysis: Arc<Analysis>,
        compiled: Option<Arc<Compiled>>,
        origins: Arc<LineOrigins>,
    ) {
        let rows_above = self.cursor.saturating_sub(self.top);
        let name = self.name;
        let mut line = self.line_or_first();
        if !Arc::ptr_eq(self.analysis.document(), analysis.document()) {
            line = self.text().follow_line(line, analysis.document().text());
            self.debug_lines = debug_lines::fold(&analysis.document().text().to_string());
        }
        if !Arc::ptr_eq(&self.analysis, &analysis) {
            self.run = None;
        }

        let in_source = self.in_source.and_then(|source| self.origins.follow(source, &origins));

        self.origins = origins;
        self.analysis = analysis;
        self.compiled = compiled;
        self.lay_out();

        let side = if self.table.side(self.side).is_empty() { Side::File } else { self.side };
        self.put_near(side, self.table.row_of_line(line));
        self.name = name;
        if let Some(source) = in_source {
            self.go_to_source(source);
        }
        // A view of the top of the file stays there, so that new folds come into sight.
        if self.top > 0 {
            self.top = self.cursor.saturating_sub(rows_above);
        }
    }

    /// Chooses the next name in the line. Past the last one, none is chosen.
    pub fn choose_name(&mut self, direction: Direction, ids: Ids) {
        let count = self.names(ids).len();
        let next = match (direction, self.name) {
            (Direction::Forward, None) => Some(0),
            (Direction::Forward, Some(name)) => Some(name + 1),
            (Direction::Backward, None) => count.checked_sub(1),
            (Direction::Backward, Some(name)) => name.checked_sub(1),
        };
        self.name = next.filter(|&next| next < count);
    }

    /// Scrolls a pane of `height` rows so that the cursor is in sight.
    pub fn scroll_to_cursor(&mut self, height: usize) {
        // After a jump of more than a screen, the cursor is put a third of the way down.
        let is_far = self.cursor + height < self.top || self.cursor > self.top + 2 * height;
        if is_far {
            self.top = self.cursor.saturating_sub(height / 3);
        }
        let margin = (height / 4).min(SCROLL_MARGIN);
        let latest_top = self.cursor.saturating_sub(margin);
        let earliest_top = (self.cursor + margin + 1).saturating_sub(height);
        let top_of_last_page = self.table.rows.len().saturating_sub(height);
        self.top = self.top.min(latest_top).max(earliest_top).min(top_of_last_page);
    }
}
