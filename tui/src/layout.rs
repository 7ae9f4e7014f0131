//! Where everything is on the screen. Drawing, scrolling and the mouse all go by this.

use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::{Layout, Rect};
use spirv_lens_engine::SourceLine;

use crate::model::{File, InspectorSize, Model, Side, Timeline};

/// On a screen with fewer columns, the panes are stacked and the list of passes is hidden.
const NARROW: u16 = 110;
/// On one with fewer than these, the source is above the other two panes.
const ROOM_FOR_THREE: u16 = 160;
const STEPS_WIDTH: u16 = 44;
const WIDEST_OVERLAY: u16 = 130;
const TALLEST_SMALL_INSPECTOR: u16 = 13;

/// The rows or columns that a panel's border takes, on both sides together.
pub const BORDER: u16 = 2;
/// The columns that a panel of text leaves empty inside its border, on both sides together.
const PADDING: u16 = 2;

/// The area of each part of the screen, borders included.
pub struct Areas {
    pub title: Rect,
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
}

impl Areas {
    pub fn of(model: &Model) -> Self {
        let [title, body, hints] =
            Layout::vertical([Length(1), Fill(1), Length(1)]).areas(model.display.area);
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
        Self { title, body, source, file, spirv, inspector, hints, steps, overlay }
    }

    pub fn pane(&self, side: Side) -> Rect {
        match side {
            Side::File => self.file,
            Side::Spirv => self.spirv,
        }
    }

    /// The rows of the table that a pane shows. Side by side, both panes show the same rows.
    /// Stacked, each shows only its own, around the cursor or its counterpart.
    pub fn rows(&self, file: &File, side: Side) -> Vec<usize> {
        let height = inner_height(self.pane(side));
        let is_stacked = self.spirv.y > self.file.y;
        if !is_stacked {
            return (file.top..file.table.rows.len()).take(height).collect();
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
        own[top..].iter().take(height).map(|&row| row as usize).collect()
    }

    /// The lines that the source pane shows, with the current one in the middle.
    pub fn source_lines(&self, file: &File) -> Vec<SourceLine> {
        let height = inner_height(self.source) as u32;
        let middle = file.source_in_sight();
        let count = file.source_line_count(middle.file);
        let top_of_last_page = count.saturating_sub(height);
        let top =
            (middle.line - 1).saturating_sub(height.saturating_sub(1) / 2).min(top_of_last_page);
        (top + 1..=count.min(top + height)).map(|line| SourceLine { line, ..middle }).collect()
    }

    /// The first step in sight in the list of passes. The list scrolls just far enough to show the
    /// current one.
    pub fn first_step(&self, timeline: &Timeline) -> usize {
        let height_needed = timeline.step + 1 + usize::from(BORDER);
        height_needed.saturating_sub(self.steps.height.into())
    }
}

/// How many rows fit inside a panel's border.
pub fn inner_height(panel: Rect) -> usize {
    panel.height.saturating_sub(BORDER).into()
}

/// How many columns of text fit inside a panel's border and padding.
pub fn text_width(panel: Rect) -> u16 {
    panel.width.saturating_sub(BORDER + PADDING)
}
