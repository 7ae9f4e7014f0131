//! Finds the instruction that goes wrong first.
//!
//! The first value that differs need not be guilty, since the backend merges and widens values. So
//! this goes back from the symptom through the values that differ, to where the operands agree and
//! the result does not.

use rustc_hash::FxHashSet;
use spirv_lens_base::Cancel;

use super::counterparts::{Counterparts, Link};
use super::judge::Judge;
use super::parting::Landmarks;
use super::{Finding, Pair, Symptom};
use crate::code::{Lane, Place, Role, Scalar};
use crate::input::Input;
use crate::machine::{Cell, Event, EventId, Limits, Record, Write};

const LIMITS: Limits = Limits { steps: 30_000_000, memory: 64 << 20 };

#[derive(Clone, Debug, Default)]
pub struct Blame {
    /// In the IR. `None` if nothing leads there.
    pub place: Option<Place>,
    /// Which execution of it, in a traced run of the IR on the finding's input.
    pub moment: Option<EventId>,
    /// Whether the two sides were seen to differ there.
    pub is_certain: bool,
    /// The values of its operands that are no constants, in the order of the text.
    pub operands: Vec<String>,
    pub shown: Option<Shown>,
    /// The index of the SPIR-V instruction that it became.
    pub became: Option<usize>,
    /// The IR instruction at which the difference comes to light, such as the wrong store.
    pub symptom: Option<Place>,
    /// Other places in the IR that may have a part in it.
    pub clues: Vec<(Place, Clue)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// An operand that the SPIR-V keeps in a wider type, with more bits set.
    Widened,
    /// An operand that the SPIR-V has no value for.
    Erased,
    /// Where the pointer comes from that a wrong load reads through.
    Object,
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
    landmarks: Landmarks,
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
    let landmarks = Landmarks::new(&sides, spirv.record.stop.is_some());
    let mut inquiry = Inquiry { sides, landmarks, input: &input, visited: FxHashSet::default() };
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
    fn parting(&self, invocation: u32) -> Option<EventId> {
        self.landmarks.parting(&self.sides, invocation)
    }

    /// Of the last writes to a place on the two sides, the IR's event for the one that should not
    /// have been as it was.
    fn guilty_writer(&self, [ours, theirs]: [EventId; 2]) -> Option<EventId> {
        let sides = &self.sides;
        let has_written = sides.ir.trace.get(ours).is_some();
        if has_written && sides.is_wrong(ours) != Some(false) {
            return Some(ours);
        }
        // If the IR does not make that write at all, the two have parted before it.
        let parting = || self.parting(sides.spirv.trace.get(theirs)?.invocation);
        sides.origin_of(theirs).or_else(parting).or(has_written.then_some(ours))
    }

    /// The IR's event for the instruction at which the SPIR-V has stopped.
    fn last_step(&self, record: &Record, place: Option<Place>) -> Option<EventId> {
        let sides = &self.sides;
        let invocation = record.last_invocation;
        self.parting(invocation).or_else(|| {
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
                    self.parting(event.invocation).filter(|&branch| branch <= current)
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
                .or_else(|| self.parting(event.invocation))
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
        let Some(event) = ir.trace.get(guilty) else { return Blame::default() };
        let is_wrong = sides.is_wrong(guilty) == Some(true);
        let mut blame = Blame {
            place: Some(ir.place(event)),
            moment: Some(guilty),
            is_certain: is_wrong || has_parted,
            operands: self.operands(event),
            shown: has_parted.then_some(Shown::OtherWay),
            became: None,
            symptom: ir.trace.get(start).map(|event| ir.place(event)),
            clues: self.clues(guilty, erased),
        };
        let Some(other) = sides.of(guilty) else { return blame };
        if let Place::Spirv(index) = sides.spirv.place(other) {
            blame.became = Some(index);
        }
        blame.shown = is_wrong.then(|| self.show(event, other));

        if let Some(Place::Parameter(..)) = blame.place
            && let Some(call) = self.call_around(guilty, event)
        {
            return Blame {
                place: Some(ir.place(call)),
                moment: blame.moment,
                is_certain: true,
                symptom: blame.symptom,
                ..Blame::default()
            };
        }
        self.dropped_operand(event, other, &blame).unwrap_or(blame)
    }

    /// The call that an event is inside, which is recorded when it returns.
    fn call_around(&self, id: EventId, event: &Event) -> Option<&Event> {
        let later =
            self.sides.ir.trace.events().filter(|&(other, _)| other > id).map(|(_, other)| other);
        later
            .filter(|other| other.invocation == event.invocation)
            .find(|other| other.depth < event.depth)
    }

    /// A store only passes its value on. If that is wrong, and the SPIR-V has no instruction for it,
    /// then the backend has dropped one that was needed.
    fn dropped_operand(&self, store: &Event, other: &Event, blame: &Blame) -> Option<Blame> {
        let (ir, sides) = (&self.sides.ir, &self.sides);
        let ([wanted], [got]) = (ir.trace.writes(store), sides.spirv.trace.writes(other)) else {
            return None;
        };
        let source = ir.trace.get(wanted.cell.event)?;
        let is_dropped = ir.role(store) == Role::Store
            && ir.role(source) == Role::Plain
            && sides.of(wanted.cell.event).is_none()
            && sides.agree(Scalar::Pointer(64), wanted.address, got.address);
        if !is_dropped {
            return None;
        }
        let [ir_value, spirv] =
            [wanted, got].map(|write| self.spell_cell(wanted.scalar, write.cell));
        Some(Blame {
            place: Some(ir.place(source)),
            moment: Some(wanted.cell.event),
            operands: self.operands(source),
            shown: Some(Shown::Values { ir: ir_value, spirv }),
            became: None,
            ..blame.clone()
        })
    }

    fn operands(&self, event: &Event) -> Vec<String> {
        let ir = &self.sides.ir;
        let mut cells = ir.trace.inputs(event);
        let operand = |value: &Vec<Lane>| {
            self.spell_value(value, cells.split_off(..value.len()).unwrap_or_default())
        };
        ir.program.site(event.site).inputs.iter().map(operand).collect()
    }

    fn clues(&self, guilty: EventId, erased: &[EventId]) -> Vec<(Place, Clue)> {
        let (ir, sides) = (&self.sides.ir, &self.sides);
        let mut clues = Vec::new();
        let sources = erased.iter().chain([&guilty]).flat_map(|&id| self.direct_sources(id));
        clues.extend(
            sources
                .filter(|&source| sides.has_excess_bits(source))
                .map(|source| (source, Clue::Widened)),
        );
        // The backend erases casts of pointers and computations of addresses all the time.
        let is_number = |event: &Event| {
            ir.role(event) == Role::Plain
                && ir.output_lanes(event).iter().any(|lane| !lane.scalar.is_pointer())
        };
        clues.extend(
            erased
                .iter()
                .filter(|&&id| ir.trace.get(id).is_some_and(is_number))
                .map(|&id| (id, Clue::Erased)),
        );
        clues.extend(self.object_read(guilty).map(|id| (id, Clue::Object)));
        clues
            .into_iter()
            .filter_map(|(id, clue)| Some((ir.place(ir.trace.get(id)?), clue)))
            .collect()
    }

    /// For a load of something that the run has stored, the first step to its address.
    fn object_read(&self, load: EventId) -> Option<EventId> {
        let ir = &self.sides.ir;
        let event = ir.trace.get(load)?;
        let writer = ir.trace.get(ir.trace.outputs(event).first()?.event)?;
        let mut pointer =
            ir.trace.inputs(event).first().filter(|_| ir.role(writer) == Role::Store)?.event;
        let is_pointer = |id: &EventId| {
            ir.trace.get(*id).is_some_and(|event| {
                ir.output_lanes(event).iter().any(|lane| lane.scalar.is_pointer())
            })
        };
        while let Some(earlier) = self
            .direct_sources(pointer)
            .into_iter()
            .find(|source| *source < pointer && is_pointer(source))
        {
            pointer = earlier;
        }
        Some(pointer)
    }

    fn show(&self, event: &Event, other: &Event) -> Shown {
        let (ir, spirv) = (&self.sides.ir, &self.sides.spirv);
        let lanes = ir.output_lanes(event);
        let [wanted, got] = [ir.trace.outputs(event), spirv.trace.outputs(other)]
            .map(|cells| self.spell_value(lanes, cells));
        if wanted != got || ir.trace.writes(event).is_empty() {
            return Shown::Values { ir: wanted, spirv: got };
        }
        let spell_write = |write: &Write| {
            format!(
                "{} to {}",
                self.spell_cell(write.scalar, write.cell),
                ir.program.spell_address(self.input, write.address)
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
            _ => self.sides.ir.program.spell_value(self.input, scalar, cell.bits),
        }
    }
}
