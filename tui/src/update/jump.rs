//! The jumps of the cursor, each of which the user can take back.

use spirv_lens_engine::SourceLine;

use crate::model::{Direction, Model, Place};

/// Moves the cursor, and remembers where it was.
pub fn to(model: &mut Model, place: Place) {
    let Some(file) = &mut model.file else { return };
    model.history.push(file.place());
    file.go_to(place);
}

/// In the source pane, that is a line of the source.
pub fn to_line(model: &mut Model, line: u32) {
    let Some(file) = &model.file else { return };
    let place = match file.in_source {
        Some(source) => Place::Source(SourceLine { line, ..source }),
        None => Place::Line(line),
    };
    to(model, place);
}

pub fn back(model: &mut Model) {
    let Some(file) = &mut model.file else { return };
    if let Some(place) = model.history.pop() {
        file.go_to(place);
    }
}

pub fn to_definition(model: &mut Model) {
    let Some(file) = &model.file else { return };
    match file.definition(model.display.ids) {
        Some(place) => to(model, place),
        None => model.say("nothing here is defined elsewhere"),
    }
}

pub fn to_match(model: &mut Model, direction: Direction) {
    let Some(file) = &model.file else { return };
    if model.pattern.is_empty() {
        return model.say("press / to search");
    }
    if let Some(timeline) = &mut model.timeline {
        if !timeline.find(&model.pattern, direction, model.display.ids) {
            model.say(format!("no pass has `{}`", model.pattern));
        }
        return;
    }
    match file.find(&model.pattern, direction, model.display.ids) {
        Some(place) => to(model, place),
        None => model.say(format!("there is no `{}`", model.pattern)),
    }
}

pub fn to_problem(model: &mut Model, direction: Direction) {
    let Some(file) = &model.file else { return };
    let in_source =
        file.find_in_source(direction, |line| file.problems_from(line).next().is_some());
    match in_source.or_else(|| file.next_of(&file.problem_lines(), direction)) {
        Some(place) => to(model, place),
        None => model.say("there is no problem"),
    }
}

pub fn to_function(model: &mut Model, direction: Direction) {
    let Some(file) = &model.file else { return };
    match file.next_of(&file.function_lines(), direction) {
        Some(place) => to(model, place),
        None => model.say("there is no function"),
    }
}
