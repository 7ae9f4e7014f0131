//! What a run has left in the buffers.

use super::Memory;
use super::byte::Mark;
use super::page::{PAGE, Page};
use crate::code::Scalar;
use crate::input::Input;
use crate::machine::cell::Cell;
use crate::machine::pointer::{ObjectId, Pointer};

impl Memory {
    /// Whether the run has made or opened the object of this buffer.
    pub fn has(&self, buffer: u32) -> bool {
        matches!(self.keyed.get(buffer as usize), Some(Some(_)))
    }

    /// Whether its last contents are a result of the run.
    pub fn is_output(&self, buffer: u32) -> bool {
        match self.keyed.get(buffer as usize) {
            Some(Some(object)) => object.is_output,
            _ => true,
        }
    }

    /// The offsets of the bytes that the run has written, in order. `None` if it is no output.
    pub fn written_offsets(&self, buffer: u32) -> Option<Vec<u64>> {
        if !self.is_output(buffer) {
            return None;
        }
        let start = ObjectId::of_buffer(buffer).address();
        let mut offsets = Vec::new();
        for page in self.written_pages(buffer) {
            for address in page.address..page.address + PAGE {
                if page.is_written(address) {
                    offsets.push(address - start);
                }
            }
        }
        Some(offsets)
    }

    /// Whether two runs have written the same bytes of a buffer, with the same values and no flaw.
    pub fn has_same_writes(&self, other: &Self, buffer: u32) -> bool {
        let mut others = other.written_pages(buffer);
        for page in self.written_pages(buffer) {
            if !others.next().is_some_and(|other| page.has_same_writes(other)) {
                return false;
            }
        }
        others.next().is_none()
    }

    fn written_pages(&self, buffer: u32) -> impl Iterator<Item = &Page> {
        self.pages.all_of(ObjectId::of_buffer(buffer)).filter(|page| page.written != 0)
    }

    /// The offset and the type of the scalar that has last written this byte, if one has.
    pub fn written_scalar(&self, pointer: Pointer) -> Option<(u64, Scalar)> {
        let (address, offset) = (pointer.address(), pointer.offset.cast_unsigned());
        let index = self.written_mark(address)?.index();
        match self.whole_scalar(address - index) {
            Some(scalar) if index < scalar.bytes() => Some((offset - index, scalar)),
            // A copy or a later store has cut it off from its other bytes.
            _ => Some((offset, Scalar::I8)),
        }
    }

    /// The scalar that starts at this address, if all its bytes are still there.
    fn whole_scalar(&self, start: u64) -> Option<Scalar> {
        let scalar = self.written_mark(start)?.scalar()?;
        for index in 1..scalar.bytes() {
            if self.written_mark(start + index)?.index() != index {
                return None;
            }
        }
        Some(scalar)
    }

    fn written_mark(&self, address: u64) -> Option<Mark> {
        let page = self.pages.get(address)?;
        if page.is_written(address) { Some(page.byte(address)?.mark) } else { None }
    }

    /// A byte of a buffer and whether it is defined, with no effect on the input.
    pub fn last_byte(&mut self, pointer: Pointer, input: &Input) -> (u8, bool) {
        let address = pointer.address();
        let Ok(object) = self.object_around(address, 1, input) else { return (0, false) };
        if let Some(byte) = self.pages.get(address).and_then(|page| page.byte(address)) {
            return (byte.value, byte.flaw.is_none());
        }
        let buffer = pointer.object.buffer().and_then(|index| input.buffers().get(index as usize));
        let given = buffer.and_then(|buffer| buffer.byte(pointer.offset.cast_unsigned()));
        (given.unwrap_or(0), object.blank.is_none())
    }

    /// The bytes of a scalar as they are, with no check for races.
    pub fn peek(&mut self, pointer: Pointer, scalar: Scalar, input: &mut Input) -> Option<Cell> {
        let object = self.object_around(pointer.address(), scalar.bytes(), input).ok()?;
        Some(self.read(object, pointer.address(), scalar, input))
    }
}
