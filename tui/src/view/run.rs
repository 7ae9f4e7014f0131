//! The line that says which run the values are of, and a value beside its code.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;
use spirv_lens_engine::replay::{Tense, Value};
use spirv_lens_engine::{Verdict, readable_name};

use crate::model::File;
use crate::text::span;
use crate::theme::{BAD, BOLD, DIM, GOOD, PLAIN, VALUE, WARNING};

pub fn draw(frame: &mut Frame, file: &File, area: Rect) {
    let Some(run) = &file.run else { return };
    let replay = &run.replay;
    let (done, steps) = replay.progress(run.position, file.leading_side(replay));
    let last = replay.launch().invocations().saturating_sub(1);
    let mut point = format!(" step {done}/{steps} · ");
    if last > 0 {
        point += &format!("invocation {} (0–{last}) · ", run.position.invocation);
    }
    let style = match replay.verdict() {
        Some(Verdict::Agrees) => GOOD,
        Some(Verdict::Differs) => BAD,
        _ => WARNING,
    };
    let function = readable_name(&replay.function).unwrap_or(replay.function.clone());
    let input = format!(" on {} · {function}", replay.source.describe());
    let line =
        Line::from(vec![span(&point, PLAIN), span(&replay.outcome, style), span(&input, DIM)]);
    frame.render_widget(line, area);
}

/// `»` marks the instruction that has run last, and `✗` a value that the other side does not have.
pub fn value(value: &Value) -> Line<'static> {
    let colour = if value.differs { BAD } else { VALUE };
    let (mark, style) = match value.tense {
        Tense::Past => (" ", colour),
        Tense::Now => ("»", colour.patch(BOLD)),
        Tense::Future => (" ", if value.differs { BAD.patch(DIM) } else { DIM }),
    };
    let sign = if value.differs { "✗ " } else { "" };
    let mut line = Line::from(span(&format!(" {mark} {sign}{}", value.text), style));
    if let (number, count @ 2..) = value.iteration {
        line.push_span(span(&format!(" ({number}/{count})"), DIM));
    }
    line
}
