//! A run inside the page: its input, the buttons that step through it, and each step's value.

use std::fmt::{self, Write};

use serde_json::{Value, json};
use spirv_lens_engine::Diff;
use spirv_lens_engine::replay::{Frame, Replay, Side, Spot};

use super::text::escaped;

const SCRIPT: &str = include_str!("run.js");
/// These keep the page at a few megabytes.
const MOST_STEPS: usize = 40_000;
const MOST_INVOCATIONS: u64 = 64;

const CONTROLS: &str = r#"<div id="controls">
<button id="back" aria-label="Step back">◀</button>
<button id="forward" aria-label="Step">▶</button>
<input type="range" id="step" min="1" aria-label="Position in the run">
<output id="progress"></output>
<label>through <select id="side"></select></label>
<label>invocation <select id="invocation"></select></label>
<button id="difference">First difference</button>
</div>"#;

/// What the function is run on, and how that ends.
pub fn input(out: &mut String, replay: &Replay) -> fmt::Result {
    let (function, outcome) = (escaped(&replay.function), escaped(&replay.outcome));
    let source = replay.source.describe();
    writeln!(
        out,
        r#"<section id="input"><p>A run of <code>{function}</code>: {outcome} on {source}."#
    )?;
    writeln!(out, "The arrow keys step, and a click on a line runs to it.</p><dl>")?;
    for parameter in &replay.parameters {
        let (name, values) = (escaped(&parameter.name), escaped(&parameter.values));
        writeln!(out, "<dt>{name}</dt><dd>{values}</dd>")?;
    }
    writeln!(out, "</dl></section>")
}

pub fn controls(out: &mut String) -> fmt::Result {
    writeln!(out, "{CONTROLS}")
}

/// The steps, and the script that shows them.
pub fn script(out: &mut String, replay: &Replay, diff: &Diff) -> fmt::Result {
    let difference = replay.first_difference();
    let mut numbers: Vec<u32> =
        (0..replay.launch().invocations().min(MOST_INVOCATIONS) as u32).collect();
    // The invocation that goes wrong comes first, so that it is never the one to be left out.
    if let Some(difference) = difference {
        numbers.retain(|&number| number != difference.invocation);
        numbers.insert(0, difference.invocation);
    }
    let mut invocations = serde_json::Map::new();
    let mut steps_left = MOST_STEPS;
    for number in numbers {
        let totals =
            [Side::Ir, Side::Spirv].map(|side| replay.progress(replay.start(number), side).1);
        if totals.iter().sum::<usize>() > steps_left && !invocations.is_empty() {
            break;
        }
        let steps = [Side::Ir, Side::Spirv].map(|side| {
            let frames = replay.frames(number, side, MOST_STEPS / 2);
            Vec::from_iter(frames.iter().map(|frame| step(frame, diff)))
        });
        steps_left = steps_left.saturating_sub(totals.iter().sum());
        invocations.insert(number.to_string(), json!({"steps": steps, "totals": totals}));
    }
    let difference = difference.map(|position| {
        let done = [Side::Ir, Side::Spirv].map(|side| replay.progress(position, side).0);
        json!({"invocation": position.invocation, "done": done})
    });
    let run = json!({"invocations": invocations, "count": replay.launch().invocations(), "difference": difference});
    // A name in a value must not end the element.
    let run = run.to_string().replace('<', "\\u003c");
    writeln!(out, r#"<script type="application/json" id="run">{run}</script>"#)?;
    writeln!(out, "<script>\n{SCRIPT}</script>")
}

/// The id of the element that shows it, its value, whether that differs, and the other side's step.
fn step(frame: &Frame, diff: &Diff) -> Value {
    let element = match frame.spot {
        Spot::Line(line) => Some(format!("L{line}")),
        Spot::Row(index) => diff.row_of_instruction(index).map(|row| format!("r{row}")),
    };
    json!([element, frame.text, u8::from(frame.differs), frame.other])
}
