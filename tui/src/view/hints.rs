//! The last line of the screen: a prompt, a notice, or else the keys that are useful now.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use crate::keys::{Action, key_of};
use crate::model::{File, Model, Overlay, Prompt, Question};
use crate::text::{prose, span};
use crate::theme::{BOLD_ACCENT, DIM, PLAIN, WARNING};

/// An action, with a word or two for it. In each list the most useful come first, since a narrow
/// screen drops the last.
type Hint = (Action, &'static str);

const IN_LIST: &[Hint] = &[
    (Action::Down, "down"),
    (Action::Up, "up"),
    (Action::Enter, "choose"),
    (Action::Search, "filter"),
    (Action::Close, "close"),
    (Action::Quit, "quit"),
];

const IN_PAGER: &[Hint] =
    &[(Action::Down, "down"), (Action::Up, "up"), (Action::Close, "close"), (Action::Quit, "quit")];

const WITHOUT_FILE: &[Hint] = &[(Action::Files, "open"), (Action::Quit, "quit")];

const IN_TIMELINE: &[Hint] = &[
    (Action::Help, "help"),
    (Action::Left, "pass before"),
    (Action::Right, "next pass"),
    (Action::Fold, "only the line"),
    (Action::Close, "back"),
    (Action::Search, "search"),
    (Action::RawIds, "raw"),
    (Action::OptLevel, "level"),
    (Action::ScrollRight, "scroll"),
    (Action::Quit, "quit"),
];

const IN_RUN: &[Hint] = &[
    (Action::StepInto, "step"),
    (Action::StepBack, "back"),
    (Action::RunToCursor, "to cursor"),
    (Action::Input, "input"),
    (Action::Watch, "watch"),
    (Action::Values, "close"),
    (Action::NextInvocation, "invocation"),
    (Action::NextIteration, "iteration"),
    (Action::StepOver, "over"),
    (Action::StepOut, "out"),
    (Action::OtherSide, "side"),
    (Action::Inspector, "inspector"),
];

const IN_IR: &[Hint] = &[
    (Action::OtherSide, "side"),
    (Action::Values, "values"),
    (Action::Passes, "passes"),
    (Action::Search, "search"),
    (Action::Enter, "definition"),
    (Action::RawIds, "ids"),
    (Action::Edit, "edit"),
    (Action::Graph, "graph"),
    (Action::Functions, "functions"),
    (Action::Triple, "triple"),
    (Action::OptLevel, "level"),
    (Action::Extensions, "extensions"),
    (Action::Compare, "compare"),
];

const IN_ASSEMBLY: &[Hint] = &[
    (Action::Values, "values"),
    (Action::Graph, "graph"),
    (Action::Search, "search"),
    (Action::NextName, "name"),
    (Action::Enter, "definition"),
    (Action::Functions, "functions"),
    (Action::Edit, "edit"),
];

pub fn draw(frame: &mut Frame, model: &Model, area: Rect) {
    if let Some(prompt) = &model.prompt {
        draw_prompt(frame, prompt, area);
    } else if let Some(count) = model.count {
        frame.render_widget(span(&format!(" {count}"), BOLD_ACCENT), area);
    } else if let Some(notice) = model.status.notice.as_ref().or(model.status.rejection.as_ref()) {
        frame.render_widget(prose(&format!(" {notice}")).style(WARNING), area);
    } else {
        frame.render_widget(those_that_fit(hints(model), area.width), area);
    }
}

/// A text that is too long is scrolled, so that its end stays in sight.
fn draw_prompt(frame: &mut Frame, prompt: &Prompt, area: Rect) {
    let label = match &prompt.question {
        Question::Search => "search",
        Question::Filter => "filter",
        Question::Triple => "triple",
        Question::Extensions => "extensions",
        Question::Iteration => "iteration, from 1",
        Question::Invocation => "invocation, from 0",
        Question::Input(name) => name,
    };
    let line =
        Line::from(vec![span(&format!(" {label}: "), BOLD_ACCENT), span(&prompt.text, PLAIN)]);
    let width = line.width() as u16;
    let cursor = width.min(area.width.saturating_sub(1));
    frame.set_cursor_position((area.x + cursor, area.y));
    frame.render_widget(Paragraph::new(line).scroll((0, width - cursor)), area);
}

fn hints(model: &Model) -> Vec<Hint> {
    match (&model.overlay, &model.file) {
        (Some(Overlay::List(_)), _) => IN_LIST.to_vec(),
        (Some(Overlay::Pager(_)), _) => IN_PAGER.to_vec(),
        (None, None) => WITHOUT_FILE.to_vec(),
        (None, Some(_)) if model.timeline.is_some() => IN_TIMELINE.to_vec(),
        (None, Some(file)) => hints_in_file(file),
    }
}

fn hints_in_file(file: &File) -> Vec<Hint> {
    let mut hints = vec![(Action::Help, "help"), (Action::Quit, "quit")];
    if let Some(run) = &file.run {
        if run.replay.first_difference().is_some() {
            hints.push((Action::Difference, "difference"));
        }
        hints.extend(IN_RUN);
        return hints;
    }
    if file.diagnostics_at_cursor().iter().any(|problem| problem.code.starts_with("miscompile/")) {
        hints.push((Action::Difference, "step to it"));
    }
    if !file.diagnostics_at_cursor().is_empty() {
        hints.push((Action::Explain, "explain"));
    }
    if !file.all_diagnostics().is_empty() {
        hints.push((Action::Problems, "problems"));
    }
    hints.extend(if file.is_ir() { IN_IR } else { IN_ASSEMBLY });
    hints
}

fn those_that_fit(hints: Vec<Hint>, width: u16) -> Line<'static> {
    let mut line = Line::default();
    for (action, meaning) in hints {
        let key = span(&format!(" {}", key_of(action)), BOLD_ACCENT);
        let meaning = span(&format!(" {meaning} "), DIM);
        if line.width() + key.width() + meaning.width() > width.into() {
            break;
        }
        line.extend([key, meaning]);
    }
    line
}
