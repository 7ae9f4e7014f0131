//! What each action of the keymap does. Most depend on what is in front: an overlay, the passes or
//! the file.

use super::{jump, open, stepping, target};
use crate::content::{lists, pages};
use crate::jobs::Work;
use crate::keys::{self, Action};
use crate::layout::{Areas, inner_height};
use crate::model::Direction::{Backward, Forward};
use crate::model::{Choice, Model, Overlay, Question, Request, Side};

/// How far one key scrolls sideways.
const SCROLL_COLUMNS: u16 = 12;

/// A jump is repeated so often at most, since each may search the whole file.
const MOST_REPEATS: usize = 1000;

/// `count` is the number that was typed before the key.
pub fn perform_counted(model: &mut Model, action: Action, count: Option<usize>) {
    let is_file_in_front = model.overlay.is_none() && model.timeline.is_none();
    if is_file_in_front && keys::is_about_run(action) {
        return stepping::perform(model, action, count);
    }
    let Some(count) = count else { return perform(model, action) };
    match action {
        Action::Down => scroll(model, count as isize),
        Action::Up => scroll(model, -(count as isize)),
        Action::Top | Action::Bottom if is_file_in_front => jump::to_line(model, count as u32),
        Action::Top | Action::Bottom => {
            scroll(model, isize::MIN);
            scroll(model, count as isize - 1);
        }
        // Escape only takes the count back.
        Action::Close => {}
        _ if keys::is_motion(action) => {
            for _ in 0..count.min(MOST_REPEATS) {
                perform(model, action);
            }
        }
        _ => perform(model, action),
    }
}

pub fn perform(model: &mut Model, action: Action) {
    let half_screen = (Areas::of(model).file.height / 2).max(1) as isize;
    let left = model.display.left;
    match action {
        Action::Down => scroll(model, 1),
        Action::Up => scroll(model, -1),
        Action::PageDown => scroll(model, half_screen),
        Action::PageUp => scroll(model, -half_screen),
        Action::Top => scroll(model, isize::MIN),
        Action::Bottom => scroll(model, isize::MAX),
        Action::ScrollLeft => model.display.left = left.saturating_sub(SCROLL_COLUMNS),
        Action::ScrollRight if model.display.wraps => {}
        Action::ScrollRight => model.display.left = left.saturating_add(SCROLL_COLUMNS),
        Action::Quit => model.request = Some(Request::Quit),
        _ if model.overlay.is_some() => perform_in_overlay(model, action),

        Action::Help => open::pager(model, "Help", pages::help()),
        Action::Files => open::list_files(model),
        Action::Triple => target::list_triples(model),
        Action::OptLevel => target::next_opt_level(model),
        Action::Extensions => target::ask_for_extensions(model),
        Action::Backend => target::find_backends(model),
        Action::Edit => open::editor(model),
        Action::Command => open::command(model),
        Action::Wrap => (model.display.wraps, model.display.left) = (!model.display.wraps, 0),
        Action::RawIds => model.display.ids = model.display.ids.other(),
        Action::Search => model.ask(Question::Search, String::new()),
        Action::NextMatch => jump::to_match(model, Forward),
        Action::PreviousMatch => jump::to_match(model, Backward),
        _ if model.timeline.is_some() => perform_in_timeline(model, action),

        _ => perform_in_file(model, action),
    }
}

/// Moves down in whatever is in front, or up if `by` is negative.
pub fn scroll(model: &mut Model, by: isize) {
    let overlay_height = inner_height(Areas::of(model).overlay);
    if let Some(Overlay::List(list)) = &mut model.overlay {
        list.step(by);
    } else if let Some(Overlay::Pager(pager)) = &mut model.overlay {
        // The end of the text can come up as far as the middle of the screen.
        let last_top = pager.lines.len().saturating_sub(overlay_height / 2);
        pager.top = pager.top.saturating_add_signed(by).min(last_top);
    } else if let Some(timeline) = &mut model.timeline {
        timeline.scroll(by);
    } else if let Some(file) = &mut model.file {
        file.step(by);
    }
}

fn perform_in_overlay(model: &mut Model, action: Action) {
    let Some(overlay) = &model.overlay else { return };
    match (action, overlay) {
        // Until a file is chosen, there is nothing behind the overlay to go back to.
        (Action::Close | Action::Help, _) if model.file.is_some() => model.overlay = None,
        (Action::Enter | Action::Back, Overlay::Pager(_)) => model.overlay = None,
        (Action::Search, Overlay::List(list)) => model.ask(Question::Filter, list.filter.clone()),
        (Action::Enter, Overlay::List(list)) => {
            if let Some(choice) = list.choice() {
                choose(model, choice);
            }
        }
        _ => {}
    }
}

fn choose(model: &mut Model, choice: Choice) {
    model.overlay = None;
    match choice {
        Choice::Place(place) => jump::to(model, place),
        Choice::File(path) => {
            // An empty survey ends the one that is running.
            model.start(Work::Survey { engine: model.engine.clone(), paths: Vec::new() });
            model.start(Work::Read {
                engine: model.engine.clone(),
                path,
                shown: None,
                earlier: None,
            });
        }
        Choice::Options(options) => target::set_options(model, *options),
        Choice::OtherTriple => model.ask(Question::Triple, String::new()),
        Choice::Input { name, values } => model.ask(Question::Input(name), values),
        Choice::Watch(name) => {
            if let Some(stepping) = &mut model.stepping {
                stepping.watched = name;
            }
        }
    }
}

fn perform_in_timeline(model: &mut Model, action: Action) {
    let Some(timeline) = &mut model.timeline else { return };
    match action {
        Action::Left => timeline.show(timeline.step.saturating_sub(1)),
        Action::Right | Action::OtherSide | Action::Enter => timeline.show(timeline.step + 1),
        Action::Fold => timeline.toggle_only_line(),
        Action::Close | Action::Back | Action::Passes => model.timeline = None,
        _ => {}
    }
}

fn perform_in_file(model: &mut Model, action: Action) {
    let shows_source = model.shows_source();
    let Some(file) = &mut model.file else { return };
    let ids = model.display.ids;
    let is_in_file = file.side == Side::File || file.in_source.is_some();
    match action {
        Action::Right | Action::OtherSide | Action::Enter if file.in_source.is_some() => {
            file.cross_to(Side::File);
        }
        Action::Left if shows_source && is_in_file => file.go_to_source(file.source_in_sight()),
        Action::OtherSide if shows_source && (!is_in_file || file.diff().is_none()) => {
            file.go_to_source(file.source_in_sight());
        }
        Action::Left => file.cross_to(Side::File),
        Action::Right => file.cross_to(Side::Spirv),
        Action::OtherSide => file.cross_to(file.side.other()),
        Action::Source if !file.has_source() => {
            let caveat = file.origins.caveats.first().cloned();
            model.say(
                caveat.unwrap_or("the module has no debug info that leads to a source".into()),
            );
        }
        Action::Source => {
            file.in_source = None;
            model.display.hides_source = shows_source;
        }
        Action::NextName => file.choose_name(Forward, ids),
        Action::PreviousName => file.choose_name(Backward, ids),
        Action::Close => {
            model.pattern.clear();
            file.name = None;
        }

        Action::Enter | Action::Fold if file.is_on_debug_fold() => file.toggle_debug_info(),
        Action::Enter if file.row().fold.is_some() => file.toggle_fold(),
        Action::Fold if file.side == Side::Spirv => file.toggle_fold(),
        Action::Fold | Action::FoldAll => file.toggle_all_folds(),
        Action::DebugInfo if file.has_debug_info() => file.toggle_debug_info(),
        Action::DebugInfo => model.say("the module has no debug info"),
        Action::Inspector => model.display.inspector = model.display.inspector.next(),

        Action::Enter => jump::to_definition(model),
        Action::Back => jump::back(model),
        Action::NextProblem => jump::to_problem(model, Forward),
        Action::PreviousProblem => jump::to_problem(model, Backward),
        Action::NextFunction => jump::to_function(model, Forward),
        Action::PreviousFunction => jump::to_function(model, Backward),

        Action::Problems => model.overlay = Some(Overlay::List(lists::problems(file))),
        Action::Functions => model.overlay = Some(Overlay::List(lists::functions(file))),
        Action::Passes => open::passes(model),
        Action::Graph => open::graph(model),
        Action::Compare => open::comparison(model),
        Action::Explain => open::explanation(model),
        _ => {}
    }
}
