//! What the wheel and a click do.

use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Margin, Position, Rect};

use super::actions::{perform, scroll};
use crate::keys::Action;
use crate::layout::{Areas, inner_height, item_at};
use crate::model::{File, Model, Overlay, Side};

const WHEEL_ROWS: isize = 3;

pub fn apply(model: &mut Model, event: MouseEvent) {
    match event.kind {
        MouseEventKind::ScrollDown => scroll(model, WHEEL_ROWS),
        MouseEventKind::ScrollUp => scroll(model, -WHEEL_ROWS),
        MouseEventKind::ScrollLeft => perform(model, Action::ScrollLeft),
        MouseEventKind::ScrollRight => perform(model, Action::ScrollRight),
        MouseEventKind::Down(MouseButton::Left) => {
            click(model, Position::new(event.column, event.row));
        }
        _ => {}
    }
}

fn click(model: &mut Model, position: Position) {
    model.is_touched = true;
    let areas = Areas::of(model);
    if model.overlay.is_some() {
        click_with_overlay(model, areas.overlay, position);
    } else if let Some(timeline) = &mut model.timeline {
        if let Some(row) = row_at(areas.steps, position) {
            timeline.show(areas.first_step(timeline) + row);
        }
    } else if let Some(file) = &mut model.file {
        click_in_panes(file, &areas, position);
    }
}

/// A click on an item of a list chooses it, and a click outside the overlay closes it.
fn click_with_overlay(model: &mut Model, area: Rect, position: Position) {
    if !area.contains(position) {
        return perform(model, Action::Close);
    }
    if let Some(Overlay::List(list)) = &mut model.overlay
        && let Some(row) = row_at(area, position)
    {
        list.selected = list.top(inner_height(area)) + row;
        perform(model, Action::Enter);
    }
}

/// A click moves the cursor. On the heading of a fold, it also opens or closes the fold.
fn click_in_panes(file: &mut File, areas: &Areas, position: Position) {
    if let Some(index) = row_at(areas.source, position)
        && let Some(source) = item_at(&areas.source_lines(file), index)
    {
        file.go_to_source(source);
    }
    for side in [Side::File, Side::Spirv] {
        let Some(index) = row_at(areas.pane(side), position) else { continue };
        let Some(row) = item_at(&areas.rows(file, side), index) else { continue };
        file.put_near(side, row);
        if file.row().fold.is_some() {
            file.toggle_fold();
        } else if file.is_on_debug_fold() {
            file.toggle_debug_info();
        }
    }
}

/// The row that `position` is on, counted from the first one inside the panel's border.
fn row_at(panel: Rect, position: Position) -> Option<usize> {
    let inner = panel.inner(Margin::new(1, 1));
    if !inner.contains(position) {
        return None;
    }
    Some(usize::from(position.y - inner.y))
}
