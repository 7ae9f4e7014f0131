//! Starts a run, and moves through it.

use std::sync::Arc;

use spirv_lens_base::counted;
use spirv_lens_engine::replay::{Motion, Replay, ReplayRequest, Spot};

use crate::content::lists;
use crate::jobs::{Arrival, Work};
use crate::keys::Action;
use crate::model::{File, Model, Overlay, Question, Run, Stepping};

/// Any of the keys starts a run if there is none.
pub fn perform(model: &mut Model, action: Action, count: Option<usize>) {
    let Some(file) = &mut model.file else { return };
    let Some(Run { replay, position }) = &file.run else {
        return match action {
            Action::Difference => start_at_miscompile(model),
            _ => start_at_cursor(model),
        };
    };
    let (replay, position) = (replay.clone(), *position);
    let times = count.unwrap_or(1);
    match action {
        Action::Values => stop(model),
        Action::StepInto => step(model, Motion::Into, times),
        Action::StepBack => step(model, Motion::BackInto, times),
        Action::StepOver => step(model, Motion::Over, times),
        Action::StepBackOver => step(model, Motion::BackOver, times),
        Action::StepOut => step(model, Motion::Out, times),
        Action::RunToCursor => run_to_cursor(model),
        Action::Difference => match replay.first_difference() {
            Some(difference) => file.go_to_position(difference),
            None => start_at_miscompile(model),
        },
        Action::NextIteration => go_to_iteration(model, |now| now.saturating_add(times)),
        Action::PreviousIteration => go_to_iteration(model, |now| now.saturating_sub(times)),
        Action::NextInvocation => go_to_invocation(model, position.invocation as usize + times),
        Action::PreviousInvocation => {
            go_to_invocation(model, (position.invocation as usize).saturating_sub(times));
        }
        Action::Iteration => model.ask(Question::Iteration, String::new()),
        Action::Invocation => model.ask(Question::Invocation, String::new()),
        Action::Input => model.overlay = Some(Overlay::List(lists::parameters(&replay))),
        Action::Watch => model.overlay = Some(Overlay::List(lists::buffers(&replay))),
        _ => {}
    }
}

pub fn stop(model: &mut Model) {
    model.stepping = None;
    if let Some(file) = &mut model.file {
        file.run = None;
    }
}

/// Runs the entry point that leads to the cursor's function.
fn start_at_cursor(model: &mut Model) {
    let Some(file) = &model.file else { return };
    let request = ReplayRequest { offset: file.offset(), ..ReplayRequest::default() };
    start(model, request, Arrival::DifferenceOrCursor);
}

/// Runs the miscompiled function nearest to the cursor, on the input that shows it.
pub fn start_at_miscompile(model: &mut Model) {
    let Some(file) = &model.file else { return };
    match nearest_miscompile(file) {
        Some(request) => start(model, request, Arrival::DifferenceOrCursor),
        None if model.status.is_checking || model.status.is_running => {
            model.say("the two sides are still being compared");
        }
        None => model.say("no input is known on which the two sides differ"),
    }
}

pub fn nearest_miscompile(file: &File) -> Option<ReplayRequest> {
    let here = file.analysis.function_at(file.offset()).map_or(0, |it| it.name_span.start);
    file.analysis.nearest_miscompile(here)
}

pub fn start(model: &mut Model, request: ReplayRequest, arrival: Arrival) {
    let Some(file) = &model.file else { return };
    model.start(Work::Replay { analysis: file.analysis.clone(), request, arrival });
    model.status.notice.get_or_insert_with(|| RUNNING.to_owned());
}

const RUNNING: &str = "running…";

/// Runs the same function on the same input, after the file or the target has changed.
pub fn run_again(model: &mut Model) {
    if let Some(stepping) = &model.stepping {
        let arrival = stepping.arrival;
        start(model, stepping.request.clone(), arrival);
    }
}

/// Takes in a run that is done.
pub fn show(model: &mut Model, replay: Replay, mut request: ReplayRequest, arrival: Arrival) {
    let Some(file) = &mut model.file else { return };
    model.status.notice.take_if(|notice| notice == RUNNING);
    request.function = Some(replay.function.clone());
    let watched = model.stepping.take().and_then(|stepping| stepping.watched);
    model.stepping = Some(Stepping { request, watched, arrival: Arrival::Cursor });

    let earlier = file.run.as_ref().map_or(0, |run| run.position.invocation);
    let is_there = u64::from(earlier) < replay.launch().invocations();
    let start = replay.start(if is_there && arrival == Arrival::Cursor { earlier } else { 0 });
    let at_cursor = file.spot_at_cursor().and_then(|spot| replay.first_at(start, spot));
    let difference = replay.first_difference();
    file.run = Some(Run { replay: Arc::new(replay), position: at_cursor.unwrap_or(start) });
    if arrival == Arrival::DifferenceOrCursor {
        file.go_to_position(difference.or(at_cursor).unwrap_or(start));
    }
}

fn step(model: &mut Model, motion: Motion, times: usize) {
    let Some(file) = &mut model.file else { return };
    for _ in 0..times {
        let Some(next) = file.position_after(motion) else {
            return model.say(match motion {
                Motion::Into | Motion::Over => "the invocation ends here; `)` goes to the next",
                Motion::BackInto | Motion::BackOver => "the invocation starts here",
                Motion::Out => "this is not inside a call",
            });
        };
        file.go_to_position(next);
    }
}

fn run_to_cursor(model: &mut Model) {
    let Some(file) = &mut model.file else { return };
    let Some(Run { replay, position }) = &file.run else { return };
    let lines = file.in_source.map_or(&[][..], |source| file.origins.lines_from(source));
    let spots: Vec<Spot> = match file.in_source {
        Some(_) => lines.iter().map(|&line| Spot::Line(line)).collect(),
        None => Vec::from_iter(file.spot_at_cursor()),
    };
    if let Some(there) = spots.iter().find_map(|&spot| replay.run_to(*position, spot)) {
        return file.go_to_position(there);
    }
    if let Some(other) = spots.iter().find_map(|&spot| replay.invocation_that_runs(spot)) {
        let notice =
            format!("invocation {} does not come here, but {other} does", position.invocation);
        return model.say(notice);
    }
    let function = file.analysis.function_at(file.offset());
    let start = function.map(|function| Spot::Line(file.text().line(function.name_span.start)));
    if start.is_some_and(|start| !replay.covers(start)) {
        return start_at_cursor(model);
    }
    model.say("nothing runs here on this input; `a` changes the input");
}

/// `choose` is given the number of the iteration that the cursor's line shows, from 1.
pub fn go_to_iteration(model: &mut Model, choose: impl FnOnce(usize) -> usize) {
    let Some(file) = &mut model.file else { return };
    let (Some(run), Some(spot)) = (&file.run, file.spot_at_cursor()) else { return };
    let Some(value) = run.replay.value(run.position, spot) else {
        return model.say("this invocation does not run this line");
    };
    let (now, count) = value.iteration;
    let wanted = choose(now);
    if let Some(there) = run.replay.iteration(run.position, spot, wanted.clamp(1, count)) {
        file.go_to_position(there);
    }
    if !(1..=count).contains(&wanted) {
        model.say(format!("this line runs {} in this invocation", counted(count, "time")));
    }
}

pub fn go_to_invocation(model: &mut Model, invocation: usize) {
    let Some(file) = &mut model.file else { return };
    let Some(Run { replay, position }) = &file.run else { return };
    let count = replay.launch().invocations();
    if invocation as u64 >= count {
        let all = counted(count as usize, "invocation");
        return model.say(format!("the run has {all}, from 0; `a` changes the number of groups"));
    }
    let there = replay.in_invocation(*position, file.leading_side(replay), invocation as u32);
    file.go_to_position(there);
}

/// Runs again with other values for one parameter.
pub fn set_input(model: &mut Model, name: &str, values: &str) {
    let Some(stepping) = &model.stepping else { return };
    let mut request = stepping.request.clone();
    match request.input.set(name, values.trim()) {
        Ok(()) => start(model, request, Arrival::Cursor),
        Err(cause) => model.say(format!("{name}: {cause}")),
    }
}
