//! One side's run, indexed for stepping.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Address, Datum, Object};
use crate::code::{Field, FlawKind, Lane, Place, Program, Scalar};
use crate::compare::counterparts::Counterparts;
use crate::input::Input;
use crate::machine::{
    Allocation, Cell, Event, Moment, ObjectId, Pointer, Record, Stop, Trace, Write,
};

pub struct Film {
    pub program: Program,
    /// What has ended the run early, or the first undefined behaviour that it has gone past.
    pub stop: Option<Stop>,
    trace: Trace,
    by_invocation: BTreeMap<u32, Vec<Moment>>,
    executions: FxHashMap<(Place, u32), Vec<Moment>>,
    /// For each buffer of the input, the moments that write to it.
    writers: FxHashMap<u32, Vec<Moment>>,
    written_extents: FxHashMap<u32, u64>,
    pairing: Pairing,
}

/// How the moments of one side go with those of the other.
#[derive(Default)]
pub(super) struct Pairing {
    partners: FxHashMap<Moment, Moment>,
    different: FxHashSet<Moment>,
}

/// For the IR and for the SPIR-V. An IR instruction goes with the last that it has become.
pub(super) fn pair_up(sides: &Counterparts, marks_differences: bool) -> [Pairing; 2] {
    let (mut ir, mut spirv) = (Pairing::default(), Pairing::default());
    for (moment, event) in sides.spirv.trace.events() {
        let Some(origin) = sides.origin_of(moment) else { continue };
        let Some(its_event) = sides.ir.trace.get(origin) else { continue };
        // One at another depth is in a helper that the backend has written.
        if its_event.depth != event.depth {
            continue;
        }
        spirv.partners.insert(moment, origin);
        ir.partners.insert(origin, moment);
        let is_counterpart = || sides.of(origin).is_some_and(|its| std::ptr::eq(its, event));
        if marks_differences && is_counterpart() && sides.is_wrong(origin) == Some(true) {
            ir.different.insert(origin);
            spirv.different.insert(moment);
        }
    }
    [ir, spirv]
}

impl Film {
    pub(super) fn new(program: Program, record: Record, pairing: Pairing) -> Self {
        let trace = record.trace;
        let mut by_invocation: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut executions: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut writers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut written_extents = FxHashMap::default();
        for (moment, event) in trace.events() {
            let place = program.site(event.site).place;
            by_invocation.entry(event.invocation).or_default().push(moment);
            executions.entry((place, event.invocation)).or_default().push(moment);
            for write in trace.writes(event) {
                let Some(buffer) = buffer_of(write) else { continue };
                let moments = writers.entry(buffer).or_default();
                if moments.last() != Some(&moment) {
                    moments.push(moment);
                }
                let start = Pointer::from_address(write.address).offset.max(0).cast_unsigned();
                let extent = written_extents.entry(buffer).or_default();
                *extent = u64::max(*extent, start + write.scalar.bytes());
            }
        }
        let stop = record.stop;
        Self { program, stop, trace, by_invocation, executions, writers, written_extents, pairing }
    }

    pub(super) fn mark_as_different(&mut self, moment: Moment) -> Moment {
        self.pairing.different.insert(moment);
        moment
    }

    pub(super) fn first_at(&self, place: Place) -> Option<Moment> {
        let mut events = self.trace.events();
        Some(events.find(|(_, event)| self.program.site(event.site).place == place)?.0)
    }

    pub fn last(&self) -> Option<Moment> {
        Some(self.trace.events().next_back()?.0)
    }

    /// Whether the run was too long for all of it to be kept.
    pub fn is_cut_short(&self) -> bool {
        !self.trace.is_on
    }

    /// Those that have executed anything.
    pub fn invocations(&self) -> impl Iterator<Item = u32> {
        self.by_invocation.keys().copied()
    }

    /// Each instruction that an invocation has executed, in order. A call comes after its callee.
    pub fn moments(&self, invocation: u32) -> &[Moment] {
        self.by_invocation.get(&invocation).map_or(&[], Vec::as_slice)
    }

    pub fn executions(&self, place: Place, invocation: u32) -> &[Moment] {
        self.executions.get(&(place, invocation)).map_or(&[], Vec::as_slice)
    }

    pub fn place(&self, moment: Moment) -> Place {
        self.program.site(self.event(moment).site).place
    }

    pub fn invocation(&self, moment: Moment) -> u32 {
        self.event(moment).invocation
    }

    /// How many calls it is inside.
    pub fn depth(&self, moment: Moment) -> u32 {
        self.event(moment).depth
    }

    /// The other side's moment for the same execution of the same line.
    pub fn partner(&self, moment: Moment) -> Option<Moment> {
        self.pairing.partners.get(&moment).copied()
    }

    /// Whether the other side has computed or stored something else there.
    pub fn differs(&self, moment: Moment) -> bool {
        self.pairing.different.contains(&moment)
    }

    pub fn result(&self, moment: Moment) -> Vec<Datum> {
        let event = self.event(moment);
        self.data(moment, &self.program.site(event.site).outputs, self.trace.outputs(event))
    }

    /// What a branch has decided on. It is empty for any other instruction.
    pub fn condition(&self, moment: Moment) -> Vec<Datum> {
        let event = self.event(moment);
        let site = self.program.site(event.site);
        match &site.inputs[..] {
            [only] if site.role == crate::code::Role::Branch => {
                self.data(moment, only, self.trace.inputs(event))
            }
            _ => Vec::new(),
        }
    }

    pub fn writes(&self, moment: Moment) -> Vec<(Address, Datum)> {
        let writes = self.trace.writes(self.event(moment)).iter();
        writes
            .map(|it| (self.address(moment, it.address), self.datum(moment, it.scalar, it.cell)))
            .collect()
    }

    /// Where the last write to a buffer before the end of `moment` has gone.
    pub fn last_write(&self, buffer: u32, moment: Moment) -> Option<u64> {
        let write = self.writes_until(buffer, moment).next_back()?;
        Some(Pointer::from_address(write.address).offset.cast_unsigned())
    }

    /// The values at `fields` of a buffer at the end of `moment`. `None` for one that is undefined.
    pub fn contents(
        &self,
        input: &Input,
        buffer: u32,
        fields: &[Field],
        moment: Moment,
    ) -> Vec<Option<u64>> {
        let (Some(first), Some(last)) = (fields.first(), fields.last()) else { return Vec::new() };
        let range = first.offset..last.offset + last.scalar.bytes();
        let initial = &input.buffers()[buffer as usize];
        let mut bytes: Vec<_> = range.clone().map(|at| initial.byte(at).or(Some(0))).collect();
        for Write { address, scalar, cell } in self.writes_until(buffer, moment) {
            let start = Pointer::from_address(*address).offset.cast_unsigned();
            for (offset, byte) in
                (start..).zip(&cell.bits.to_le_bytes()[..scalar.bytes().min(8) as usize])
            {
                if range.contains(&offset) {
                    bytes[(offset - range.start) as usize] = (!is_garbage(*cell)).then_some(*byte);
                }
            }
        }
        let value = |field: &Field| {
            let own = bytes[(field.offset - range.start) as usize..].iter();
            let mut high_first = own.take(field.scalar.bytes() as usize).rev();
            high_first.try_fold(0, |bits: u64, byte| Some(bits << 8 | u64::from((*byte)?)))
        };
        fields.iter().map(value).collect()
    }

    /// How far the run has written into a buffer.
    pub fn written_extent(&self, buffer: u32) -> u64 {
        self.written_extents.get(&buffer).copied().unwrap_or(0)
    }

    fn writes_until(&self, buffer: u32, moment: Moment) -> impl DoubleEndedIterator<Item = &Write> {
        let all = self.writers.get(&buffer).map_or(&[][..], Vec::as_slice);
        let earlier = all[..all.partition_point(|&writer| writer <= moment)].iter();
        let writes = earlier.flat_map(|&writer| self.trace.writes(self.event(writer)));
        writes.filter(move |write| buffer_of(write) == Some(buffer))
    }

    fn event(&self, moment: Moment) -> &Event {
        self.trace.get(moment).expect("a moment comes from its own film")
    }

    fn data(&self, moment: Moment, lanes: &[Lane], cells: &[Cell]) -> Vec<Datum> {
        lanes.iter().zip(cells).map(|(lane, &cell)| self.datum(moment, lane.scalar, cell)).collect()
    }

    fn datum(&self, moment: Moment, scalar: Scalar, cell: Cell) -> Datum {
        match cell.flaw.kind() {
            Some(kind) if is_garbage(cell) => Datum::Undefined(kind),
            _ if scalar.is_pointer() => Datum::Pointer(self.address(moment, cell.bits)),
            flaw => Datum::Number { scalar, bits: cell.bits, flaw },
        }
    }

    /// What the instruction at `place` has allocated at the moment `made`.
    fn variable(&self, place: Place, made: Moment, now: Moment) -> Object {
        let executions = self.executions(place, self.invocation(now));
        let count_until = |end| executions.partition_point(|&moment| moment <= end);
        match count_until(made) {
            number @ 1.. if number < count_until(now) => Object::Earlier(place, number),
            _ => Object::Variable(place),
        }
    }

    fn address(&self, moment: Moment, address: u64) -> Address {
        let Pointer { object: id, offset } = Pointer::from_address(address);
        let object = match (id.buffer(), self.trace.allocation(id, moment)) {
            (_, Some((made, Allocation::Variable(place)))) => self.variable(place, made, moment),
            (_, Some((_, Allocation::Local(index)))) => Object::Local(index),
            (Some(buffer), None) => Object::Buffer(buffer),
            (None, None) if id == ObjectId::NULL => Object::None,
            (None, None) => return Address { object: Object::None, offset: address.cast_signed() },
        };
        Address { object, offset }
    }
}

fn buffer_of(write: &Write) -> Option<u32> {
    Pointer::from_address(write.address).object.buffer()
}

/// Whether it has no bits that mean anything, as opposed to bits that a device need not have.
fn is_garbage(cell: Cell) -> bool {
    matches!(cell.flaw.kind(), Some(FlawKind::Uninitialized | FlawKind::Undefined))
}
