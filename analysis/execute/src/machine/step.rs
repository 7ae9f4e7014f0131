//! Runs one invocation until it has to wait or is done.

use super::Machine;
use super::cell::Cell;
use super::stop::Cause;
use super::thread::{Status, Thread};
use super::trace::Allocation;
use crate::code::{Op, Scope, SiteId};

impl Machine<'_> {
    /// The quick loop runs the usual cases, and stops at each operation that is more than that.
    pub(super) fn run_thread(&mut self, thread: &mut Thread) -> Result<(), Cause> {
        self.memory.clock.invocation = thread.index;
        self.record.last_invocation = thread.number;
        while thread.status == Status::Ready {
            if self.settings.cancel.is_cancelled() {
                return Err(Cause::Cancelled);
            }
            let Some(frame) = thread.frames.last_mut() else {
                thread.status = Status::Done;
                break;
            };
            let function = &self.program.functions[frame.function as usize];
            let registers = &mut thread.registers[frame.base..];
            let (at, steps) = self.run_quickly(function, registers, frame.next as usize);
            frame.next = at as u32 + 1;
            let site = function.sites[at];
            let done = self.spend(steps).and_then(|()| self.step(&function.ops[at], thread, site));
            if done.is_err() {
                self.stopped_at = Some(site);
                return done;
            }
        }
        Ok(())
    }

    /// The whole meaning of each operation.
    fn step(&mut self, op: &Op, thread: &mut Thread, site: SiteId) -> Result<(), Cause> {
        match *op {
            Op::Move { .. }
            | Op::Int { .. }
            | Op::Wide { .. }
            | Op::Resize { .. }
            | Op::Float { .. }
            | Op::Math { .. }
            | Op::FloatCompare { .. }
            | Op::FloatClass { .. }
            | Op::Convert { .. }
            | Op::Select { .. }
            | Op::Taint { .. }
            | Op::Freeze { .. } => self.compute(op, thread.registers_of_call(), site)?,
            Op::Assume { condition } => {
                if self.defined(thread.get(condition), site)? == 0 {
                    self.misbehave(Cause::FalseAssumption, site)?;
                }
            }

            Op::Offset { index_width, is_in_bounds, to, pointer, index, stride } => {
                let operands = [thread.get(pointer), thread.get(index)];
                thread.set(to, self.offset(operands, index_width, stride, is_in_bounds, site));
            }
            Op::Address { to, global } => {
                let (id, is_new) = self.global(thread, global, site)?;
                thread.set(to, Cell::new(id.address()));
                if is_new {
                    self.initialize(thread, global, id)?;
                }
            }
            Op::Resource { to, resource, element } => {
                thread.set(to, self.resource(resource, thread.get(element), site)?);
            }
            Op::SizeOf { to, pointer } => thread.set(to, self.size_of(thread.get(pointer), site)?),
            Op::IsInSpace { space, to, pointer } => {
                let is_inside = self.space_of(thread.get(pointer), site)? == Some(space);
                thread.set(to, Cell::new(is_inside.into()));
            }
            Op::Allocate { to, size } => {
                let size = self.defined(thread.get(size), site)?;
                self.spend(8)?;
                if size > self.settings.limits.memory {
                    return Err(Cause::OutOfMemory(self.settings.limits.memory));
                }
                let id = self.memory.allocate(size, site, false)?;
                let place = self.program.site(site).place;
                self.record.trace.note_allocation(id, Allocation::Variable(place));
                thread.allocations.push(id);
                thread.set(to, Cell::new(id.address()));
            }
            Op::Load { access, to, pointer, offset } => {
                thread.set(to, self.load(thread.get(pointer), offset, access, site)?);
            }
            Op::Store { access, from, pointer, offset } => {
                self.store(thread.get(pointer), offset, access, thread.get(from), site)?;
            }
            Op::Copy { target, source, size, may_overlap } => {
                self.copy([target, source, size].map(|from| thread.get(from)), may_overlap, site)?;
            }
            Op::Fill { target, byte, size } => {
                self.fill([target, byte, size].map(|from| thread.get(from)), site)?;
            }

            Op::Probe(probe) => self.count(probe),
            Op::Mark(id) => self.record.trace.add(id, self.program.site(id), thread),
            Op::Jump(label) => thread.jump(label),
            Op::Branch { condition, then, otherwise } => {
                let holds = self.defined(thread.get(condition), site)? != 0;
                thread.jump(if holds { then } else { otherwise });
            }
            Op::Reconverge(label) if !self.program.tables.uses_subgroups => thread.jump(label),
            Op::Reconverge(_) => thread.status = Status::Waiting(Scope::Subgroup),
            Op::Call(ref call) => self.call(thread, call)?,
            Op::Return(ref result) => self.return_to_caller(thread, result)?,
            Op::Exit => {
                while !thread.frames.is_empty() {
                    self.leave(thread);
                }
            }
            Op::Unreachable => return Err(Cause::Unreachable),
            Op::Unmodelled(ref what) => return Err(Cause::Unmodelled(what.clone())),

            Op::Builtin { builtin, to, dimension } => {
                let Cell { bits: dimension, flaw, .. } = thread.get(dimension);
                thread.set(to, Cell::flawed(self.builtin(builtin, dimension, thread), flaw));
            }
            Op::Collective(ref collective) => thread.status = Status::Waiting(collective.scope),
            Op::Print(ref print) => self.print(print, thread, site)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn count(&mut self, probe: u32) {
        let count = &mut self.record.counts[probe as usize];
        *count = count.wrapping_add(1);
    }

    /// The bits of a condition, an address or a size.
    pub(super) fn defined(&mut self, cell: Cell, site: SiteId) -> Result<u64, Cause> {
        if !cell.flaw.is_none() {
            self.depend_on(cell.flaw, site)?;
        }
        Ok(cell.bits)
    }
}
