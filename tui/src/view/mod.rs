//! Draws the model. Nothing here changes it, and only the rows in sight are made.

mod hints;
mod inspector;
mod overlay;
mod panes;
mod passes;
mod run;
mod source;
mod title;
mod widgets;

use ratatui::Frame;

use crate::layout::Areas;
use crate::model::Model;

pub fn draw(frame: &mut Frame, model: &Model) {
    // The terminal has been resized, and the event that says so is still on its way.
    if frame.area() != model.display.area {
        return;
    }
    let areas = Areas::of(model);
    if let Some(timeline) = &model.timeline {
        passes::draw(frame, model, timeline, &areas);
    } else if let Some(file) = &model.file {
        run::draw(frame, file, areas.run);
        source::draw(frame, model, file, &areas);
        panes::draw(frame, model, file, &areas);
        inspector::draw(frame, &model.inspected, areas.inspector);
    }
    if let Some(overlay) = &model.overlay {
        overlay::draw(frame, overlay, areas.overlay);
    }
    title::draw(frame, model, areas.title);
    hints::draw(frame, model, areas.hints);
}
