//! The run whose values stand beside the code, and the point in it that they are of.

use std::sync::Arc;

use spirv_lens_engine::replay::{self, Motion, Position, Replay, ReplayRequest, Spot, Value};

use super::file::{File, Place};
use super::table::Side;
use crate::jobs::Arrival;

/// How many instructions one step in the source pane goes over at most.
const LONGEST_SOURCE_STEP: usize = 10_000;

pub struct Run {
    pub replay: Arc<Replay>,
    pub position: Position,
}

/// What the user has asked to run. It outlasts a change of the file, which the run does not.
pub struct Stepping {
    pub request: ReplayRequest,
    /// The name of the buffer that the inspector shows.
    pub watched: Option<String>,
    /// For the next run, after the file has been checked.
    pub arrival: Arrival,
}

impl File {
    /// What a row of the table shows in one pane, if that can have a value.
    pub fn spot(&self, side: Side, row: usize) -> Option<Spot> {
        let row = self.table.rows[row];
        match side {
            Side::File => row.line.map(Spot::Line),
            Side::Spirv => self.diff()?.spot_of(row.diff_row()?),
        }
    }

    pub fn spot_at_cursor(&self) -> Option<Spot> {
        self.spot(self.side, self.cursor)
    }

    pub fn value(&self, side: Side, row: usize) -> Option<Value> {
        let run = self.run.as_ref()?;
        run.replay.value(run.position, self.spot(side, row)?)
    }

    /// The side whose instructions a step goes through: that of the pane with the cursor.
    pub fn leading_side(&self, replay: &Replay) -> replay::Side {
        let is_in_output = self.side == Side::Spirv && self.in_source.is_none();
        if is_in_output && replay.has(replay::Side::Spirv) {
            replay::Side::Spirv
        } else {
            replay.side_of_file()
        }
    }

    /// In the source pane, a step goes on to another line of the source. `None` at either end.
    pub fn position_after(&self, motion: Motion) -> Option<Position> {
        let Run { replay, position } = self.run.as_ref()?;
        let side = self.leading_side(replay);
        let mut next = replay.step(*position, side, motion)?;
        if self.in_source.is_none() {
            return Some(next);
        }
        let source_of = |position| match replay.spot(position, side)? {
            Spot::Line(line) => self.origins.of(line),
            Spot::Row(_) => None,
        };
        let further = if motion == Motion::Out { Motion::Over } else { motion };
        for _ in 0..LONGEST_SOURCE_STEP {
            if source_of(next).is_some_and(|source| Some(source) != source_of(*position)) {
                break;
            }
            let Some(after) = replay.step(next, side, further) else { break };
            next = after;
        }
        Some(next)
    }

    /// Shows the values at `position`, with the cursor on what has run last.
    pub fn go_to_position(&mut self, position: Position) {
        let Some(run) = &mut self.run else { return };
        run.position = position;
        let replay = run.replay.clone();
        let in_source = self.in_source;
        let leading = replay.spot(position, self.leading_side(&replay));
        match leading.or_else(|| replay.spot(position, replay::Side::Spirv)) {
            Some(Spot::Line(line)) => self.go_to(Place::Line(line)),
            Some(Spot::Row(index)) => {
                if let Some(row) = self.diff().and_then(|diff| diff.row_of_instruction(index)) {
                    self.go_to(Place::Spirv(row));
                }
            }
            None => {}
        }
        if in_source.is_some() {
            self.in_source = self.source_line().or(in_source);
        }
    }
}
