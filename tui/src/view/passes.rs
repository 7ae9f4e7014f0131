//! The list of the passes, and beside it what one of them is for and what it changes.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Padding, Paragraph};
use spirv_lens_engine::{
    Form, LineChange, Step, StepLine, highlight_ir, highlight_machine_ir, readable_name,
};

use super::widgets::{CodeRow, draw_code, focused_panel, panel, with_cursor};
use crate::layout::{Areas, BORDER, inner_height, text_width};
use crate::model::{Ids, Model, Timeline};
use crate::text::{Highlighter, code, labelled, prose, span, visible, wrap};
use crate::theme::{ACCENT, BAD, BOLD, BOLD_ACCENT, CODE, DIM, GOOD, PLAIN};

/// A pointer, the number of a line, and a sign.
const MARGIN: usize = 8;

pub fn draw(frame: &mut Frame, model: &Model, timeline: &Timeline, areas: &Areas) {
    draw_steps(frame, timeline, areas);

    let width = areas.body.width - areas.steps.width;
    let rest = Rect { x: areas.steps.right(), width, ..areas.body };
    let notes = wrap(notes(timeline), text_width(rest));
    let notes_height = (notes.len() as u16 + BORDER).min(rest.height / 2);
    let [notes_area, code_area] =
        Layout::vertical([Constraint::Length(notes_height), Constraint::Fill(1)]).areas(rest);

    draw_notes(frame, timeline, notes, notes_area);
    draw_changes(frame, model, timeline, code_area);
}

fn draw_steps(frame: &mut Frame, timeline: &Timeline, areas: &Areas) {
    let mut lines = Vec::new();
    for (index, step) in timeline.passes.steps.iter().enumerate().skip(areas.first_step(timeline)) {
        let line = step_entry(timeline, step);
        let is_current = index == timeline.step;
        lines.push(if is_current { with_cursor(line, areas.steps.width) } else { line });
    }
    let function = &timeline.passes.function;
    let block =
        panel(&format!("Passes of {}", readable_name(function).as_ref().unwrap_or(function)));
    frame.render_widget(Paragraph::new(lines).block(block), areas.steps);
}

/// The step's name and how many lines it adds and removes, with a dot if it changes the followed
/// line.
fn step_entry(timeline: &Timeline, step: &Step) -> Line<'static> {
    let name = format!("{:30}", if step.name.is_empty() { &step.title } else { &step.name });
    if step.failure.is_some() {
        return Line::from(vec![span("● ", BAD), span(&name, BAD), span("fails", BAD)]);
    }
    let dot = span(if step.changes_line(timeline.line) { "• " } else { "  " }, ACCENT);
    let mut line = Line::from(vec![dot, span(&name, PLAIN)]);

    let count = |change| step.lines.iter().filter(|code| code.change == change).count();
    let added = count(LineChange::Added);
    if added > 0 {
        line.push_span(span(&format!("+{added} "), GOOD));
    }
    let removed = count(LineChange::Removed);
    if removed > 0 {
        line.push_span(span(&format!("-{removed} "), BAD));
    }
    line
}

fn draw_notes(frame: &mut Frame, timeline: &Timeline, notes: Vec<Line>, area: Rect) {
    let count = timeline.passes.steps.len();
    let title = format!("{}/{count}  {}", timeline.step + 1, timeline.current().title);
    let block = panel(&title).padding(Padding::horizontal(1));
    frame.render_widget(Paragraph::new(notes).block(block), area);
}

/// How the current step fails, what it is for, and what the intrinsics that it adds are for.
fn notes(timeline: &Timeline) -> Vec<Line<'static>> {
    let step = timeline.current();
    let mut lines = Vec::new();
    if let Some(failure) = &step.failure {
        lines.push(labelled("It fails here: ", BAD.patch(BOLD), span(failure, PLAIN).into()));
    }
    if let Some(explanation) = explanation(timeline) {
        lines.push(prose(explanation));
    }

    // The panel may be too small for all intrinsics, so those of the followed line come first.
    let called =
        Step::intrinsics_called_by(step.lines.iter().filter(|code| timeline.follows(code)));
    let mut intrinsics = step.intrinsics.clone();
    intrinsics.sort_by_key(|intrinsic| !called.contains(intrinsic));
    for (name, purpose) in intrinsics {
        lines.push(labelled(&format!("{name}  "), CODE.patch(BOLD), prose(purpose)));
    }
    lines
}

fn explanation(timeline: &Timeline) -> Option<&'static str> {
    let step = timeline.current();
    if step.explanation.is_some() {
        step.explanation
    } else if step.failure.is_some() || step.is_spirv_pass() {
        None
    } else if timeline.step == 0 {
        Some("The function before any pass. `l` goes on to the next that changes it.")
    } else {
        Some("A pass that LLVM runs for every target.")
    }
}

fn draw_changes(frame: &mut Frame, model: &Model, timeline: &Timeline, area: Rect) {
    let form = match timeline.current().form {
        Form::Ir => "LLVM IR",
        Form::MachineIr if model.display.ids == Ids::Raw => "Raw machine IR",
        Form::MachineIr => "Machine IR",
        Form::Spirv => "SPIR-V",
    };
    let extent = if timeline.shows_only_line { "only" } else { "following" };
    let block = focused_panel(&format!("{form}, {extent} line {}", timeline.line));

    let height = inner_height(area);
    let top_of_last_page = timeline.lines().count().saturating_sub(height);
    let top = if model.display.wraps { timeline.top } else { timeline.top.min(top_of_last_page) };
    let width = usize::from(block.inner(area).width).saturating_sub(MARGIN);
    let mut rows = Vec::new();
    for (index, line) in timeline.lines().enumerate().skip(top).take(height) {
        let mut row = row(timeline, line, model.display.ids);
        if timeline.found == Some(index) {
            row.text = with_cursor(row.text, 0);
        }
        rows.extend(if model.display.wraps { row.wrapped(width, 1) } else { vec![row] });
    }
    draw_code(frame, block.inner(area), rows, model.display.left);
    frame.render_widget(block, area);
}

fn row(timeline: &Timeline, line: &StepLine, ids: Ids) -> CodeRow {
    let text = timeline.text(line, ids);
    let highlighter: Highlighter = match timeline.current().form {
        Form::Ir => highlight_ir,
        Form::MachineIr | Form::Spirv => highlight_machine_ir,
    };
    let (sign, text) = match line.change {
        LineChange::Added => (span("+ ", GOOD), span(visible(&text), GOOD).into()),
        LineChange::Removed => (span("- ", BAD), span(visible(&text), BAD).into()),
        LineChange::Kept => (span("  ", PLAIN), code(&text, highlighter)),
    };
    let is_followed = timeline.follows(line);
    let pointer = span(if is_followed { "▶" } else { " " }, BOLD_ACCENT);
    let number = line.line.map(|number| number.to_string()).unwrap_or_default();
    let number = span(&format!("{number:>4} "), if is_followed { BOLD } else { DIM });
    CodeRow::new(
        Line::from(vec![pointer, number, sign]),
        text.style(if is_followed { BOLD } else { PLAIN }),
    )
}
