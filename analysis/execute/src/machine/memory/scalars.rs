//! Loads and stores.

use super::byte::{Byte, Mark};
use super::page::bytes_at;
use super::{Memory, Object, short};
use crate::arithmetic::mask;
use crate::code::{Access, Flaw, FlawKind, Key, Scalar, SiteId};
use crate::input::Input;
use crate::machine::cell::Cell;
use crate::machine::pointer::{ObjectId, Pointer};
use crate::machine::stop::Cause;
use crate::machine::trace::EventId;

impl Memory {
    /// The event of the result is that of the last write.
    pub(in crate::machine) fn load(
        &mut self,
        address: u64,
        access: Access,
        input: &mut Input,
        site: SiteId,
    ) -> Result<Cell, Cause> {
        let (scalar, now) = (access.scalar, self.clock);
        let object = self.object_around(address, scalar.bytes(), input)?;
        let mut cell = self.read(object, address, scalar, input);
        if let Some(history) = self.page(object, address).history(address) {
            let races = history.would_race_with_read(now, access.is_atomic);
            history.add_read(now, access.is_atomic);
            self.has_raced |= races;
        }
        self.check_limit()?;

        let used_bits = mask(scalar.bits() as u8);
        if scalar == Scalar::Pointer(32) {
            cell.bits = self.lengthen(cell.bits);
        } else if cell.bits & !used_bits != 0 {
            // An `i3` can be read only from where an `i3` was written.
            cell.bits &= used_bits;
            cell = cell.with(Flaw::new(FlawKind::Undefined, site));
        }
        Ok(cell)
    }

    pub(in crate::machine) fn store(
        &mut self,
        address: u64,
        access: Access,
        mut cell: Cell,
        input: &Input,
    ) -> Result<(), Cause> {
        let (scalar, now) = (access.scalar, self.clock);
        if scalar == Scalar::Pointer(32) {
            cell.bits = self.shorten(cell.bits)?;
        }
        let object = self.object_around(address, scalar.bytes(), input)?;
        if object.is_constant {
            return Err(Cause::WritesConstant);
        }
        if self.page(object, address).history(address).is_some() {
            // To write what is already there changes nothing for anyone, whatever the order.
            let old = self.read_known(object, address, scalar);
            let changes = old.is_none_or(|old| (old.bits, old.flaw) != (cell.bits, cell.flaw));
            if changes && let Some(history) = self.page(object, address).history(address) {
                let races = history.would_race_with_write(now, access.is_atomic);
                history.add_write(now, access.is_atomic);
                self.has_raced |= races;
            }
        }
        self.write(object, address, scalar, cell);
        self.check_limit()
    }

    /// A load that is not atomic, of plain bytes in a recent page. In any other case, and if it
    /// would race, it does nothing and gives `None`.
    #[inline(always)]
    pub(in crate::machine) fn load_quickly(&mut self, address: u64, size: usize) -> Option<u64> {
        let page = self.pages.recent(address)?;
        let bits = page.plain(address, size)?;
        if let Some(history) = page.history(address) {
            if history.would_race_with_read(self.clock, false) {
                return None;
            }
            history.add_read(self.clock, false);
        }
        Some(bits)
    }

    /// The same for a store of a value that has no flaw.
    #[inline(always)]
    pub(in crate::machine) fn store_quickly(
        &mut self,
        address: u64,
        size: usize,
        mark: Mark,
        bits: u64,
    ) -> Option<()> {
        let page = self.pages.recent(address)?;
        let bytes = bytes_at(address, size)?;
        if !page.is_writable(bytes) {
            return None;
        }
        if page.history(address).is_some() && page.plain(address, size) != Some(bits) {
            let history = page.history(address)?;
            if history.would_race_with_write(self.clock, false) {
                return None;
            }
            history.add_write(self.clock, false);
        }
        page.set_plain(address, size, mark, bits);
        page.written |= bytes;
        Some(())
    }

    /// The bytes that have no value yet get that of the input.
    pub(super) fn read(
        &mut self,
        object: Object,
        address: u64,
        scalar: Scalar,
        input: &mut Input,
    ) -> Cell {
        if let Some(cell) = self.read_known(object, address, scalar) {
            return cell;
        }
        let (size, mark) = (scalar.bytes() as usize, Mark::of(scalar));
        let bits = from_input(Pointer::from_address(address), scalar, input);
        let page = self.page(object, address);
        if bytes_at(address, size).is_some_and(|bytes| page.is_unread(bytes)) {
            page.set_plain(address, size, mark, bits);
            return Cell::new(bits);
        }
        for (address, byte) in (address..).zip(bytes_of(scalar, Cell::new(bits))) {
            let page = self.page(object, address);
            if page.byte(address).is_none() {
                page.set_byte(address, byte);
            }
        }
        self.read_known(object, address, scalar).expect("each byte has just got a value")
    }

    /// `None` if a byte has no value yet.
    fn read_known(&mut self, object: Object, address: u64, scalar: Scalar) -> Option<Cell> {
        if let Some(bits) = self.page(object, address).plain(address, scalar.bytes() as usize) {
            return Some(Cell::new(bits));
        }
        let mut cell = Cell::default();
        for index in 0..scalar.bytes() {
            let byte = self.page(object, address + index).byte(address + index)?;
            cell.bits |= u64::from(byte.value) << (8 * index);
            cell.flaw = cell.flaw.max(byte.flaw);
            cell.event = cell.event.max(byte.event);
        }
        Some(cell)
    }

    fn write(&mut self, object: Object, address: u64, scalar: Scalar, cell: Cell) {
        let size = scalar.bytes() as usize;
        let is_plain = cell.flaw.is_none() && cell.event == EventId::NONE;
        if is_plain && let Some(bytes) = bytes_at(address, size) {
            let page = self.page(object, address);
            page.set_plain(address, size, Mark::of(scalar), cell.bits);
            page.written |= bytes;
            return;
        }
        for (address, byte) in (address..).zip(bytes_of(scalar, cell)) {
            self.page(object, address).write_byte(address, byte);
        }
    }
}

fn bytes_of(scalar: Scalar, Cell { bits, flaw, event }: Cell) -> impl Iterator<Item = Byte> {
    let all = bits.to_le_bytes().into_iter().zip(Mark::of(scalar).and_later());
    all.take(scalar.bytes() as usize).map(move |(value, mark)| Byte { value, mark, flaw, event })
}

/// A pointer that the input lacks points to a buffer of its own.
fn from_input(pointer: Pointer, scalar: Scalar, input: &mut Input) -> u64 {
    let Some(buffer) = pointer.object.buffer() else { return 0 };
    let offset = pointer.offset.cast_unsigned();
    input.read(buffer, offset, scalar, |input| {
        let Some(pointee) = input.buffer_index(&Key::Behind { buffer, offset }) else { return 0 };
        let pointee = ObjectId::of_buffer(pointee);
        match scalar {
            Scalar::Pointer(64) => pointee.address(),
            _ => short::of_buffer(pointee).unwrap_or(0),
        }
    })
}
