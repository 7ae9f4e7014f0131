//! The value to show beside a line or an instruction.

use spirv_lens_execute::{Film, Moment, Place, Side};

use super::spots::{Spot, other_side, side_of};
use super::{Position, Replay};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    /// As in `3`, `&%out[3].x`, or `%out[3].x ← 1.5` for a store.
    pub text: String,
    pub tense: Tense,
    /// The other side has something else there.
    pub differs: bool,
    /// What that is, if one instruction of the other side has it.
    pub other: Option<String>,
    /// Which execution it is of, from 1, and how many the invocation has.
    pub iteration: (usize, usize),
    /// Why it is not defined, if it is not.
    pub flaw: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tense {
    Past,
    Now,
    /// It is still to be computed.
    Future,
}

/// One executed instruction, for a page that steps by itself.
pub struct Frame {
    pub spot: Spot,
    pub text: String,
    pub differs: bool,
    /// How many instructions the other side has executed by then.
    pub other: usize,
}

impl Replay {
    /// `None` if the invocation never runs what is there.
    pub fn value(&self, position: Position, spot: Spot) -> Option<Value> {
        let places = self.spots.places(spot);
        let mut values =
            places.iter().filter_map(|&place| Some((place, self.of_place(position, place)?)));
        if let [.., Place::Parameter(..)] = places {
            let all: Vec<_> = values.collect();
            let named = all.iter().map(|(place, it)| self.spelling.with_name(*place, &it.text));
            let text = named.collect::<Vec<_>>().join(", ");
            let tense = all.iter().map(|(_, it)| it.tense).find(|&it| it == Tense::Now);
            let differs = all.iter().any(|(_, it)| it.differs);
            let (_, first) = all.first()?;
            return Some(Value {
                text,
                differs,
                tense: tense.unwrap_or(first.tense),
                ..first.clone()
            });
        }
        Some(values.next_back()?.1)
    }

    /// The first `most` instructions that a side executes in an invocation.
    pub fn frames(&self, invocation: u32, side: Side, most: usize) -> Vec<Frame> {
        let Some(film) = self.run.film(side) else { return Vec::new() };
        let mut frames = Vec::new();
        for &moment in film.moments(invocation).iter().take(most) {
            let position = self.led_by(side, moment);
            let spot = self.spots.of(film.place(moment)).unwrap_or(Spot::Line(0));
            let text = self.value(position, spot).map(|value| value.text).unwrap_or_default();
            let (other, _) = self.progress(position, other_side(side));
            frames.push(Frame { spot, text, differs: film.differs(moment), other });
        }
        frames
    }

    fn of_place(&self, position: Position, place: Place) -> Option<Value> {
        let film = self.run.film(side_of(place))?;
        let executions = film.executions(place, position.invocation);
        let now = position.on(side_of(place));
        let index = self.execution_to_show(film, executions, now)?;
        let moment = executions[index];
        let tense = match Some(moment).cmp(&now) {
            std::cmp::Ordering::Less => Tense::Past,
            std::cmp::Ordering::Equal => Tense::Now,
            std::cmp::Ordering::Greater => Tense::Future,
        };
        let (text, flaw) = self.spelling.of_moment(film, &self.run.input, moment);
        let iteration = (index + 1, executions.len());
        let differs = film.differs(moment);
        let other = film.partner(moment).filter(|_| differs).and_then(|partner| {
            let film = self.run.film(other_side(side_of(place)))?;
            Some(self.spelling.of_moment(film, &self.run.input, partner).0)
        });
        Some(Value { text, tense, differs, other, iteration, flaw })
    }

    /// The last one so far. In a loop, a line below the current one has its coming one instead, so
    /// that all lines show the same iteration.
    fn execution_to_show(
        &self,
        film: &Film,
        executions: &[Moment],
        now: Option<Moment>,
    ) -> Option<usize> {
        let done = executions.partition_point(|&moment| Some(moment) <= now);
        let (Some(now), Some(&coming), 1..) = (now, executions.get(done), done) else {
            return (!executions.is_empty()).then(|| done.saturating_sub(1));
        };
        let current = film.executions(film.place(now), film.invocation(now));
        let next_round = current.get(current.partition_point(|&moment| moment <= now));
        let is_below = self.spots.of(film.place(coming)) > self.spots.of(film.place(now));
        let is_in_this_round =
            film.depth(coming) == film.depth(now) && next_round.is_none_or(|&next| coming < next);
        Some(if is_below && is_in_this_round { done } else { done - 1 })
    }
}
