//! The timeline of the passes, and the change that one of them makes.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Padding, Paragraph};
use spirv_lens_engine::{Form, LineChange, Step, StepLine, highlight_ir, highlight_spirv};

use super::{Areas, draw_rows, panel, with_cursor, wrap};
use crate::theme::{self, ACCENT, BAD, BOLD, CODE, DIM, GOOD, PLAIN, prose, span};
use crate::timeline::Timeline;

pub fn draw(frame: &mut Frame, timeline: &Timeline, areas: &Areas, left: u16) {
    let (steps, step) = (&timeline.passes.steps, timeline.current());
    let entries = steps.iter().enumerate().skip(areas.first_step(timeline)).map(|(index, step)| {
        let line = entry(step, timeline.line);
        if index == timeline.step { with_cursor(line, areas.steps.width) } else { line }
    });
    frame.render_widget(
        Paragraph::new(entries.collect::<Vec<_>>())
            .block(panel(&format!("Passes of {}", timeline.passes.function), false)),
        areas.steps,
    );

    let rest =
        Rect { x: areas.steps.right(), width: areas.body.width - areas.steps.width, ..areas.body };
    let notes: Vec<Line> = notes(timeline)
        .into_iter()
        .flat_map(|line| wrap(line, rest.width.saturating_sub(4)))
        .collect();
    let [about, code] = Layout::vertical([
        Constraint::Length((notes.len() as u16 + 2).min(rest.height / 2)),
        Constraint::Fill(1),
    ])
    .areas(rest);
    let title = format!("{}/{}  {}", timeline.step + 1, steps.len(), step.title);
    frame.render_widget(
        Paragraph::new(notes).block(panel(&title, false).padding(Padding::horizontal(1))),
        about,
    );

    let form = match step.form {
        Form::Ir => "LLVM IR",
        Form::MachineIr => "Machine IR",
        Form::Spirv => "SPIR-V",
    };
    let block = panel(
        &format!(
            "{form}, {} line {}",
            if timeline.shows_only_line { "only" } else { "following" },
            timeline.line
        ),
        true,
    );
    let height = usize::from(block.inner(code).height);
    let top = timeline.top.min(timeline.lines().count().saturating_sub(height));
    draw_rows(
        frame,
        block.inner(code),
        timeline
            .lines()
            .skip(top)
            .take(height)
            .map(|line| row(line, step.form, timeline.line))
            .collect(),
        left,
    );
    frame.render_widget(block, code);
}

/// With a dot if it changes the followed line.
fn entry(step: &Step, followed: u32) -> Line<'static> {
    let count = |change: LineChange| step.lines.iter().filter(|line| line.change == change).count();
    let touches_it = step.lines.iter().any(|line| {
        line.line == Some(followed) && (line.change != LineChange::Kept || !step.is_diff())
    });
    let name = format!("{:30}", if step.name.is_empty() { &step.title } else { &step.name });
    match &step.failure {
        Some(_) => Line::from(vec![span("● ", BAD), span(&name, BAD), span("fails", BAD)]),
        None => {
            let counts =
                [("+", count(LineChange::Added), GOOD), ("-", count(LineChange::Removed), BAD)]
                    .into_iter()
                    .filter(|entry| entry.1 > 0);
            [span(if touches_it { "• " } else { "  " }, ACCENT), span(&name, PLAIN)]
                .into_iter()
                .chain(counts.map(|(sign, count, style)| span(&format!("{sign}{count} "), style)))
                .collect()
        }
    }
}

/// Of the intrinsics, those on the followed line come first.
fn notes(timeline: &Timeline) -> Vec<Line<'static>> {
    let step = timeline.current();
    let mut intrinsics = step.intrinsics.clone();
    intrinsics.sort_by_key(|(name, _)| {
        !step.lines.iter().any(|line| line.line == Some(timeline.line) && line.text.contains(name))
    });
    let failure = step.failure.iter().map(|words| {
        Line::from(vec![span("It fails here: ", BAD.patch(BOLD)), span(words, PLAIN)])
    });
    let otherwise = if timeline.step == 0 {
        "The function before any pass. `l` goes on to the next that changes it."
    } else {
        "A pass that LLVM runs for every target."
    };
    let intrinsics = intrinsics.into_iter().map(|(name, sentence)| {
        [span(&format!("{name}  "), CODE.patch(BOLD))].into_iter().chain(prose(sentence)).collect()
    });
    failure
        .chain(
            step.explanation
                .or((step.failure.is_none() && !step.name.contains("spirv")).then_some(otherwise))
                .map(prose),
        )
        .chain(intrinsics)
        .collect()
}

fn row(line: &StepLine, form: Form, followed: u32) -> (Line<'static>, Line<'static>) {
    let is_followed = line.line == Some(followed);
    let (sign, text) = match line.change {
        LineChange::Added => (span("+ ", GOOD), vec![span(theme::visible(&line.text), GOOD)]),
        LineChange::Removed => (span("- ", BAD), vec![span(theme::visible(&line.text), BAD)]),
        LineChange::Kept => (
            span("  ", PLAIN),
            theme::code(
                &line.text,
                if form == Form::Ir { highlight_ir } else { machine_or_spirv },
                |_, _| false,
            ),
        ),
    };
    let number = span(
        &format!("{:>4} ", line.line.map(|line| line.to_string()).unwrap_or_default()),
        if is_followed { BOLD } else { DIM },
    );
    (
        vec![span(if is_followed { "▶" } else { " " }, ACCENT.patch(BOLD)), number, sign].into(),
        Line::from(text).style(if is_followed { BOLD } else { PLAIN }),
    )
}

/// Machine IR reads as assembly does, with its generic opcodes as further opcodes.
fn machine_or_spirv(text: &str) -> Vec<(spirv_lens_base::Span, spirv_lens_engine::Highlight)> {
    highlight_spirv(text)
        .into_iter()
        .map(|(word, class)| {
            (
                word,
                if text[word].starts_with("G_") {
                    spirv_lens_engine::Highlight::Opcode
                } else {
                    class
                },
            )
        })
        .collect()
}
