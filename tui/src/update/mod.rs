//! What each message does to the model. Nothing here waits for a tool: slow work becomes a job.

mod actions;
mod jump;
mod keyboard;
mod mouse;
mod open;
mod results;
mod stepping;
mod target;

use std::sync::Arc;

use ratatui::crossterm::event::{Event, KeyEventKind};
use ratatui::layout::Rect;

pub use self::open::list_files;
use crate::content::{inspector, run};
use crate::jobs::{News, Work};
use crate::layout::{Areas, inner_height, text_width};
use crate::model::Model;

pub fn apply(model: &mut Model, news: News) {
    match news {
        News::Event(event) => apply_event(model, event),
        News::Changed => reload(model),
        News::BuiltIn { analysis, diagnostics } => results::built_in(model, analysis, diagnostics),
        News::Checked(checked) => results::checked(model, *checked),
        News::Ran(diagnostics) => results::ran(model, diagnostics),
        News::Done => {}
        News::Replayed { analysis, replay, request, arrival } => {
            // The lines of a newer text are others.
            if model.file.as_ref().is_some_and(|file| Arc::ptr_eq(&file.analysis, &analysis)) {
                stepping::show(model, *replay, request, arrival);
            }
        }
        News::NotReplayed(cause) => model.say(cause),
        News::Surveyed { path, verdict } => results::surveyed(model, path, verdict),
        News::Passes { passes, line } => results::passes(model, passes, line),
        News::Compared(comparison) => results::compared(model, &comparison),
        News::Backends(tools) => results::backends(model, tools),
        News::Rejected { path, cause } => results::rejected(model, &path, cause),
        News::Failed(cause) => results::failed(model, cause),
        News::Panicked { notice, ends_check } => results::panicked(model, notice, ends_check),
    }
    follow_cursor(model);
    prefetch_function_at_cursor(model);
}

fn apply_event(model: &mut Model, event: Event) {
    match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => keyboard::press(model, key),
        Event::Mouse(event) => mouse::apply(model, event),
        Event::Resize(width, height) => model.display.area = Rect::new(0, 0, width, height),
        _ => {}
    }
}

pub(super) fn reload(model: &mut Model) {
    // The compiler may be what has changed, and a new engine looks at the tools again.
    model.engine = model.engine.with_options(model.engine.options().clone());
    let Some(path) = model.path() else { return };
    model.start(Work::Read {
        engine: model.engine.clone(),
        path: path.to_owned(),
        shown: model.file.as_ref().map(|file| file.analysis.clone()),
        earlier: model.last_output.clone(),
    });
}

/// Scrolls to the cursor and fills the inspector now, so that drawing need change nothing.
fn follow_cursor(model: &mut Model) {
    let areas = Areas::of(model);
    let Some(file) = &mut model.file else { return };
    file.scroll_to_cursor(inner_height(areas.file).max(1));
    file.top = areas.top_with_cursor_in_sight(file);
    let watched = model.stepping.as_ref().and_then(|stepping| stepping.watched.as_deref());
    model.inspected = run::describe(file, watched, text_width(areas.inspector));
    model.inspected.extend(inspector::describe(file, model.display.ids));
}

/// When the cursor enters another function, asks the backend about it for the inspector.
fn prefetch_function_at_cursor(model: &mut Model) {
    let Some(file) = &model.file else { return };
    if !file.is_ir() || model.status.is_checking {
        return;
    }
    let function = file.analysis.function_at(file.offset());
    let offset = function.map_or(0, |function| function.name_span.start);
    if model.prefetched != Some(offset) {
        model.prefetched = Some(offset);
        model.start(Work::Prefetch { analysis: file.analysis.clone(), offset });
    }
}
