//! What a register holds.

use super::trace::EventId;
use crate::code::Flaw;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell {
    pub bits: u64,
    pub flaw: Flaw,
    /// In a traced run, the instruction that has made the value.
    pub event: EventId,
}

impl Cell {
    /// The bits of a value that is not defined. They are no plausible result, as a number or a float.
    pub const GARBAGE: u64 = 0xA5A5_A5A5_A5A5_A5A5;

    #[inline]
    pub fn new(bits: u64) -> Self {
        Self::flawed(bits, Flaw::NONE)
    }

    #[inline]
    pub fn flawed(bits: u64, flaw: Flaw) -> Self {
        Self { bits, flaw, event: EventId::NONE }
    }

    /// The same value, depending on another that has this flaw.
    #[inline]
    pub fn with(self, flaw: Flaw) -> Self {
        Self { flaw: self.flaw.max(flaw), ..self }
    }
}
