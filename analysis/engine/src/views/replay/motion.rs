//! Moves through a run. One side leads, and the other follows to the same point.

use spirv_lens_execute::{Film, Moment, Side};

use super::spots::{Spot, side_of};
use super::{Position, Replay};

/// How far back an instruction is looked for that the other side has too.
const FURTHEST_PARTNER: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// To the next instruction, also one of a callee.
    Into,
    /// To the next that is in no callee.
    Over,
    /// To the call that the function returns to.
    Out,
    BackInto,
    BackOver,
}

impl Replay {
    /// The first difference, or else the start.
    pub fn opening(&self) -> Position {
        self.first_difference().unwrap_or_else(|| self.start(0))
    }

    /// Where the operands agree, and the result does not.
    pub fn first_difference(&self) -> Option<Position> {
        let (side, moment) = self.run.first_difference?;
        Some(self.led_by(side, moment))
    }

    pub fn start(&self, invocation: u32) -> Position {
        match self.main_film().moments(invocation).first() {
            Some(&first) => self.led_by(self.side_of_file(), first),
            None => Position { invocation, ir: None, spirv: None },
        }
    }

    /// `None` at the end of the invocation, or at its start.
    pub fn step(&self, position: Position, side: Side, motion: Motion) -> Option<Position> {
        let film = self.run.film(side)?;
        let moments = film.moments(position.invocation);
        let Some(now) = position.on(side) else {
            let goes_back = matches!(motion, Motion::BackInto | Motion::BackOver);
            return moments.first().filter(|_| !goes_back).map(|&first| self.led_by(side, first));
        };
        let index = moments.partition_point(|&moment| moment < now);
        let (earlier, later) = (&moments[..index], moments.get(index + 1..)?);
        let depth = film.depth(now);
        let next = match motion {
            Motion::Into => later.first(),
            Motion::Over => later.iter().find(|&&moment| film.depth(moment) <= depth),
            Motion::Out => later.iter().find(|&&moment| film.depth(moment) < depth),
            Motion::BackInto => earlier.last(),
            Motion::BackOver => earlier.iter().rfind(|&&moment| film.depth(moment) <= depth),
        };
        Some(self.led_by(side, *next?))
    }

    /// The next execution of a spot. After its last one, that is the last.
    pub fn run_to(&self, position: Position, spot: Spot) -> Option<Position> {
        let (side, executions) = self.executions(spot, position.invocation)?;
        let next = executions.iter().find(|&&moment| Some(moment) > position.on(side));
        Some(self.led_by(side, *next.or(executions.last())?))
    }

    /// The first execution of a spot in the position's invocation.
    pub fn first_at(&self, position: Position, spot: Spot) -> Option<Position> {
        self.iteration(position, spot, 1)
    }

    pub fn invocation_that_runs(&self, spot: Spot) -> Option<u32> {
        self.main_film().invocations().find(|&each| self.executions(spot, each).is_some())
    }

    /// Whether the spot is in the function that is run, or in one that it may call.
    pub fn covers(&self, spot: Spot) -> bool {
        !self.spots.places(spot).is_empty()
    }

    /// The execution of a spot with this number, from 1.
    pub fn iteration(&self, position: Position, spot: Spot, number: usize) -> Option<Position> {
        let (side, executions) = self.executions(spot, position.invocation)?;
        Some(self.led_by(side, *executions.get(number.checked_sub(1)?)?))
    }

    /// The same execution of the same instruction in another invocation, or else its last, or else
    /// the start.
    pub fn in_invocation(&self, position: Position, side: Side, invocation: u32) -> Position {
        let same = self.run.film(side).zip(position.on(side)).and_then(|(film, now)| {
            let count = film
                .executions(film.place(now), position.invocation)
                .partition_point(|&it| it < now);
            let executions = film.executions(film.place(now), invocation);
            executions.get(count).or(executions.last())
        });
        same.map_or_else(|| self.start(invocation), |&moment| self.led_by(side, moment))
    }

    /// Where the instruction is shown that has run last.
    pub fn spot(&self, position: Position, side: Side) -> Option<Spot> {
        self.spots.of(self.run.film(side)?.place(position.on(side)?))
    }

    /// How many instructions a side has executed in this invocation, and how many it does in all.
    pub fn progress(&self, position: Position, side: Side) -> (usize, usize) {
        let Some(film) = self.run.film(side) else { return (0, 0) };
        let moments = film.moments(position.invocation);
        (moments.partition_point(|&moment| Some(moment) <= position.on(side)), moments.len())
    }

    /// Those of the spot's last instruction. `None` if the invocation never runs it.
    pub(super) fn executions(&self, spot: Spot, invocation: u32) -> Option<(Side, &[Moment])> {
        let place = *self.spots.places(spot).last()?;
        let executions = self.run.film(side_of(place))?.executions(place, invocation);
        (!executions.is_empty()).then_some((side_of(place), executions))
    }

    pub(super) fn led_by(&self, side: Side, moment: Moment) -> Position {
        let film = self.run.film(side).expect("the moment is of a side that has run");
        let (invocation, leader, follower) =
            (film.invocation(moment), Some(moment), nearest_partner(film, moment));
        match side {
            Side::Ir => Position { invocation, ir: leader, spirv: follower },
            Side::Spirv => Position { invocation, ir: follower, spirv: leader },
        }
    }
}

/// The partner of the moment, or else of the last one before it that has one.
fn nearest_partner(film: &Film, moment: Moment) -> Option<Moment> {
    let moments = film.moments(film.invocation(moment));
    let so_far = &moments[..moments.partition_point(|&other| other <= moment)];
    so_far.iter().rev().take(FURTHEST_PARTNER).find_map(|&other| film.partner(other))
}
