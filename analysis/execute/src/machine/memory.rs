//! All objects of a run, and reading and writing them.

use std::collections::VecDeque;

use super::cell::Cell;
use super::choices::Choices;
use super::object::{Byte, Object, State};
use super::pointer::{ObjectId, Pointer};
use super::race::{Clock, History};
use super::stop::Cause;
use super::trace::EventId;
use crate::arithmetic::{mask, sign_extend};
use crate::code::{Access, Flaw, FlawKind, Key, Scalar, SiteId};
use crate::input::Input;

/// The size of a buffer that has been given none. An input that reaches further could not be
/// written down.
pub(super) const ENDLESS: u64 = 1 << 24;
/// How many freed objects keep their numbers, so that a dangling pointer is noticed.
const QUARANTINE: usize = 256;
/// A 32-bit address has the offset in these bits, and above them the number of a buffer or an index
/// into `Memory::exposed`.
const SHORT_OFFSET_BITS: u8 = 25;
const SHORT_BUFFERS: u32 = 64;

pub(crate) struct Memory {
    /// By the index of their buffer in the input.
    keyed: Vec<Option<Object>>,
    private: Vec<Option<Object>>,
    first_private: u32,
    freed: VecDeque<usize>,
    /// The objects whose address has been needed in 32 bits.
    exposed: Vec<ObjectId>,
    limit: u64,
    used: u64,
    watches_races: bool,
    pub(super) clock: Clock,
    /// Set by an access that races, for the machine to clear.
    pub(super) has_raced: bool,
}

impl Memory {
    pub(super) fn new(limit: u64, watches_races: bool, choices: Choices) -> Self {
        // A varied run has other addresses for the objects that the two sides do not share.
        let shift = choices.variation * 7;
        Self {
            keyed: Vec::new(),
            private: Vec::new(),
            first_private: ObjectId::FIRST_PRIVATE + shift,
            freed: VecDeque::new(),
            exposed: vec![ObjectId::NULL; (shift % 16) as usize],
            limit,
            used: 0,
            watches_races,
            clock: Clock::default(),
            has_raced: false,
        }
    }

    // Objects.

    /// Counts memory that is kept elsewhere, or gives it back.
    pub(super) fn charge(&mut self, bytes: i64) -> Result<(), Cause> {
        self.used = self.used.saturating_add_signed(bytes);
        if self.used > self.limit { Err(Cause::OutOfMemory(self.limit)) } else { Ok(()) }
    }

    pub(super) fn allocate(
        &mut self,
        size: u64,
        site: SiteId,
        is_shared: bool,
    ) -> Result<ObjectId, Cause> {
        let mut object = self.new_object(size, Byte::uninitialized(site))?;
        object.is_shared = is_shared;
        let reused = if self.freed.len() > QUARANTINE { self.freed.pop_front() } else { None };
        let index = reused.unwrap_or_else(|| {
            self.private.push(None);
            self.private.len() - 1
        });
        self.private[index] = Some(object);
        Ok(ObjectId(self.first_private + index as u32))
    }

    /// Makes a global that has the same address on both sides.
    pub(super) fn allocate_as(
        &mut self,
        buffer: u32,
        size: u64,
        site: SiteId,
    ) -> Result<ObjectId, Cause> {
        let object = self.new_object(size, Byte::uninitialized(site))?;
        Ok(self.keep(buffer, object))
    }

    fn new_object(&mut self, size: u64, blank: Byte) -> Result<Object, Cause> {
        if size >= Pointer::REACH.cast_unsigned() {
            return Err(Cause::OutOfMemory(self.limit));
        }
        let object = Object::new(size, blank);
        self.charge(object.bytes.len() as i64 + 8)?;
        Ok(object)
    }

    fn keep(&mut self, buffer: u32, mut object: Object) -> ObjectId {
        object.is_shared = true;
        let index = buffer as usize;
        if self.keyed.len() <= index {
            self.keyed.resize_with(index + 1, || None);
        }
        self.keyed[index] = Some(object);
        ObjectId::of_buffer(buffer)
    }

    pub(super) fn free(&mut self, id: ObjectId) {
        let Some(index) = id.0.checked_sub(self.first_private) else { return };
        if let Some(object) = self.private[index as usize].take() {
            self.used = self.used.saturating_sub(object.bytes.len() as u64 + 8);
            self.freed.push_back(index as usize);
        }
    }

    /// A buffer of the input becomes an object when it is first asked for.
    #[inline]
    pub(super) fn object(&mut self, id: ObjectId, input: &Input) -> Result<&mut Object, Cause> {
        let slot = match id.buffer() {
            Some(buffer) => {
                if self.keyed.get(buffer as usize).is_none_or(Option::is_none) {
                    self.open(buffer, input)?;
                }
                self.keyed.get_mut(buffer as usize)
            }
            None => self.private.get_mut(id.0.wrapping_sub(self.first_private) as usize),
        };
        slot.and_then(Option::as_mut).ok_or(Cause::NoObject)
    }

    #[cold]
    fn open(&mut self, index: u32, input: &Input) -> Result<(), Cause> {
        let buffer = input.buffers().get(index as usize).ok_or(Cause::NoObject)?;
        let mut object = self.new_object(buffer.size.unwrap_or(ENDLESS), Byte::UNREAD)?;
        object.is_output = true;
        self.keep(index, object);
        Ok(())
    }

    /// The object and the offset, if `size` bytes from there on are inside it.
    #[inline]
    fn range(
        &mut self,
        address: u64,
        size: u64,
        input: &Input,
    ) -> Result<(&mut Object, u64), Cause> {
        let pointer = Pointer::from_address(address);
        let object = self.object(pointer.object, input)?;
        let offset = pointer.offset.cast_unsigned();
        if offset > object.size || size > object.size - offset {
            return Err(Cause::OutOfBounds);
        }
        Ok((object, offset))
    }

    // Scalars.

    /// The event of the result is that of the last write.
    #[inline]
    pub(super) fn load(
        &mut self,
        address: u64,
        access: Access,
        input: &mut Input,
        site: SiteId,
    ) -> Result<Cell, Cause> {
        let Access { scalar, is_atomic, .. } = access;
        let (clock, watches_races) = (self.clock, self.watches_races);
        let (object, offset) = self.range(address, scalar.bytes(), input)?;
        let before = object.bytes.len();
        let mut cell = read(object, offset, scalar).unwrap_or_else(|| {
            fill_from_input(object, Pointer::from_address(address), scalar, input);
            read(object, offset, scalar).unwrap_or_default()
        });
        let races =
            watches_races && object.is_shared && history(object, offset).read(clock, is_atomic);
        let growth = object.bytes.len() - before;
        self.has_raced |= races;
        self.charge(growth as i64)?;

        if scalar == Scalar::Pointer(32) {
            cell.bits = self.lengthen(cell.bits);
        } else if cell.bits & !mask(scalar.bits() as u8) != 0 {
            // An `i3` can be read only from where an `i3` was written.
            cell.bits &= mask(scalar.bits() as u8);
            cell = cell.with(Flaw::new(FlawKind::Undefined, site));
        }
        Ok(cell)
    }

    #[inline]
    pub(super) fn store(
        &mut self,
        address: u64,
        access: Access,
        mut cell: Cell,
        input: &Input,
    ) -> Result<(), Cause> {
        let Access { scalar, is_atomic, .. } = access;
        if scalar == Scalar::Pointer(32) {
            cell.bits = self.shorten(cell.bits)?;
        }
        let (clock, watches_races) = (self.clock, self.watches_races);
        let (object, offset) = self.range(address, scalar.bytes(), input)?;
        if object.is_constant {
            return Err(Cause::WritesConstant);
        }
        let before = object.bytes.len();
        // To write what is already there changes nothing for anyone, whatever the order.
        let is_watched = watches_races
            && object.is_shared
            && read(object, offset, scalar)
                .is_none_or(|old| (old.bits, old.flaw) != (cell.bits, cell.flaw));
        let races = is_watched && history(object, offset).write(clock, is_atomic);
        write(object, offset, scalar, cell);
        let growth = object.bytes.len() - before;
        self.has_raced |= races;
        self.charge(growth as i64)
    }

    // Ranges.

    pub(super) fn read_bytes(
        &mut self,
        address: u64,
        size: u64,
        input: &mut Input,
    ) -> Result<Vec<Byte>, Cause> {
        let limit = self.limit;
        let (object, start) = self.range(address, size, input)?;
        if size > limit {
            return Err(Cause::OutOfMemory(limit));
        }
        let before = object.bytes.len();
        let mut bytes = Vec::with_capacity(size as usize);
        for offset in start..start + size {
            if object.byte(offset).state == State::Unread {
                // Most data is in words.
                let is_word = offset % 4 == 0 && offset + 4 <= start + size;
                let pointer = Pointer { offset: offset as i64, ..Pointer::from_address(address) };
                fill_from_input(
                    object,
                    pointer,
                    if is_word { Scalar::I32 } else { Scalar::I8 },
                    input,
                );
            }
            bytes.push(*object.byte(offset));
        }
        let growth = object.bytes.len() - before;
        self.charge(growth as i64)?;
        Ok(bytes)
    }

    pub(super) fn write_bytes(
        &mut self,
        address: u64,
        size: u64,
        input: &Input,
        byte_at: impl Fn(usize) -> Byte,
    ) -> Result<(), Cause> {
        let limit = self.limit;
        let (object, start) = self.range(address, size, input)?;
        if object.is_constant {
            return Err(Cause::WritesConstant);
        }
        if size > limit {
            return Err(Cause::OutOfMemory(limit));
        }
        let before = object.bytes.len();
        for index in 0..size {
            *object.byte(start + index) = Byte { state: State::Written, ..byte_at(index as usize) };
        }
        let growth = object.bytes.len() - before;
        self.charge(growth as i64)
    }

    // Addresses of 32 bits.

    pub(super) fn shorten(&mut self, address: u64) -> Result<u64, Cause> {
        let Pointer { object, offset } = Pointer::from_address(address);
        if object.0 < SHORT_BUFFERS {
            return Ok(
                (u64::from(object.0) << SHORT_OFFSET_BITS).wrapping_add_signed(offset) & mask(32)
            );
        }
        let index = self.exposed.iter().position(|&known| known == object).unwrap_or_else(|| {
            self.exposed.push(object);
            self.exposed.len() - 1
        });
        let number = u64::from(SHORT_BUFFERS) + index as u64;
        if number >> (32 - SHORT_OFFSET_BITS) != 0 {
            return Err(Cause::Unmodelled("so many 32-bit pointers in memory".into()));
        }
        Ok((number << SHORT_OFFSET_BITS).wrapping_add_signed(offset) & mask(32))
    }

    /// Its object is the real one only if that is one of the first buffers.
    pub fn short_pointer(short: u64) -> Pointer {
        let offset = sign_extend(short, SHORT_OFFSET_BITS);
        let number = ((short.wrapping_add_signed(-offset) & mask(32)) >> SHORT_OFFSET_BITS) as u32;
        Pointer { object: ObjectId(number), offset }
    }

    pub(super) fn lengthen(&self, short: u64) -> u64 {
        let Pointer { object: ObjectId(number), offset } = Self::short_pointer(short);
        let Some(index) = number.checked_sub(SHORT_BUFFERS) else {
            return Pointer { object: ObjectId(number), offset }.address();
        };
        match self.exposed.get(index as usize) {
            Some(&object) if object != ObjectId::NULL => Pointer { object, offset }.address(),
            // It is a plain number, and stays that.
            _ => short,
        }
    }

    // After the run.

    /// The offsets of the bytes of a buffer that are in this state. `None` if it is no output.
    pub fn offsets(&self, buffer: u32, state: State) -> Option<Vec<u64>> {
        match self.keyed.get(buffer as usize) {
            Some(Some(object)) if !object.is_output => None,
            Some(Some(object)) => Some(object.offsets(state)),
            _ => Some(Vec::new()),
        }
    }

    /// Whether the run has made or opened the object of this buffer.
    pub fn has(&self, buffer: u32) -> bool {
        matches!(self.keyed.get(buffer as usize), Some(Some(_)))
    }

    /// The start and the type of the scalar that has last written this byte, if one has.
    pub fn written_scalar(&mut self, pointer: Pointer, input: &Input) -> Option<(u64, Scalar)> {
        let (object, offset) = self.range(pointer.address(), 1, input).ok()?;
        let byte = *object.byte(offset);
        if byte.state != State::Written {
            return None;
        }
        // A copy can have cut it off from its other bytes.
        let start = offset.checked_sub(byte.part.into());
        let is_whole = start.is_some_and(|start| {
            let parts = 0..byte.scalar.bytes();
            start + parts.end <= object.size
                && parts.into_iter().all(|part| {
                    let other = object.byte(start + part);
                    other.scalar == byte.scalar && u64::from(other.part) == part
                })
        });
        if is_whole { Some((start?, byte.scalar)) } else { Some((offset, Scalar::I8)) }
    }

    /// A byte of a buffer and whether it is defined, with no effect on the input.
    pub fn last_byte(&mut self, pointer: Pointer, input: &Input) -> (u8, bool) {
        let Ok((object, offset)) = self.range(pointer.address(), 1, input) else {
            return (0, false);
        };
        if let Some(byte) = object.touched(offset).filter(|byte| byte.state != State::Unread) {
            return (byte.value, byte.flaw.is_none());
        }
        let buffer =
            pointer.object.buffer().and_then(|buffer| input.buffers().get(buffer as usize));
        (buffer.and_then(|buffer| buffer.byte(offset)).unwrap_or(0), object.blank.flaw.is_none())
    }

    /// The bytes of a scalar as they are, with no check and no effect on the run.
    pub fn peek(&mut self, pointer: Pointer, scalar: Scalar, input: &mut Input) -> Option<Cell> {
        let (object, offset) = self.range(pointer.address(), scalar.bytes(), input).ok()?;
        if read(object, offset, scalar).is_none() {
            fill_from_input(object, pointer, scalar, input);
        }
        read(object, offset, scalar)
    }
}

/// `None` if a byte has no value yet.
#[inline]
fn read(object: &mut Object, offset: u64, scalar: Scalar) -> Option<Cell> {
    let size = scalar.bytes();
    let (start, adjacent) = object.locate(offset);
    let mut cell = Cell::default();
    for part in 0..size {
        let byte = if part < adjacent {
            &object.bytes[start + part as usize]
        } else {
            &*object.byte(offset + part)
        };
        if byte.state == State::Unread {
            return None;
        }
        cell.bits |= u64::from(byte.value) << (8 * part);
        cell.flaw = cell.flaw.max(byte.flaw);
        cell.event = cell.event.max(byte.event);
    }
    Some(cell)
}

#[inline]
fn write(object: &mut Object, offset: u64, scalar: Scalar, cell: Cell) {
    let (start, adjacent) = object.locate(offset);
    let Cell { bits, flaw, event } = cell;
    for part in 0..scalar.bytes() {
        let byte = if part < adjacent {
            &mut object.bytes[start + part as usize]
        } else {
            object.byte(offset + part)
        };
        let value = (bits >> (8 * part)) as u8;
        *byte = Byte { value, state: State::Written, scalar, part: part as u8, flaw, event };
    }
}

/// Gives the bytes of a scalar that have no value yet that of the input.
#[cold]
fn fill_from_input(object: &mut Object, pointer: Pointer, scalar: Scalar, input: &mut Input) {
    let Some(buffer) = pointer.object.buffer() else { return };
    let offset = pointer.offset.cast_unsigned();
    let bits = input.read(buffer, offset, scalar, |input| {
        let pointee = input.buffer_index(&Key::Behind { buffer, offset });
        match (pointee, scalar) {
            (Some(pointee), Scalar::Pointer(64)) => ObjectId::of_buffer(pointee).address(),
            (Some(pointee), _) if pointee + 1 < SHORT_BUFFERS => {
                u64::from(pointee + 1) << SHORT_OFFSET_BITS
            }
            _ => 0,
        }
    });
    for part in 0..scalar.bytes() {
        let byte = object.byte(offset + part);
        if byte.state == State::Unread {
            let value = (bits >> (8 * part)) as u8;
            let (flaw, event) = (Flaw::NONE, EventId::NONE);
            *byte = Byte { value, state: State::Initial, scalar, part: part as u8, flaw, event };
        }
    }
}

fn history(object: &mut Object, offset: u64) -> &mut History {
    let (index, _) = object.locate(offset);
    if object.histories.len() < object.bytes.len() {
        object.histories.resize(object.bytes.len(), History::default());
    }
    &mut object.histories[index]
}
