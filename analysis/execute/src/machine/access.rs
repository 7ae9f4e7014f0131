//! The operations that compute or use an address, and the undefined behaviour that they can have.

use super::Machine;
use super::cell::Cell;
use super::memory::{Byte, Mark};
use super::pointer::{ObjectId, Pointer};
use super::stop::Cause;
use crate::arithmetic::sign_extend;
use crate::code::{Access, Flaw, FlawKind, Key, SiteId, Space};

impl Machine<'_> {
    pub(super) fn offset(
        &mut self,
        [pointer, index]: [Cell; 2],
        index_width: u8,
        stride: i64,
        is_in_bounds: bool,
        site: SiteId,
    ) -> Cell {
        let Pointer { object, offset } = Pointer::from_address(pointer.bits);
        let (bytes, overflows) = sign_extend(index.bits, index_width).overflowing_mul(stride);
        let mut offset = offset.wrapping_add(bytes);
        let is_too_far = overflows || !(-Pointer::REACH..Pointer::REACH).contains(&offset);
        let mut is_wild = is_too_far && object != ObjectId::NULL;
        if self.program.pointer_bits == 32 && !is_in_bounds {
            offset = sign_extend(offset.cast_unsigned(), 32);
            is_wild = false;
        }
        if is_in_bounds && bytes != 0 {
            let found = self.memory.object(object, self.input);
            is_wild |= !found.is_ok_and(|object| offset.cast_unsigned() <= object.size);
        }
        let own = if is_wild { Flaw::new(FlawKind::WildAddress, site) } else { Flaw::NONE };
        Cell::flawed(Pointer { object, offset }.address(), own.max(pointer.flaw).max(index.flaw))
    }

    /// The buffer of the input that has this key. A key that is new gets one.
    pub(super) fn buffer(&mut self, key: &Key) -> Result<u32, Cause> {
        self.input.buffer_index(key).ok_or_else(|| Cause::Unmodelled("so many buffers".into()))
    }

    pub(super) fn resource(
        &mut self,
        resource: u32,
        element: Cell,
        site: SiteId,
    ) -> Result<Cell, Cause> {
        let element = self.defined(element, site)?;
        let key = self.program.tables.resources[resource as usize].at(element as u32);
        Ok(Cell::new(ObjectId::of_buffer(self.buffer(&key)?).address()))
    }

    pub(super) fn size_of(&mut self, pointer: Cell, site: SiteId) -> Result<Cell, Cause> {
        let pointer = Pointer::from_address(self.defined(pointer, site)?);
        let buffer = pointer.object.buffer().ok_or(Cause::NoObject)?;
        let size = self.input.apparent_size(buffer).ok_or(Cause::NoObject)?;
        Ok(Cell::new(size.saturating_add_signed(-pointer.offset)))
    }

    /// `None` for a null pointer.
    pub(super) fn space_of(&mut self, pointer: Cell, site: SiteId) -> Result<Option<Space>, Cause> {
        let id = Pointer::from_address(self.defined(pointer, site)?).object;
        if id == ObjectId::NULL {
            return Ok(None);
        }
        if self.program_globals.values().any(|&global| global == id) {
            return Ok(Some(Space::Global));
        }
        let is_shared = self.memory.object(id, self.input)?.is_shared;
        match id.buffer() {
            Some(_) if self.program.is_entry_point => Ok(Some(Space::Global)),
            Some(_) => Err(Cause::Unmodelled("a test of where a caller's pointer points".into())),
            None if is_shared => Ok(Some(Space::Local)),
            None => Ok(Some(Space::Private)),
        }
    }

    pub(super) fn load(
        &mut self,
        pointer: Cell,
        offset: u32,
        access: Access,
        site: SiteId,
    ) -> Result<Cell, Cause> {
        let address = self.address(pointer, offset, access, site)?;
        let cell = match self.memory.load(address, access, self.input, site) {
            Ok(cell) => cell,
            Err(cause) => {
                self.pass_robustly(cause, address, site)?;
                Cell::new(0)
            }
        };
        self.check_race(site)?;
        Ok(cell)
    }

    pub(super) fn store(
        &mut self,
        pointer: Cell,
        offset: u32,
        access: Access,
        cell: Cell,
        site: SiteId,
    ) -> Result<(), Cause> {
        let address = self.address(pointer, offset, access, site)?;
        let event = self.record.trace.note_write(address, access.scalar, cell);
        if let Err(cause) = self.memory.store(address, access, Cell { event, ..cell }, self.input) {
            self.pass_robustly(cause, address, site)?;
        }
        self.check_race(site)
    }

    /// Outside a shader's resource a run can go on as with robust buffer access: a load gives zero,
    /// and a store is dropped.
    #[cold]
    fn pass_robustly(&mut self, cause: Cause, address: u64, site: SiteId) -> Result<(), Cause> {
        let index = Pointer::from_address(address).object.buffer();
        let buffer = index.and_then(|index| self.input.buffers().get(index as usize));
        let is_resource = buffer.is_some_and(|buffer| matches!(buffer.key, Key::Binding { .. }));
        if cause == Cause::OutOfBounds && is_resource {
            return self.misbehave(cause, site);
        }
        Err(cause)
    }

    fn address(
        &mut self,
        pointer: Cell,
        offset: u32,
        access: Access,
        site: SiteId,
    ) -> Result<u64, Cause> {
        let address = self.defined(pointer, site)?.wrapping_add(offset.into());
        if address & u64::from(access.alignment - 1) != 0 {
            self.misbehave(Cause::Misaligned, site)?;
        }
        Ok(address)
    }

    fn check_race(&mut self, site: SiteId) -> Result<(), Cause> {
        if !self.memory.has_raced {
            return Ok(());
        }
        self.memory.has_raced = false;
        self.misbehave(Cause::Race, site)
    }

    pub(super) fn copy(
        &mut self,
        [target, source, size]: [Cell; 3],
        may_overlap: bool,
        site: SiteId,
    ) -> Result<(), Cause> {
        let size = self.defined(size, site)?;
        if size == 0 {
            return Ok(());
        }
        let (target, source) = (self.defined(target, site)?, self.defined(source, site)?);
        self.spend(size)?;
        if !may_overlap && target != source && target.abs_diff(source) < size {
            self.misbehave(Cause::OverlappingCopy, site)?;
        }
        let bytes = self.memory.read_bytes(source, size, self.input)?;
        self.record.trace.note_reads(bytes.iter().map(|byte| byte.event));
        let cells = bytes.iter().map(|byte| Cell::flawed(byte.value.into(), byte.flaw));
        let event = self.record.trace.note_range(target, cells);
        self.memory.write_bytes(target, size, self.input, |index| Byte { event, ..bytes[index] })
    }

    pub(super) fn fill(
        &mut self,
        [target, cell, size]: [Cell; 3],
        site: SiteId,
    ) -> Result<(), Cause> {
        let size = self.defined(size, site)?;
        if size == 0 {
            return Ok(());
        }
        let target = self.defined(target, site)?;
        self.spend(size)?;
        let event = self.record.trace.note_range(target, std::iter::repeat_n(cell, size as usize));
        let byte = Byte { value: cell.bits as u8, mark: Mark::BYTE, flaw: cell.flaw, event };
        self.memory.write_bytes(target, size, self.input, |_| byte)
    }
}
