//! The values of each instruction that a run has executed, and which came from which.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::pointer::ObjectId;
use super::thread::Thread;
use crate::code::{Place, Scalar, Site, SiteId};

/// A longer run is traced only this far.
const MOST_EVENTS: usize = 1 << 21;
/// How much of what one instruction writes is kept.
const MOST_WRITES: usize = 256;

/// One execution of an instruction. They count from 1, in the order of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(u32);

#[derive(Debug)]
pub(crate) struct Event {
    pub site: SiteId,
    /// The invocation's number in the whole run.
    pub invocation: u32,
    /// How many calls it is inside.
    pub depth: u32,
    inputs: Range<u32>,
    outputs: Range<u32>,
    sources: Range<u32>,
    writes: Range<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Write {
    pub address: u64,
    pub scalar: Scalar,
    pub cell: Cell,
}

/// What an object that is no buffer has been made for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Allocation {
    Variable(Place),
    /// The memory that each group gets for the parameter with this index.
    Local(u32),
}

#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub is_on: bool,
    events: Vec<Event>,
    cells: Vec<Cell>,
    sources: Vec<EventId>,
    writes: Vec<Write>,
    /// For an invocation that has waited, the events of the others that it has got values from.
    shared: FxHashMap<u32, Vec<EventId>>,
    /// In the order of time, since the number of an object that has been freed is used again.
    allocations: FxHashMap<ObjectId, Vec<(EventId, Allocation)>>,
}

impl EventId {
    pub(crate) const NONE: Self = Self(0);
}

impl Trace {
    /// The event that the next mark will add, which is the instruction that is running.
    pub(super) fn current(&self) -> EventId {
        if self.is_on { EventId(self.events.len() as u32 + 1) } else { EventId::NONE }
    }

    #[inline]
    pub(super) fn note_write(&mut self, address: u64, scalar: Scalar, cell: Cell) -> EventId {
        if self.is_on {
            self.writes.push(Write { address, scalar, cell });
        }
        self.current()
    }

    pub(super) fn note_range(
        &mut self,
        address: u64,
        bytes: impl Iterator<Item = Cell>,
    ) -> EventId {
        if self.is_on {
            let write = |(address, cell)| Write { address, scalar: Scalar::I8, cell };
            self.writes.extend((address..).zip(bytes).take(MOST_WRITES).map(write));
        }
        self.current()
    }

    pub(super) fn note_reads(&mut self, writers: impl Iterator<Item = EventId>) {
        if self.is_on {
            self.sources.extend(writers.take(MOST_WRITES));
        }
    }

    pub(super) fn note_shared(&mut self, invocation: u32, events: impl Iterator<Item = EventId>) {
        if self.is_on {
            self.shared.entry(invocation).or_default().extend(events.take(MOST_WRITES));
        }
    }

    pub(super) fn note_allocation(&mut self, id: ObjectId, allocation: Allocation) {
        if self.is_on {
            let now = self.current();
            self.allocations.entry(id).or_default().push((now, allocation));
        }
    }

    /// What the object with this number is at the end of an event, and when it was made.
    pub fn allocation(&self, id: ObjectId, event: EventId) -> Option<(EventId, Allocation)> {
        let all = self.allocations.get(&id)?;
        let count = all.partition_point(|&(made, _)| made <= event);
        Some(all[count.saturating_sub(1)])
    }

    /// Records the instruction that has just run, and stamps its results as its own.
    pub(super) fn add(&mut self, id: SiteId, site: &Site, thread: &mut Thread) {
        self.is_on &= self.events.len() < MOST_EVENTS;
        if !self.is_on {
            return;
        }
        let stamp = self.current();
        let start = self.cells.len() as u32;
        for lane in site.inputs.iter().flatten() {
            self.cells.push(thread.get(lane.register));
        }
        let middle = self.cells.len() as u32;
        for lane in &site.outputs {
            let cell = thread.get(lane.register);
            self.cells.push(cell);
            thread.set(lane.register, Cell { event: stamp, ..cell });
        }
        self.sources.extend(self.shared.remove(&thread.number).unwrap_or_default());
        let last = self.events.last();
        self.events.push(Event {
            site: id,
            invocation: thread.number,
            depth: thread.frames.len() as u32,
            inputs: start..middle,
            outputs: middle..self.cells.len() as u32,
            sources: last.map_or(0, |last| last.sources.end)..self.sources.len() as u32,
            writes: last.map_or(0, |last| last.writes.end)..self.writes.len() as u32,
        });
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = (EventId, &Event)> {
        self.events.iter().enumerate().map(|(index, event)| (EventId(index as u32 + 1), event))
    }

    pub fn get(&self, id: EventId) -> Option<&Event> {
        self.events.get((id.0 as usize).checked_sub(1)?)
    }

    /// One cell for each lane of the operands. That of a wide integer has its low bits.
    pub fn inputs(&self, event: &Event) -> &[Cell] {
        part(&self.cells, &event.inputs)
    }

    /// The event of each is where it came from, if the instruction only passes it on, as a load does.
    pub fn outputs(&self, event: &Event) -> &[Cell] {
        part(&self.cells, &event.outputs)
    }

    /// The events that it has read from by other ways: through a copy, or from other invocations.
    pub fn sources(&self, event: &Event) -> &[EventId] {
        part(&self.sources, &event.sources)
    }

    pub fn writes(&self, event: &Event) -> &[Write] {
        part(&self.writes, &event.writes)
    }
}

fn part<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}
