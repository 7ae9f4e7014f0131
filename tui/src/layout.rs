//! Where everything is on the screen. Drawing, scrolling and the mouse all go by this.

use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::{Layout, Rect};
use spirv_lens_engine::SourceLine;

use crate::model::{File, Ids, InspectorSize, Model, Side, Timeline};
use crate::text::pieces_in;

/// On a screen with fewer columns, the panes are stacked and the list of passes is hidden.
const NARROW: u16 = 110;
/// On one with fewer than these, the source is above the other two panes.
const ROOM_FOR_THREE: u16 = 160;
const STEPS_WIDTH: u16 = 44;
const SPIRV_MARGIN: usize = 4;
/// The share of a pane that the values of a run take.
const VALUES_PERCENT: usize = 36;
const WIDEST_OVERLAY: u16 = 130;
const TALLEST_SMALL_INSPECTOR: u16 = 13;

/// The rows or columns that a panel's border takes, on both sides together.
pub const BORDER: u16 = 2;
/// The columns that a panel of text leaves empty inside its border, on both sides together.
const PADDING: u16 = 2;

/// The area of each part of the screen, borders included.
pub struct Areas {
    pub title: Rect,
    /// Says which run the values are of. Empty if there is none.
    pub run: Rect,
    /// All between the title and the hints.
    pub body: Rect,
    /// Empty if there is no source program to show.
    pub source: Rect,
    pub file: Rect,
    pub spirv: Rect,
    pub inspector: Rect,
    pub hints: Rect,
    /// The list of passes.
    pub steps: Rect,
    pub overlay: Rect,
    /// How the ids of the output are shown, if long lines are wrapped.
    wrapping: Option<Ids>,
}

/// A row in sight, and how many lines of the screen it takes.
pub type Shown<T> = (T, usize);

impl Areas {
    pub fn of(model: &Model) -> Self {
        let has_run =
            model.timeline.is_none() && model.file.as_ref().is_some_and(|it| it.run.is_some());
        let heights = [Length(1), Length(has_run.into()), Fill(1), Length(1)];
        let [title, run, body, hints] = Layout::vertical(heights).areas(model.display.area);
        let inspector_height = match model.display.inspector {
            InspectorSize::Small => (body.height * 3 / 11).min(TALLEST_SMALL_INSPECTOR),
            InspectorSize::Large => body.height / 5 * 3,
            InspectorSize::Hidden => 0,
        };
        let [panes, inspector] = Layout::vertical([Fill(1), Length(inspector_height)]).areas(body);

        let is_narrow = body.width < NARROW;
        let has_two_panes = model.file.as_ref().is_some_and(File::is_ir);
        let [source, panes] = if !model.shows_source() {
            [Rect::default(), panes]
        } else if body.width >= ROOM_FOR_THREE || (!has_two_panes && !is_narrow) {
            Layout::horizontal([Fill(3), Fill(if has_two_panes { 7 } else { 4 })]).areas(panes)
        } else {
            Layout::vertical([Fill(1), Fill(2)]).areas(panes)
        };
        let [file, spirv] = if !has_two_panes {
            [panes, Rect::default()]
        } else if is_narrow {
            Layout::vertical([Fill(1), Fill(1)]).areas(panes)
        } else {
            Layout::horizontal([Fill(1), Fill(1)]).areas(panes)
        };

        let steps = Rect { width: if is_narrow { 0 } else { STEPS_WIDTH }, ..body };
        let overlay = body.centered_horizontally(Max(WIDEST_OVERLAY));
        let wrapping = model.display.wraps.then_some(model.display.ids);
        Self { title, run, body, source, file, spirv, inspector, hints, steps, overlay, wrapping }
    }

    pub fn pane(&self, side: Side) -> Rect {
        match side {
            Side::File => self.file,
            Side::Spirv => self.spirv,
        }
    }

    /// The rows of the table that a pane shows. Side by side, both panes show the same rows.
    /// Stacked, each shows only its own, around the cursor or its counterpart.
    pub fn rows(&self, file: &File, side: Side) -> Vec<Shown<usize>> {
        let height = inner_height(self.pane(side));
        if !self.is_stacked() {
            let rows = (file.top..file.table.rows.len()).take(height);
            return rows.map(|row| (row, self.height_of_both(file, row))).collect();
        }
        let middle = match (side, file.line()) {
            (Side::File, Some(line)) => file.table.row_of_line(line),
            _ => file.cursor,
        };
        let own = file.table.side(side);
        let rows_above = height.saturating_sub(1) / 2;
        let top_of_last_page = own.len().saturating_sub(height);
        let top =
            file.table.position(side, middle).saturating_sub(rows_above).min(top_of_last_page);
        let rows = own[top..].iter().take(height).map(|&row| row as usize);
        let rows = rows.map(|row| (row, self.height_of(file, side, row))).collect();
        with_in_sight(rows, file.table.position(side, middle) - top, height)
    }

    /// The file's own top, unless wrapped lines would push the cursor out of sight.
    pub fn top_with_cursor_in_sight(&self, file: &File) -> usize {
        let rows = (file.top..=file.cursor).map(|row| (row, self.height_of_both(file, row)));
        let cursor = file.cursor.saturating_sub(file.top);
        let rows = with_in_sight(rows.collect(), cursor, inner_height(self.file));
        rows.first().map_or(file.top, |&(row, _)| row)
    }

    /// How many columns a pane has for code, beside its margin and its values.
    pub fn code_width(&self, file: &File, side: Side) -> usize {
        let margin = match side {
            Side::File => numbered_margin(file.text().line_count()),
            Side::Spirv => SPIRV_MARGIN,
        };
        let width =
            usize::from(self.pane(side).width.saturating_sub(BORDER)).saturating_sub(margin);
        if file.run.is_some() { width - width * VALUES_PERCENT / 100 } else { width }
    }

    pub fn source_width(&self, file: &File) -> usize {
        let margin = numbered_margin(file.source_line_count(file.source_in_sight().file));
        usize::from(self.source.width.saturating_sub(BORDER)).saturating_sub(margin)
    }

    fn is_stacked(&self) -> bool {
        self.spirv.y > self.file.y
    }

    fn height_of_both(&self, file: &File, row: usize) -> usize {
        self.height_of(file, Side::File, row).max(self.height_of(file, Side::Spirv, row))
    }

    fn height_of(&self, file: &File, side: Side, row: usize) -> usize {
        let Some(ids) = self.wrapping else { return 1 };
        let (row, width) = (file.table.rows[row], self.code_width(file, side));
        match (side, row.line, row.diff_row()) {
            (Side::File, Some(line), _) if file.lines_folded_into(line).is_none() => {
                pieces_in(&file.line_text(line), width)
            }
            (Side::Spirv, _, Some(row)) => pieces_in(file.spirv_text(row, ids), width),
            _ => 1,
        }
    }

    /// The lines that the source pane shows, with the current one in the middle.
    pub fn source_lines(&self, file: &File) -> Vec<Shown<SourceLine>> {
        let height = inner_height(self.source) as u32;
        let middle = file.source_in_sight();
        let count = file.source_line_count(middle.file);
        let top_of_last_page = count.saturating_sub(height);
        let top =
            (middle.line - 1).saturating_sub(height.saturating_sub(1) / 2).min(top_of_last_page);
        let mut lines = Vec::new();
        for line in (top + 1..=count.min(top + height)).map(|line| SourceLine { line, ..middle }) {
            let pieces = || pieces_in(&file.origins.text(line), self.source_width(file));
            lines.push((line, if self.wrapping.is_some() { pieces() } else { 1 }));
        }
        with_in_sight(lines, (middle.line - 1).saturating_sub(top) as usize, height as usize)
    }

    /// The first step in sight in the list of passes. The list scrolls just far enough to show the
    /// current one.
    pub fn first_step(&self, timeline: &Timeline) -> usize {
        let height_needed = timeline.step + 1 + usize::from(BORDER);
        height_needed.saturating_sub(self.steps.height.into())
    }
}

/// The rows, without as many of the first as it takes for the one at `wanted` to be in sight.
fn with_in_sight<T>(mut rows: Vec<Shown<T>>, wanted: usize, height: usize) -> Vec<Shown<T>> {
    let mut needed: usize = rows.iter().take(wanted + 1).map(|(_, height)| height).sum();
    let mut first = 0;
    while needed > height && first < wanted.min(rows.len()) {
        needed -= rows[first].1;
        first += 1;
    }
    rows.split_off(first)
}

/// The row that has a line of the screen, counted from the first.
pub fn item_at<T: Copy>(rows: &[Shown<T>], line: usize) -> Option<T> {
    rows.iter().flat_map(|&(item, height)| std::iter::repeat_n(item, height)).nth(line)
}

/// A pointer, the number, a mark and a space.
fn numbered_margin(line_count: u32) -> usize {
    line_count.to_string().len() + 3
}

/// How many rows fit inside a panel's border.
pub fn inner_height(panel: Rect) -> usize {
    panel.height.saturating_sub(BORDER).into()
}

/// How many columns of text fit inside a panel's border and padding.
pub fn text_width(panel: Rect) -> u16 {
    panel.width.saturating_sub(BORDER + PADDING)
}
