//! The values of a whole file at once, for an editor.

use std::collections::BTreeMap;

use spirv_lens_base::{Cancel, abbreviate};

use super::record::{functions_to_run, record};
use super::{Replay, ReplayRequest, Spot, Value};
use crate::check::File;
use crate::error::Error;
use crate::views::run::RunError;

/// Each costs a run of llc, for its lines.
const MOST_FUNCTIONS: usize = 12;
const LONGEST_HINT: usize = 120;

/// The text to show after each line and each instruction that has a value.
pub type Hints = BTreeMap<Spot, String>;

/// Each entry point at its first difference, or else in its first invocation. In a large module,
/// only those nearest to `offset`.
pub(crate) fn hints(file: &File, offset: u32, cancel: &Cancel) -> Result<Hints, Error> {
    let mut functions = functions_to_run(file);
    functions.sort_by_key(|(start, _)| start.abs_diff(offset));
    functions.truncate(MOST_FUNCTIONS);

    let mut hints = Hints::new();
    for (start, function) in functions {
        let request =
            ReplayRequest { function: Some(function), offset: start, ..Default::default() };
        match record(file, &request, cancel) {
            Ok(replay) => add(&mut hints, &replay, file.document().text().line(start)),
            Err(RunError::Engine(error)) if error.is_cancelled() => return Err(error),
            // Its diagnostics say why it cannot be run.
            Err(_) => {}
        }
    }
    Ok(hints)
}

fn add(hints: &mut Hints, replay: &Replay, first_line: u32) {
    let position = replay.opening();
    for spot in replay.spots.all() {
        if let Some(value) = replay.value(position, spot).filter(|value| !value.text.is_empty()) {
            hints.entry(spot).or_insert_with(|| abbreviate(&text_of(&value), LONGEST_HINT));
        }
    }
    let about = format!(
        "[invocation {}, {}: {}]",
        position.invocation,
        replay.source.describe(),
        replay.outcome
    );
    let header = hints.entry(Spot::Line(first_line)).or_default();
    *header = format!("{header} {about}").trim_start().to_owned();
}

fn text_of(value: &Value) -> String {
    let mut text = value.text.clone();
    if let (number, count @ 2..) = value.iteration {
        text += &format!(" ({number}/{count})");
    }
    match &value.other {
        Some(other) => format!("✗ {text}; the other side has {other}"),
        None if value.differs => format!("✗ {text}"),
        None => text,
    }
}
