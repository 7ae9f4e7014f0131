//! Starts the invocations, and decides which one runs next.
//!
//! Groups run one after the other. In a group, each invocation in turn runs until it has to wait for
//! others. Both sides do so in the same order, so their atomics come in the same order too.

use super::Machine;
use super::cell::Cell;
use super::memory::ENDLESS;
use super::pointer::ObjectId;
use super::stop::Cause;
use super::thread::{Status, Thread, too_many_buffers};
use crate::arithmetic::{mask, sign_extend};
use crate::code::{Access, Field, Home, Key, Parameter, Scope, SiteId};

const LARGEST_GROUP: u64 = 4096;
/// The function itself is the first site of a program.
const FUNCTION: SiteId = SiteId(0);

impl Machine<'_> {
    pub(super) fn run_groups(&mut self) -> Result<(), Cause> {
        if self.launch.group_invocations() > LARGEST_GROUP {
            return Err(Cause::GroupTooLarge(LARGEST_GROUP));
        }
        self.make_outputs()?;
        let [width, height, depth] = self.launch.groups;
        let mut started = 0;
        for z in 0..depth {
            for y in 0..height {
                for x in 0..width {
                    self.run_group([x, y, z], started)?;
                    started = started.wrapping_add(self.launch.group_invocations() as u32);
                }
            }
        }
        Ok(())
    }

    /// A global that is compared has to be there even if this side never uses it.
    fn make_outputs(&mut self) -> Result<(), Cause> {
        for (index, global) in (0..).zip(&self.program.tables.globals) {
            if let Home::Program { is_output: true, .. } = global.home {
                let mut thread = Thread::default();
                let (id, is_new) = self.global(&mut thread, index, FUNCTION)?;
                if is_new {
                    self.initialize(&mut thread, index, id)?;
                    self.run_thread(&mut thread)?;
                }
            }
        }
        Ok(())
    }

    /// `started` counts the invocations of the groups before it.
    fn run_group(&mut self, group: [u32; 3], started: u32) -> Result<(), Cause> {
        self.memory.clock.start_group();
        let mut owned = Vec::new();
        let arguments = self.arguments(&mut owned)?;
        let mut threads = Vec::new();
        for index in 0..self.launch.group_invocations() as u32 {
            let mut thread =
                Thread { group, index, number: started.wrapping_add(index), ..Thread::default() };
            self.spend(8)?;
            self.enter(&mut thread, 0, &arguments)?;
            threads.push(thread);
        }

        loop {
            let mut subgroups: Vec<_> =
                threads.chunks_mut(self.launch.subgroup_size as usize).collect();
            // The order in which subgroups come back to their atomics can differ between the sides.
            if self.program.tables.uses_subgroups && self.chooser.choices.variation % 2 == 1 {
                subgroups.reverse();
            }
            for subgroup in subgroups {
                self.run_subgroup(subgroup)?;
            }
            if threads.iter().all(|thread| thread.status == Status::Done) {
                break;
            }
            self.pass_barrier(&mut threads)?;
        }

        for thread in &threads {
            self.keep_result(thread)?;
            owned.extend(thread.globals.values());
        }
        owned.extend(self.group_globals.drain().map(|(_, id)| id));
        for id in owned {
            self.memory.free(id);
        }
        Ok(())
    }

    /// Until each of its invocations is done, or waits for the whole group.
    fn run_subgroup(&mut self, threads: &mut [Thread]) -> Result<(), Cause> {
        loop {
            for thread in threads.iter_mut() {
                self.run_thread(thread)?;
            }
            let waiting =
                threads.iter().filter(|thread| thread.status == Status::Waiting(Scope::Subgroup));
            let Some(last_in_line) = waiting.min_by(|a, b| a.position().cmp(b.position())) else {
                return Ok(());
            };
            let position: Vec<u32> = last_in_line.position().collect();
            let is_there = |thread: &&mut Thread| thread.position().eq(position.iter().copied());
            let mut active: Vec<&mut Thread> = threads.iter_mut().filter(is_there).collect();
            self.spend(active.len() as u64)?;
            self.run_together(&mut active)?;
        }
    }

    fn pass_barrier(&mut self, threads: &mut [Thread]) -> Result<(), Cause> {
        let Some(first) = threads.iter().find(|thread| thread.status != Status::Done) else {
            return Ok(());
        };
        if !threads.iter().all(|thread| thread.position().eq(first.position())) {
            let (_, site) = self.waited_at(first);
            self.stopped_at = Some(site);
            return Err(Cause::DivergentBarrier);
        }
        self.memory.clock.pass_barrier();
        self.record.barriers += 1;
        self.run_together(&mut Vec::from_iter(threads))
    }

    /// `owned` gets the memory that the group has for itself.
    fn arguments(&mut self, owned: &mut Vec<ObjectId>) -> Result<Vec<Cell>, Cause> {
        let mut cells = Vec::new();
        let parameters = self.input.signature.clone().map(|signature| signature.parameters.clone());
        for (index, parameter) in (0..).zip(parameters.as_ref().unwrap_or(&self.program.parameters))
        {
            let buffer =
                self.input.buffer_index(&Key::Argument(index)).ok_or_else(too_many_buffers)?;
            let address = ObjectId::of_buffer(buffer).address();
            match parameter {
                Parameter::Buffer => cells.push(Cell::new(address)),
                Parameter::Opaque => cells.push(Cell::new(0)),
                Parameter::Local => {
                    let id = self.memory.allocate(ENDLESS, FUNCTION, true)?;
                    owned.push(id);
                    cells.push(Cell::new(id.address()));
                }
                Parameter::Value { shape, is_signed } => {
                    for Field { offset, scalar } in shape.words() {
                        let access = Access { scalar, alignment: 1, is_atomic: false };
                        let mut cell =
                            self.memory.load(address + offset, access, self.input, FUNCTION)?;
                        if *is_signed {
                            cell.bits = sign_extend(cell.bits, scalar.bits() as u8).cast_unsigned();
                        }
                        cells.push(cell);
                    }
                }
            }
        }
        self.fit_to_own_types(&mut cells);
        Ok(cells)
    }

    /// The backend widens an integer of an odd width.
    fn fit_to_own_types(&self, cells: &mut [Cell]) {
        let mut cells = cells.iter_mut();
        for parameter in &self.program.parameters {
            let Parameter::Value { shape, .. } = parameter else {
                cells.next();
                continue;
            };
            for (field, cell) in shape.words().into_iter().zip(&mut cells) {
                if !field.scalar.is_pointer() {
                    cell.bits &= mask(field.scalar.bits() as u8);
                }
            }
        }
    }

    fn keep_result(&mut self, thread: &Thread) -> Result<(), Cause> {
        if thread.result.is_empty() {
            return Ok(());
        }
        let signature = self.input.signature.clone();
        let shape = signature.as_ref().map_or(&self.program.result, |signature| &signature.result);
        let buffer = self.input.buffer_index(&Key::Result).ok_or_else(too_many_buffers)?;
        let start = ObjectId::of_buffer(buffer).address() + u64::from(thread.number) * shape.size;
        for (Field { offset, scalar }, &cell) in shape.words().into_iter().zip(&thread.result) {
            let access = Access { scalar, alignment: 1, is_atomic: false };
            let bits =
                if scalar.is_pointer() { cell.bits } else { cell.bits & mask(scalar.bits() as u8) };
            self.memory.store(start + offset, access, Cell { bits, ..cell }, self.input)?;
        }
        Ok(())
    }
}
