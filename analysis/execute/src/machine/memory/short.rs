//! Addresses of 32 bits. A register has 64 under any target, so they exist only in memory and as
//! integers.
//!
//! The low bits are the offset. Above them is the number of one of the first buffers, or else that
//! of an object in `Memory::exposed`.

use super::Memory;
use crate::arithmetic::{mask, sign_extend};
use crate::machine::pointer::{ObjectId, Pointer};
use crate::machine::stop::Cause;

const OFFSET_BITS: u8 = 25;
const FIRST_EXPOSED: u32 = 64;

/// `None` unless it is one of the first buffers.
pub(super) fn of_buffer(object: ObjectId) -> Option<u64> {
    if object.0 < FIRST_EXPOSED { Some(u64::from(object.0) << OFFSET_BITS) } else { None }
}

impl Memory {
    pub(in crate::machine) fn shorten(&mut self, address: u64) -> Result<u64, Cause> {
        let Pointer { object, offset } = Pointer::from_address(address);
        let start = match of_buffer(object) {
            Some(start) => start,
            None => self.expose(object)?,
        };
        Ok(start.wrapping_add_signed(offset) & mask(32))
    }

    fn expose(&mut self, object: ObjectId) -> Result<u64, Cause> {
        let known = self.exposed.iter().position(|&known| known == object);
        let index = known.unwrap_or(self.exposed.len());
        let start = (u64::from(FIRST_EXPOSED) + index as u64) << OFFSET_BITS;
        if start > mask(32) {
            return Err(Cause::Unmodelled("so many 32-bit pointers in memory".into()));
        }
        if known.is_none() {
            self.exposed.push(object);
        }
        Ok(start)
    }

    pub(in crate::machine) fn lengthen(&self, short: u64) -> u64 {
        let pointer = Self::short_pointer(short);
        let Some(index) = pointer.object.0.checked_sub(FIRST_EXPOSED) else {
            return pointer.address();
        };
        match self.exposed.get(index as usize) {
            Some(&object) if object != ObjectId::NULL => Pointer { object, ..pointer }.address(),
            // It is a plain number, and stays that.
            _ => short,
        }
    }

    /// Its object is the real one only if that is one of the first buffers.
    pub fn short_pointer(short: u64) -> Pointer {
        let offset = sign_extend(short, OFFSET_BITS);
        let number = (short.wrapping_add_signed(-offset) & mask(32)) >> OFFSET_BITS;
        Pointer { object: ObjectId(number as u32), offset }
    }
}
