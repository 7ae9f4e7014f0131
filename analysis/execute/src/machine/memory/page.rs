//! 64 bytes of an object. A set of its bytes is a `u64`, so a whole scalar is checked at once.

use super::Object;
use super::byte::{Byte, Mark};
use super::race::History;
use crate::code::Flaw;
use crate::machine::cell::Cell;
use crate::machine::pointer::Pointer;
use crate::machine::trace::EventId;

pub(super) const PAGE: u64 = 64;
const SIZE: usize = PAGE as usize;

pub(super) struct Page {
    /// Of its first byte.
    pub address: u64,
    values: [u8; SIZE],
    marks: [Mark; SIZE],
    /// The bytes that have a value, with no flaw and no event. That is nearly all that have one.
    plain: u64,
    /// The bytes that have a flaw or an event in `notes`, unless they are plain.
    noted: u64,
    notes: Option<Box<[(Flaw, EventId); SIZE]>>,
    /// The bytes that the run has written.
    pub written: u64,
    /// The bytes that are inside the object, unless that is constant.
    writable: u64,
    blank: Flaw,
    /// For the scalar that starts at each byte, if races are looked for.
    histories: Option<Box<[History; SIZE]>>,
}

/// The set of the bytes of a scalar. `None` if they go on into the next page.
#[inline(always)]
pub(super) fn bytes_at(address: u64, size: usize) -> Option<u64> {
    if index(address) + size > SIZE {
        return None;
    }
    Some(((1 << size) - 1) << index(address))
}

#[inline(always)]
fn index(address: u64) -> usize {
    (address % PAGE) as usize
}

impl Page {
    pub fn new(address: u64) -> Self {
        Self {
            address,
            values: [0; SIZE],
            marks: [Mark::BYTE; SIZE],
            plain: 0,
            noted: 0,
            notes: None,
            written: 0,
            writable: 0,
            blank: Flaw::NONE,
            histories: None,
        }
    }

    /// Copies what an access needs to know of the object, so that it need not look that up.
    pub fn belong_to(&mut self, object: Object, watches_races: bool) {
        let bytes_left = object.size - Pointer::from_address(self.address).offset.cast_unsigned();
        let inside = if bytes_left < PAGE { (1 << bytes_left) - 1 } else { u64::MAX };
        self.writable = if object.is_constant { 0 } else { inside };
        self.blank = object.blank;
        self.histories = None;
        if watches_races && object.is_shared && !object.is_constant {
            self.histories = Some(Box::new([History::default(); SIZE]));
        }
    }

    #[inline(always)]
    pub fn history(&mut self, address: u64) -> Option<&mut History> {
        Some(&mut self.histories.as_mut()?[index(address)])
    }

    #[inline(always)]
    pub fn is_writable(&self, bytes: u64) -> bool {
        self.writable & bytes == bytes
    }

    /// Whether all these bytes are still to get their values from the input.
    pub fn is_unread(&self, bytes: u64) -> bool {
        self.blank.is_none() && (self.plain | self.noted) & bytes == 0
    }

    /// The bits of a scalar, if all its bytes are in this page and plain.
    #[inline(always)]
    pub fn plain(&self, address: u64, size: usize) -> Option<u64> {
        let bytes = bytes_at(address, size)?;
        if self.plain & bytes != bytes {
            return None;
        }
        let mut word = [0; 8];
        word[..size].copy_from_slice(&self.values[index(address)..][..size]);
        Some(u64::from_le_bytes(word))
    }

    /// The scalar has to be in this page.
    #[inline(always)]
    pub fn set_plain(&mut self, address: u64, size: usize, mark: Mark, bits: u64) {
        let place = index(address)..index(address) + size;
        self.values[place.clone()].copy_from_slice(&bits.to_le_bytes()[..size]);
        self.marks[place].copy_from_slice(&mark.and_later()[..size]);
        self.plain |= ((1 << size) - 1) << index(address);
    }

    /// `None` if it is still to get its value from the input.
    #[inline]
    pub fn byte(&self, address: u64) -> Option<Byte> {
        let at = index(address);
        let (value, mark) = (self.values[at], self.marks[at]);
        let plain = Byte { value, mark, flaw: Flaw::NONE, event: EventId::NONE };
        if self.plain >> at & 1 == 1 {
            return Some(plain);
        }
        if let Some(notes) = &self.notes
            && self.noted >> at & 1 == 1
        {
            let (flaw, event) = notes[at];
            return Some(Byte { flaw, event, ..plain });
        }
        if self.blank.is_none() {
            return None;
        }
        Some(Byte { value: Cell::GARBAGE as u8, flaw: self.blank, ..plain })
    }

    #[inline]
    pub fn write_byte(&mut self, address: u64, byte: Byte) {
        self.set_byte(address, byte);
        self.written |= 1 << index(address);
    }

    #[inline]
    pub fn set_byte(&mut self, address: u64, byte: Byte) {
        let at = index(address);
        (self.values[at], self.marks[at]) = (byte.value, byte.mark);
        if byte.flaw.is_none() && byte.event == EventId::NONE {
            self.plain |= 1 << at;
            return;
        }
        self.plain &= !(1 << at);
        self.noted |= 1 << at;
        let notes = self.notes.get_or_insert_with(|| Box::new([Default::default(); SIZE]));
        notes[at] = (byte.flaw, byte.event);
    }

    pub fn is_written(&self, address: u64) -> bool {
        self.written >> index(address) & 1 == 1
    }

    /// Whether the same bytes were written to both, with the same plain values.
    pub fn has_same_writes(&self, other: &Self) -> bool {
        let is_same =
            |at: usize| self.written >> at & 1 == 0 || self.values[at] == other.values[at];
        (self.address, self.written) == (other.address, other.written)
            && self.written & self.plain & other.plain == self.written
            && (self.values == other.values || (0..SIZE).all(is_same))
    }
}
