use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Margin, Position, Rect};

use crate::app::{App, Overlay};
use crate::keys::Action;
use crate::table::Side;
use crate::view::Areas;

const WHEEL_ROWS: isize = 3;

impl App {
    pub(crate) fn point(&mut self, mouse: MouseEvent) {
        match mouse.kind {
            MouseEventKind::ScrollDown => self.scroll(WHEEL_ROWS),
            MouseEventKind::ScrollUp => self.scroll(-WHEEL_ROWS),
            MouseEventKind::ScrollLeft => self.act(Action::ScrollLeft),
            MouseEventKind::ScrollRight => self.act(Action::ScrollRight),
            MouseEventKind::Down(MouseButton::Left) => {
                self.click(Position::new(mouse.column, mouse.row))
            }
            _ => {}
        }
    }

    fn click(&mut self, position: Position) {
        let areas = Areas::of(self);
        let row_in = |area: Rect| {
            Some(area.inner(Margin::new(1, 1)))
                .filter(|inner| inner.contains(position))
                .map(|inner| usize::from(position.y - inner.y))
        };
        match (&mut self.overlay, &mut self.timeline, &mut self.file) {
            (Some(Overlay::List(list)), ..) if let Some(row) = row_in(areas.overlay) => {
                list.selected = list.top(areas.overlay.height.saturating_sub(2).into()) + row;
                list.choice().inspect(|_| self.act(Action::Enter));
            }
            (Some(_), ..) if !areas.overlay.contains(position) => self.act(Action::Close),
            (Some(_), ..) => {}
            (_, Some(timeline), _) => row_in(areas.steps)
                .into_iter()
                .for_each(|row| timeline.show(areas.first_step(timeline) + row)),
            (.., Some(file)) => {
                for (side, area) in [(Side::Source, areas.source), (Side::Spirv, areas.spirv)] {
                    let Some(&row) = row_in(area)
                        .and_then(|row| areas.rows(file, side).get(row).copied())
                        .as_ref()
                    else {
                        continue;
                    };
                    file.put_near(side, row);
                    if file.row().fold.is_some() {
                        file.toggle_fold();
                    }
                }
            }
            _ => {}
        }
    }
}
