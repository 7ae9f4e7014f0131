//! All objects of a run: buffers, globals, and what an `alloca` gives.

mod byte;
mod page;
mod pages;
mod race;
mod ranges;
mod results;
mod scalars;
mod short;

use std::collections::VecDeque;

pub(super) use self::byte::{Byte, Mark};
use self::page::{PAGE, Page};
use self::pages::Pages;
use self::race::Clock;
use super::choices::Choices;
use super::pointer::{ObjectId, Pointer};
use super::stop::Cause;
use crate::code::{Flaw, FlawKind, Key, SiteId};
use crate::input::{Buffer, Input};

/// The size of a buffer that has been given none. An input that reaches further could not be
/// written down.
pub(super) const ENDLESS: u64 = 1 << 24;
/// How many freed objects keep their numbers, so that a dangling pointer is noticed.
const QUARANTINE: usize = 256;
/// What an object counts for against the limit, apart from its pages.
const OBJECT_BYTES: u64 = 8;

pub(crate) struct Memory {
    /// By the index of their buffer in the input.
    keyed: Vec<Option<Object>>,
    private: Vec<Option<Object>>,
    first_private: u32,
    freed: VecDeque<usize>,
    pages: Pages,
    /// The objects whose address has been needed in 32 bits.
    exposed: Vec<ObjectId>,
    limit: u64,
    used: u64,
    watches_races: bool,
    pub(super) clock: Clock,
    /// Set by an access that races, for the machine to clear.
    pub(super) has_raced: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Object {
    pub size: u64,
    /// Whether its last contents are a result of the run.
    pub is_output: bool,
    /// Whether several invocations can reach it.
    pub is_shared: bool,
    is_constant: bool,
    /// The flaw of a byte that was never written. Without one, it has its value from the input.
    blank: Flaw,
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
            pages: Pages::new(),
            exposed: vec![ObjectId::NULL; (shift % 16) as usize],
            limit,
            used: 0,
            watches_races,
            clock: Clock::default(),
            has_raced: false,
        }
    }

    /// Counts memory that is kept elsewhere.
    pub(super) fn charge(&mut self, bytes: u64) -> Result<(), Cause> {
        self.used += bytes;
        self.check_limit()
    }

    pub(super) fn refund(&mut self, bytes: u64) {
        self.used -= bytes;
    }

    fn check_limit(&self) -> Result<(), Cause> {
        if self.used + self.pages.count() * PAGE > self.limit {
            return Err(Cause::OutOfMemory(self.limit));
        }
        Ok(())
    }

    pub(super) fn allocate(
        &mut self,
        size: u64,
        site: SiteId,
        is_shared: bool,
    ) -> Result<ObjectId, Cause> {
        let object = self.new_object(size, Flaw::new(FlawKind::Uninitialized, site))?;
        let mut index = self.private.len();
        if self.freed.len() > QUARANTINE
            && let Some(oldest) = self.freed.pop_front()
        {
            index = oldest;
        } else {
            self.private.push(None);
        }
        self.private[index] = Some(Object { is_shared, ..object });
        Ok(ObjectId(self.first_private + index as u32))
    }

    /// Makes a global that has the same address on both sides.
    pub(super) fn allocate_as(
        &mut self,
        buffer: u32,
        size: u64,
        site: SiteId,
        is_output: bool,
    ) -> Result<ObjectId, Cause> {
        let object = self.new_object(size, Flaw::new(FlawKind::Uninitialized, site))?;
        self.keep(buffer, Object { is_output, ..object });
        Ok(ObjectId::of_buffer(buffer))
    }

    fn new_object(&mut self, size: u64, blank: Flaw) -> Result<Object, Cause> {
        if size >= Pointer::REACH.cast_unsigned() {
            return Err(Cause::OutOfMemory(self.limit));
        }
        self.charge(OBJECT_BYTES)?;
        Ok(Object { size, is_output: false, is_shared: true, is_constant: false, blank })
    }

    fn keep(&mut self, buffer: u32, object: Object) {
        let index = buffer as usize;
        if self.keyed.len() <= index {
            self.keyed.resize(index + 1, None);
        }
        self.keyed[index] = Some(object);
    }

    pub(super) fn free(&mut self, id: ObjectId) {
        let Some(index) = id.0.checked_sub(self.first_private) else { return };
        if self.private[index as usize].take().is_some() {
            self.pages.remove_all_of(id);
            self.refund(OBJECT_BYTES);
            self.freed.push_back(index as usize);
        }
    }

    /// Changes who may access an object, as when its initializer has run.
    pub(super) fn protect(&mut self, id: ObjectId, is_shared: bool, is_constant: bool) {
        let Some(object) = self.existing(id) else { return };
        (object.is_shared, object.is_constant) = (is_shared, is_constant);
        let (object, watches_races) = (*object, self.watches_races);
        self.pages.change_all_of(id, |page| page.belong_to(object, watches_races));
    }

    /// `None` also for a buffer of the input that has not been asked for yet.
    #[inline]
    pub(super) fn existing(&mut self, id: ObjectId) -> Option<&mut Object> {
        let slot = match id.0.checked_sub(self.first_private) {
            Some(index) => self.private.get_mut(index as usize),
            None => self.keyed.get_mut(id.0.wrapping_sub(1) as usize),
        };
        slot?.as_mut()
    }

    /// A buffer of the input becomes an object when it is first asked for.
    pub(super) fn object(&mut self, id: ObjectId, input: &Input) -> Result<Object, Cause> {
        if let Some(&mut object) = self.existing(id) {
            return Ok(object);
        }
        let index = id.buffer().ok_or(Cause::NoObject)?;
        let buffer = input.buffers().get(index as usize).ok_or(Cause::NoObject)?;
        let mut object = self.new_object(buffer.size.unwrap_or(ENDLESS), Flaw::NONE)?;
        object.is_output = true;
        self.keep(index, object);
        Ok(object)
    }

    /// The object that has `size` bytes from this address on.
    fn object_around(&mut self, address: u64, size: u64, input: &Input) -> Result<Object, Cause> {
        let pointer = Pointer::from_address(address);
        let object = self.object(pointer.object, input)?;
        let offset = pointer.offset.cast_unsigned();
        if offset > object.size || size > object.size - offset {
            return Err(overrun(pointer, input));
        }
        Ok(object)
    }

    /// The page of an address in `object`. It is made when it is first asked for.
    #[inline]
    fn page(&mut self, object: Object, address: u64) -> &mut Page {
        self.pages.get_or_add(address, |page| page.belong_to(object, self.watches_races))
    }
}

/// A buffer that has no size ends only because of our limit, which is not the program's fault.
#[cold]
fn overrun(pointer: Pointer, input: &Input) -> Cause {
    let buffer = pointer.object.buffer().and_then(|index| input.buffers().get(index as usize));
    let is_endless =
        |buffer: &Buffer| buffer.size.is_none() && !matches!(buffer.key, Key::Global(_));
    if pointer.offset >= 0 && buffer.is_some_and(is_endless) {
        Cause::TooFar(ENDLESS)
    } else {
        Cause::OutOfBounds
    }
}
