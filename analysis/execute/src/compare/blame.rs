//! Finds the instruction that goes wrong first.
//!
//! The first value that differs need not be guilty, since the backend merges and widens values. So
//! this goes back from the symptom through the values that differ, to where the operands agree and
//! the result does not.

use rustc_hash::FxHashSet;
use spirv_lens_base::Cancel;

use super::counterparts::{Counterparts, Link};
use super::judge::Judge;
use super::{Finding, Pair, Symptom};
use crate::code::{Lane, Place, Role, Scalar};
use crate::input::{Input, spell};
use crate::machine::{Cell, Event, EventId, Limits, Pointer, Record, Write};

const LIMITS: Limits = Limits { steps: 30_000_000, memory: 64 << 20 };

#[derive(Clone, Debug, Default)]
pub struct Blame {
    /// In the IR. `None` if nothing leads there.
    pub place: Option<Place>,
    /// Whether the two sides were seen to differ there.
    pub is_certain: bool,
    /// The values of its operands that are no constants, in the order of the text.
    pub operands: Vec<String>,
    pub shown: Option<Shown>,
    /// The index of the SPIR-V instruction that it became.
    pub became: Option<usize>,
    /// The IR instruction at which the difference comes to light, such as the wrong store.
    pub symptom: Option<Place>,
    /// The operands that the SPIR-V keeps in a wider type with more bits set, or has no value for.
    pub widened: Vec<Place>,
    pub erased: Vec<Place>,
}

/// What the guilty instruction does on each side, spelled out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    Values {
        ir: String,
        spirv: String,
    },
    /// Each as in "1 to %out[2]".
    Stores {
        ir: String,
        spirv: String,
    },
    OtherWay,
}

struct Inquiry<'a> {
    sides: Counterparts<'a>,
    input: &'a Input,
    visited: FxHashSet<EventId>,
}

/// `pair` is lowered for tracing. `links` has an entry for each instruction of the binary.
pub fn blame(pair: &Pair, finding: &Finding, links: &[Option<Link>], cancel: &Cancel) -> Blame {
    let linked = |place: Place| match place {
        Place::Spirv(index) => (links.get(index).copied().flatten(), Some(index)),
        _ => (None, None),
    };
    let at = |place: Place| {
        let (link, became) = linked(place);
        Blame {
            place: link.map(|link| link.place),
            is_certain: link.is_some_and(|link| link.is_exact),
            became,
            ..Blame::default()
        }
    };
    let symptom = match (&finding.difference.symptom, finding.difference.open) {
        (_, Some(open)) => return at(open.place),
        (Some(Symptom::MissesBarrier(place)), _) => return at(*place),
        (Some(symptom), _) => symptom,
        (None, None) => return Blame::default(),
    };

    let mut input = finding.input.clone();
    let mut judge = Judge { fuses: finding.fuses, ..Judge::new(pair, LIMITS, cancel) };
    let mut ir = judge.run_ir(&mut input, 0, false);
    let mut spirv = judge.run_spirv(&mut input, &ir, false);
    let writers = match symptom {
        Symptom::Value { location, .. } => [&mut ir, &mut spirv]
            .map(|outcome| location.read(outcome, &mut input).unwrap_or_default().event),
        Symptom::Prints { call, .. } => [&ir, &spirv].map(|outcome| {
            outcome.record.printed.get(*call).map_or(EventId::NONE, |printed| printed.event)
        }),
        _ => [EventId::NONE; 2],
    };
    let mut sides = Counterparts::new(pair, [&ir.record.trace, &spirv.record.trace], links);
    sides.is_lenient = true;
    if let Symptom::Value { location, ir, spirv, .. } = *symptom {
        sides.is_lenient = !sides.agree(location.scalar, ir, spirv);
    }
    let mut inquiry = Inquiry { sides, input: &input, visited: FxHashSet::default() };
    let start = match symptom {
        Symptom::Stops(stop) => inquiry.last_step(&spirv.record, stop.place),
        _ => inquiry.guilty_writer(writers),
    };
    match (start, symptom) {
        (Some(start), _) => inquiry.follow(start),
        (None, Symptom::Stops(stop)) => stop.place.map(at).unwrap_or_default(),
        (None, _) => spirv
            .record
            .trace
            .get(writers[1])
            .map(|event| at(pair.spirv.site(event.site).place))
            .unwrap_or_default(),
    }
}

impl Inquiry<'_> {
    /// Of the last writes to a place on the two sides, the IR's event for the one that should not
    /// have been as it was.
    fn guilty_writer(&self, [ours, theirs]: [EventId; 2]) -> Option<EventId> {
        let sides = &self.sides;
        let has_written = sides.ir.trace.get(ours).is_some();
        if has_written && sides.is_wrong(ours) != Some(false) {
            return Some(ours);
        }
        // If the IR does not make that write at all, the two have parted before it.
        let parting = || sides.parting(sides.spirv.trace.get(theirs)?.invocation);
        sides.origin_of(theirs).or_else(parting).or(has_written.then_some(ours))
    }

    /// The IR's event for the instruction at which the SPIR-V has stopped.
    fn last_step(&self, record: &Record, place: Option<Place>) -> Option<EventId> {
        let sides = &self.sides;
        let invocation = record.last_invocation;
        sides.parting(invocation).or_else(|| {
            let done = sides.spirv.executions(place?, invocation).len();
            sides.ir.executions(sides.link(place?)?.place, invocation).get(done).copied()
        })
    }

    fn follow(&mut self, start: EventId) -> Blame {
        let mut current = start;
        let mut searched = FxHashSet::default();
        let mut has_parted = false;
        while let Some(event) = self.sides.ir.trace.get(current) {
            self.visited.insert(current);
            if searched.insert(event.invocation)
                && let Some(branch) =
                    self.sides.parting(event.invocation).filter(|&branch| branch <= current)
            {
                (current, has_parted) = (branch, true);
                continue;
            }
            let (wrong, erased) = self.sources_of(current);
            match wrong.or_else(|| self.stray_writer(current)) {
                Some(earlier) => (current, has_parted) = (earlier, false),
                None => return self.describe(start, current, has_parted, &erased),
            }
        }
        Blame::default()
    }

    /// The earliest of the values that an event has used which is wrong. It looks through those that
    /// the SPIR-V has no value for, and gives them too.
    fn sources_of(&self, id: EventId) -> (Option<EventId>, Vec<EventId>) {
        let mut pending = self.direct_sources(id);
        let mut seen = FxHashSet::default();
        let (mut wrong, mut erased) = (Vec::new(), Vec::new());
        while let Some(source) = pending.pop() {
            if source == EventId::NONE || self.visited.contains(&source) || !seen.insert(source) {
                continue;
            }
            match self.sides.is_wrong(source) {
                Some(true) => wrong.push(source),
                Some(false) => {}
                None => {
                    erased.push(source);
                    pending.extend(self.direct_sources(source));
                }
            }
        }
        (wrong.into_iter().min(), erased)
    }

    fn direct_sources(&self, id: EventId) -> Vec<EventId> {
        let trace = self.sides.ir.trace;
        let Some(event) = trace.get(id) else { return Vec::new() };
        let cells = trace.inputs(event).iter().chain(trace.outputs(event));
        cells.map(|cell| cell.event).chain(trace.sources(event).iter().copied()).collect()
    }

    /// A load can be wrong because another store has gone to its address, or has been made at all.
    fn stray_writer(&self, id: EventId) -> Option<EventId> {
        let sides = &self.sides;
        let cells = sides.spirv.trace.outputs(sides.of(id)?);
        cells.iter().find_map(|cell| {
            let event = sides
                .spirv
                .trace
                .get(cell.event)
                .filter(|event| !sides.spirv.trace.writes(event).is_empty())?;
            let wrong =
                sides.origin_of(cell.event).filter(|&writer| sides.is_wrong(writer) == Some(true));
            wrong
                .or_else(|| sides.parting(event.invocation))
                .filter(|found| !self.visited.contains(found))
        })
    }

    fn describe(
        &self,
        start: EventId,
        guilty: EventId,
        has_parted: bool,
        erased: &[EventId],
    ) -> Blame {
        let (ir, sides) = (&self.sides.ir, &self.sides);
        let place_of = |id: EventId| ir.trace.get(id).map(|event| ir.place(event));
        let Some(event) = ir.trace.get(guilty) else { return Blame::default() };
        let mut cells = ir.trace.inputs(event);
        let operand = |value: &Vec<Lane>| {
            self.spell_value(value, cells.split_off(..value.len()).unwrap_or_default())
        };
        let is_wrong = sides.is_wrong(guilty) == Some(true);
        let widened =
            self.direct_sources(guilty).into_iter().filter(|&source| sides.has_excess_bits(source));
        let computed = erased
            .iter()
            .filter(|&&id| ir.trace.get(id).is_some_and(|event| ir.role(event) == Role::Plain));
        let mut blame = Blame {
            place: Some(ir.place(event)),
            is_certain: is_wrong || has_parted,
            operands: ir.program.site(event.site).inputs.iter().map(operand).collect(),
            shown: has_parted.then_some(Shown::OtherWay),
            became: None,
            symptom: place_of(start),
            widened: widened.filter_map(place_of).collect(),
            erased: computed.copied().filter_map(place_of).collect(),
        };
        if let Some(other) = sides.of(guilty) {
            if let Place::Spirv(index) = sides.spirv.place(other) {
                blame.became = Some(index);
            }
            blame.shown = is_wrong.then(|| self.show(event, other));
        }
        if let Some(Place::Parameter(..)) = blame.place {
            // The caller has passed the wrong value.
            let is_call = |(id, call): &(EventId, &Event)| {
                *id > guilty && call.invocation == event.invocation && call.depth < event.depth
            };
            if let Some((_, call)) = ir.trace.events().find(is_call) {
                return Blame {
                    place: Some(ir.place(call)),
                    is_certain: true,
                    symptom: blame.symptom,
                    ..Blame::default()
                };
            }
        }
        blame
    }

    fn show(&self, event: &Event, other: &Event) -> Shown {
        let (ir, spirv) = (&self.sides.ir, &self.sides.spirv);
        let lanes = ir.output_lanes(event);
        let [wanted, got] = [ir.trace.outputs(event), spirv.trace.outputs(other)]
            .map(|cells| self.spell_value(lanes, cells));
        if wanted != got {
            return Shown::Values { ir: wanted, spirv: got };
        }
        let spell_write = |write: &Write| {
            format!(
                "{} to {}",
                self.spell_cell(write.scalar, write.cell),
                self.spell_address(write.address)
            )
        };
        let mut writes = ir
            .trace
            .writes(event)
            .iter()
            .zip(spirv.trace.writes(other))
            .map(|(ours, theirs)| (spell_write(ours), spell_write(theirs)));
        let (ir, spirv) = writes.find(|(ours, theirs)| ours != theirs).unwrap_or((wanted, got));
        Shown::Stores { ir, spirv }
    }

    fn spell_value(&self, lanes: &[Lane], cells: &[Cell]) -> String {
        const MOST: usize = 8;
        let mut parts: Vec<String> = lanes
            .iter()
            .zip(cells)
            .take(MOST)
            .map(|(lane, &cell)| self.spell_cell(lane.scalar, cell))
            .collect();
        if lanes.len() > MOST {
            parts.push("...".to_owned());
        }
        if lanes.len() == 1 { parts.concat() } else { format!("<{}>", parts.join(", ")) }
    }

    fn spell_cell(&self, scalar: Scalar, cell: Cell) -> String {
        match scalar {
            _ if !cell.flaw.is_none() && cell.bits as u8 == Cell::GARBAGE as u8 => {
                "undefined".to_owned()
            }
            Scalar::Pointer(_) if cell.bits != 0 => format!("&{}", self.spell_address(cell.bits)),
            _ => spell(scalar, cell.bits),
        }
    }

    fn spell_address(&self, address: u64) -> String {
        let Pointer { object, offset } = Pointer::from_address(address);
        match object.buffer() {
            Some(buffer) => self.sides.ir.program.spell_place(self.input, buffer, offset),
            None => format!("byte {offset} of a variable"),
        }
    }
}
