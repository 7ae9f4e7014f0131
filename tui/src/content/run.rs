//! What the inspector says of a run: the buffer that is watched, and the values at the cursor.

use ratatui::text::Line;
use spirv_lens_engine::replay::{Side, Watched};

use crate::model::{self, File, Run};
use crate::text::{labelled, prose, span};
use crate::theme::{BAD, BOLD, CHOSEN, DIM, PLAIN, VALUE, WARNING};

/// About what one value of a buffer takes, with the space after it.
const COLUMNS_PER_VALUE: usize = 10;

/// `width` is that of the inspector.
pub fn describe(file: &File, watched: Option<&str>, width: u16) -> Vec<Line<'static>> {
    let Some(run) = &file.run else { return Vec::new() };
    let mut lines = Vec::new();
    let buffers = run.replay.buffers();
    if let Some(&(index, name)) = buffers.iter().find(|&&(_, name)| Some(name) == watched) {
        let most = (usize::from(width).saturating_sub(name.len() + 12) / COLUMNS_PER_VALUE).max(4);
        lines.extend(buffer(name, &run.replay.watch(run.position, index, most)));
    }
    lines.extend(at_cursor(file, run));
    lines
}

/// One line, or one for each side if they differ. The value that was written last is underlined.
fn buffer(name: &str, watched: &Watched) -> Vec<Line<'static>> {
    let differs =
        |index: usize| watched.sides.iter().any(|(_, it)| it[index] != watched.sides[0].1[index]);
    let has_difference = (0..watched.sides[0].1.len()).any(differs);
    let mut lines = Vec::new();
    for (side, values) in &watched.sides[..if has_difference { 2 } else { 1 }] {
        let whose = match side {
            _ if !has_difference => "",
            Side::Ir => "    IR",
            Side::Spirv => "SPIR-V",
        };
        let label = format!("{name}[{}…] {whose}", watched.first);
        let mut line = Line::from(span(label.trim_end_matches(' '), BOLD));
        for (index, value) in values.iter().enumerate() {
            let starts_element =
                watched.values_per_element > 1 && index % watched.values_per_element == 0;
            line.push_span(span(if starts_element { " │ " } else { " " }, DIM));
            let colour = if differs(index) { BAD } else { VALUE };
            let is_last_written = watched.last_written == Some(index);
            line.push_span(span(
                value,
                if is_last_written { colour.patch(CHOSEN) } else { colour },
            ));
        }
        line.push_span(span(if watched.has_more { " …" } else { "" }, DIM));
        lines.push(line);
    }
    lines
}

/// The whole value, which the pane may have had to cut, and those of the operands.
fn at_cursor(file: &File, run: &Run) -> Vec<Line<'static>> {
    let spot = file.spot_at_cursor();
    let Some((spot, value)) = spot.zip(file.value(file.side, file.cursor)) else {
        return Vec::new();
    };
    let mut line =
        Line::from(span(&value.text, if value.differs { BAD } else { VALUE }.patch(BOLD)));
    for (index, (name, operand)) in run.replay.operands(run.position, spot).into_iter().enumerate()
    {
        let joint = if index > 0 {
            ", "
        } else if value.text.is_empty() {
            "with "
        } else {
            "  from "
        };
        line.extend([span(joint, DIM), span(&format!("{name} = "), PLAIN), span(&operand, VALUE)]);
    }
    if let Some(other) = &value.other {
        let whose = if file.side == model::Side::File { "the SPIR-V" } else { "the IR" };
        line.spans.splice(1..1, [span(&format!(", but {whose} has "), DIM), span(other, BAD)]);
    }
    let mut lines = Vec::new();
    if line.width() > 0 {
        lines.push(line);
    }
    if let Some(flaw) = value.flaw {
        lines.push(labelled("not defined: ", WARNING, prose(&format!("it comes from {flaw}"))));
    }
    lines
}
