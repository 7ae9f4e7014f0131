//! What each action of the keymap does. Most depend on what is in front: an overlay, the passes or
//! the file.

use super::{jump, open, target};
use crate::content::{lists, pages};
use crate::jobs::Work;
use crate::keys::Action;
use crate::layout::{Areas, inner_height};
use crate::model::Direction::{Backward, Forward};
use crate::model::{Choice, Model, Overlay, Place, Question, Request, Side};

/// How far one key scrolls sideways.
const SCROLL_COLUMNS: u16 = 12;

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
        Action::ScrollRight => model.display.left = left.saturating_add(SCROLL_COLUMNS),
        Action::Quit => model.request = Some(Request::Quit),
        _ if model.overlay.is_some() => perform_in_overlay(model, action),

        Action::Help => open::pager(model, "Help", pages::help()),
        Action::Files => model.overlay = Some(Overlay::List(lists::files(model))),
        Action::Triple => target::list_triples(model),
        Action::OptLevel => target::next_opt_level(model),
        Action::Extensions => target::ask_for_extensions(model),
        Action::Backend => target::find_backends(model),
        Action::Edit => open::editor(model),
        Action::Command => open::command(model),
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
        Choice::Line(line) => jump::to(model, Place::Line(line)),
        Choice::File(path) => {
            model.start(Work::Read {
                engine: model.engine.clone(),
                path,
                shown: None,
                earlier: None,
            });
        }
        Choice::Options(options) => target::set_options(model, *options),
        Choice::OtherTriple => model.ask(Question::Triple, String::new()),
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

        Action::Enter if file.row().fold.is_some() => file.toggle_fold(),
        Action::Fold if file.side == Side::Spirv => file.toggle_fold(),
        Action::Fold | Action::FoldAll => file.toggle_all_folds(),
        Action::RawIds => model.display.ids = ids.other(),
        Action::Inspector => model.display.inspector = model.display.inspector.next(),

        Action::Enter => jump::to_definition(model),
        Action::Back => jump::back(model),
        Action::Search => model.ask(Question::Search, String::new()),
        Action::NextMatch => jump::to_match(model, Forward),
        Action::PreviousMatch => jump::to_match(model, Backward),
        Action::NextProblem => jump::to_problem(model, Forward),
        Action::PreviousProblem => jump::to_problem(model, Backward),
        Action::NextFunction => jump::to_function(model, Forward),
        Action::PreviousFunction => jump::to_function(model, Backward),

        Action::Problems => model.overlay = Some(Overlay::List(lists::problems(file))),
        Action::Functions => model.overlay = Some(Overlay::List(lists::functions(file))),
        Action::Passes => open::passes(model),
        Action::Compare => open::comparison(model),
        Action::Explain => open::explanation(model),
        _ => {}
    }
}
