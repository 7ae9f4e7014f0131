//! All that is known of one byte in memory.

use crate::code::{Flaw, Format, Scalar};
use crate::machine::trace::EventId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Byte {
    pub value: u8,
    pub mark: Mark,
    pub flaw: Flaw,
    /// In a traced run, the instruction that has written it.
    pub event: EventId,
}

/// How a byte was last accessed: the first byte of a scalar has its type, and each other its index.
/// A difference is shown in that type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark(u8);

/// An integer is marked by its width. These come after the widest.
const OTHER_SCALARS: [Scalar; 6] = [
    Scalar::Float(Format::Half),
    Scalar::Float(Format::BFloat),
    Scalar::F32,
    Scalar::F64,
    Scalar::Pointer(32),
    Scalar::Pointer(64),
];
const FIRST_OTHER: u8 = 65;
/// Plus the index of a byte that is not the first.
const LATER: u8 = 128;

impl Mark {
    pub const BYTE: Self = Self(8);

    /// That of the first byte of a scalar, which has up to 64 bits.
    pub fn of(scalar: Scalar) -> Self {
        match OTHER_SCALARS.iter().position(|&other| other == scalar) {
            Some(index) => Self(FIRST_OTHER + index as u8),
            None => Self(scalar.bits() as u8),
        }
    }

    /// Those of all bytes of the scalar that starts with this one.
    #[inline(always)]
    pub fn and_later(self) -> [Self; 8] {
        std::array::from_fn(|index| if index == 0 { self } else { Self(LATER + index as u8) })
    }

    /// Which byte of its scalar it is.
    pub fn index(self) -> u64 {
        self.0.saturating_sub(LATER).into()
    }

    /// `None` unless it is the first byte.
    pub fn scalar(self) -> Option<Scalar> {
        match self.0.checked_sub(FIRST_OTHER) {
            Some(index) => OTHER_SCALARS.get(usize::from(index)).copied(),
            None => Some(Scalar::Int(self.0.into())),
        }
    }
}
