//! Pairs each execution of an IR instruction with that of the SPIR-V instruction which it became.
//!
//! The counterpart of an instruction is the last one that came from it and has a result of its type.
//! The Nth execution in an invocation goes with the Nth, for as long as both sides go the same way.

use rustc_hash::FxHashMap;

use super::Pair;
use super::differences::is_same;
use crate::arithmetic::{float, mask};
use crate::code::{Lane, Place, Program, Role, Scalar};
use crate::machine::{Event, EventId, Pointer, Trace};

/// Where in the IR a SPIR-V instruction came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub place: Place,
    /// Whether the backend says so, and it is no guess.
    pub is_exact: bool,
}

/// One side's trace, indexed.
pub(super) struct History<'a> {
    pub program: &'a Program,
    pub trace: &'a Trace,
    /// The executions of each instruction in each invocation.
    executions: FxHashMap<(Place, u32), Vec<EventId>>,
}

pub(super) struct Counterparts<'a> {
    pub ir: History<'a>,
    pub spirv: History<'a>,
    links: &'a [Option<Link>],
    /// For each place in the IR, the SPIR-V's places that came from it, in order.
    became: FxHashMap<Place, Vec<Place>>,
    /// Whether floats that differ only in their last digits count as equal.
    pub is_lenient: bool,
}

impl<'a> History<'a> {
    fn new(program: &'a Program, trace: &'a Trace) -> Self {
        let mut executions: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, event) in trace.events() {
            executions
                .entry((program.site(event.site).place, event.invocation))
                .or_default()
                .push(id);
        }
        Self { program, trace, executions }
    }

    pub fn place(&self, event: &Event) -> Place {
        self.program.site(event.site).place
    }

    pub fn role(&self, event: &Event) -> Role {
        self.program.site(event.site).role
    }

    pub fn executions(&self, place: Place, invocation: u32) -> &[EventId] {
        self.executions.get(&(place, invocation)).map_or(&[], Vec::as_slice)
    }

    /// How often its instruction has run before in its invocation.
    fn count_before(&self, id: EventId, event: &Event) -> usize {
        self.executions(self.place(event), event.invocation).partition_point(|&other| other < id)
    }

    pub fn output_lanes(&self, event: &Event) -> &'a [Lane] {
        &self.program.site(event.site).outputs
    }
}

impl<'a> Counterparts<'a> {
    /// `links` has one entry for each instruction of the binary.
    pub fn new(pair: &'a Pair, traces: [&'a Trace; 2], links: &'a [Option<Link>]) -> Self {
        let mut this = Self {
            ir: History::new(&pair.ir, traces[0]),
            spirv: History::new(&pair.spirv, traces[1]),
            links,
            became: FxHashMap::default(),
            is_lenient: false,
        };
        let mut indices: Vec<usize> = Vec::new();
        for site in &pair.spirv.tables.sites {
            if let Place::Spirv(index) = site.place {
                indices.push(index);
            }
        }
        indices.sort_unstable();
        indices.dedup();
        for place in indices.into_iter().map(Place::Spirv) {
            if let Some(link) = this.link(place) {
                this.became.entry(link.place).or_default().push(place);
            }
        }
        this
    }

    pub fn link(&self, place: Place) -> Option<Link> {
        let Place::Spirv(index) = place else { return None };
        *self.links.get(index)?
    }

    /// The SPIR-V's event for one of the IR's.
    pub fn of(&self, id: EventId) -> Option<&'a Event> {
        let event = self.ir.trace.get(id)?;
        let count = self.ir.count_before(id, event);
        let (lanes, writes) = (self.ir.output_lanes(event), self.ir.trace.writes(event));
        for &place in self.became.get(&self.ir.place(event))?.iter().rev() {
            let Some(other) = self
                .spirv
                .executions(place, event.invocation)
                .get(count)
                .and_then(|&id| self.spirv.trace.get(id))
            else {
                continue;
            };
            let is_alike = match lanes {
                [] => !writes.is_empty() && !self.spirv.trace.writes(other).is_empty(),
                _ => can_hold(self.spirv.output_lanes(other), lanes),
            };
            // One at another depth is in a helper that the backend has written.
            if is_alike && other.depth == event.depth {
                return Some(other);
            }
        }
        None
    }

    /// The IR's event for one of the SPIR-V's.
    pub fn origin_of(&self, id: EventId) -> Option<EventId> {
        let event = self.spirv.trace.get(id)?;
        let link = self.link(self.spirv.place(event))?;
        self.ir
            .executions(link.place, event.invocation)
            .get(self.spirv.count_before(id, event))
            .copied()
    }

    /// Whether the SPIR-V has computed or stored something else. `None` if that cannot be told.
    pub fn is_wrong(&self, id: EventId) -> Option<bool> {
        let (event, other) = (self.ir.trace.get(id)?, self.of(id)?);
        let (writes, other_writes) = (self.ir.trace.writes(event), self.spirv.trace.writes(other));
        let lanes = self.ir.output_lanes(event);
        let mut values =
            lanes.iter().zip(self.ir.trace.outputs(event)).zip(self.spirv.trace.outputs(other));
        let has_wrong_value = values.any(|((lane, wanted), got)| {
            wanted.flaw.is_none() && !self.agree(lane.scalar, wanted.bits, got.bits)
        });
        if writes.len() != other_writes.len() {
            return if lanes.is_empty() { None } else { Some(has_wrong_value) };
        }
        let stores_otherwise = writes.iter().zip(other_writes).any(|(wanted, got)| {
            !self.agree(Scalar::Pointer(64), wanted.address, got.address)
                || (wanted.cell.flaw.is_none()
                    && !self.agree(wanted.scalar, wanted.cell.bits, got.cell.bits))
        });
        Some(has_wrong_value || stores_otherwise)
    }

    /// Whether the SPIR-V has the right value in a wider type, with more bits set above it.
    pub fn has_excess_bits(&self, id: EventId) -> bool {
        let (Some(event), Some(other)) = (self.ir.trace.get(id), self.of(id)) else { return false };
        let mut lanes = self.ir.output_lanes(event).iter().zip(self.spirv.trace.outputs(other));
        lanes.any(|(lane, got)| matches!(lane.scalar, Scalar::Int(width @ ..64) if got.bits > mask(width as u8)))
    }

    pub fn agree(&self, scalar: Scalar, wanted: u64, got: u64) -> bool {
        match scalar {
            Scalar::Int(width) => wanted == got & mask(width.min(64) as u8),
            Scalar::Float(format) => {
                let (a, b) = (float::to_f64(format, wanted), float::to_f64(format, got));
                let tolerance = libm::ldexp(a.abs(), 4 - i32::from(format.fraction_bits()));
                is_same(scalar, wanted, got)
                    || (self.is_lenient && a.is_finite() && (a - b).abs() <= tolerance)
            }
            // Each side numbers its own objects.
            Scalar::Pointer(_) => {
                let [a, b] = [wanted, got].map(Pointer::from_address);
                a.offset == b.offset && a.object.buffer() == b.object.buffer()
            }
        }
    }
}

/// The backend widens integers.
fn can_hold(theirs: &[Lane], ours: &[Lane]) -> bool {
    let fits = |(theirs, ours): (&Lane, &Lane)| match (theirs.scalar, ours.scalar) {
        (Scalar::Int(wide), Scalar::Int(narrow @ 2..)) => {
            wide == narrow || wide == narrow.next_power_of_two().max(8)
        }
        (theirs, ours) => theirs == ours || (theirs.is_pointer() && ours.is_pointer()),
    };
    theirs.len() == ours.len() && theirs.iter().zip(ours).all(fits)
}
