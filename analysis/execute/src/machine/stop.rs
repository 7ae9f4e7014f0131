//! Why a run has ended early.

use std::fmt;

use crate::code::{FlawKind, Place};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub cause: Cause,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    OutOfBounds,
    /// A null pointer, a number that is no address, or memory that has been freed.
    NoObject,
    Misaligned,
    WritesConstant,
    OverlappingCopy,
    Unreachable,
    FalseAssumption,
    /// A branch, an address or a divisor has this flaw.
    Poison(FlawKind),
    Race,
    /// Some invocations of a group wait at a barrier that others do not reach.
    DivergentBarrier,

    /// Each with its limit.
    OutOfSteps(u64),
    OutOfMemory(u64),
    /// It goes further into a buffer that has no size than such a buffer reaches.
    TooFar(u64),
    TooDeep(usize),
    GroupTooLarge(u64),
    Unmodelled(Box<str>),
    Cancelled,
}

impl Cause {
    /// Whether the program is to blame, and not a limit of ours.
    pub fn is_undefined_behaviour(&self) -> bool {
        !matches!(
            self,
            Self::OutOfSteps(_)
                | Self::OutOfMemory(_)
                | Self::TooFar(_)
                | Self::TooDeep(_)
                | Self::GroupTooLarge(_)
                | Self::Unmodelled(_)
                | Self::Cancelled
        )
    }
}

/// Goes on from a subject, such as "the IR".
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfBounds => f.write_str("accesses memory outside its object"),
            Self::NoObject => f.write_str("uses a pointer that points to no object"),
            Self::Misaligned => f.write_str("accesses memory at an address that is not aligned"),
            Self::WritesConstant => f.write_str("writes to a constant"),
            Self::OverlappingCopy => f.write_str("copies between ranges that overlap"),
            Self::Unreachable => f.write_str("reaches code that is marked as unreachable"),
            Self::FalseAssumption => f.write_str("assumes something that is false"),
            Self::Poison(FlawKind::Division) => {
                f.write_str("divides by zero, or overflows a division")
            }
            Self::Poison(kind) => write!(f, "depends on {}", kind.description()),
            Self::Race => f.write_str("has a data race"),
            Self::DivergentBarrier => f.write_str("has a barrier that not all invocations reach"),
            Self::OutOfSteps(limit) => write!(f, "does not end within {limit} steps"),
            Self::OutOfMemory(limit) => write!(f, "needs over {} MiB of memory", limit >> 20),
            Self::TooFar(limit) => write!(f, "goes over {} MiB into a buffer", limit >> 20),
            Self::TooDeep(limit) => write!(f, "nests over {limit} calls"),
            Self::GroupTooLarge(limit) => write!(f, "has over {limit} invocations in a group"),
            Self::Unmodelled(what) => write!(f, "has {what}, which is not modelled"),
            Self::Cancelled => f.write_str("was cancelled"),
        }
    }
}
