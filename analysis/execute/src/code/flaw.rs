//! Why a value is not defined: poison and `undef` in IR, and what SPIR-V leaves open.

use super::program::SiteId;

/// A reason with the place where it arose, or [`Flaw::NONE`]. It spreads to all that is computed
/// from the value, which still has some bits, so that a run can go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Flaw(u32);

/// Of two flaws, the later kind in this list prevails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    Uninitialized = 1,
    /// `undef`, `poison` or `OpUndef`.
    Undefined,
    WildAddress,
    IndexOutOfRange,
    /// A flag such as `nsw`, or an attribute such as `range`, does not hold.
    BrokenPromise,
    /// A NaN or an infinity, which a shader need not compute.
    NotFinite,
    ShiftTooFar,
    Division,
    NegativeRemainder,
    ConversionOutOfRange,
    OutsideDomain,
    RoundingTie,
    InactiveLane,
    BooleanInMemory,
}

const SITE_BITS: u32 = 27;

impl Flaw {
    pub const NONE: Self = Self(0);

    pub fn new(kind: FlawKind, site: SiteId) -> Self {
        Self((kind as u32) << SITE_BITS | site.0)
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    pub fn kind(self) -> Option<FlawKind> {
        FlawKind::ALL.into_iter().find(|&kind| kind as u32 == self.0 >> SITE_BITS)
    }

    pub fn site(self) -> SiteId {
        SiteId(self.0 & ((1 << SITE_BITS) - 1))
    }
}

impl FlawKind {
    const ALL: [Self; 14] = [
        Self::Uninitialized,
        Self::Undefined,
        Self::WildAddress,
        Self::IndexOutOfRange,
        Self::BrokenPromise,
        Self::NotFinite,
        Self::ShiftTooFar,
        Self::Division,
        Self::NegativeRemainder,
        Self::ConversionOutOfRange,
        Self::OutsideDomain,
        Self::RoundingTie,
        Self::InactiveLane,
        Self::BooleanInMemory,
    ];

    /// What has happened, as in "a shift by the full width or more".
    pub fn description(self) -> &'static str {
        match self {
            Self::Uninitialized => "a read of memory that was never written",
            Self::Undefined => "an undefined value",
            Self::WildAddress => "an address outside its object",
            Self::IndexOutOfRange => "an index out of range",
            Self::BrokenPromise => "a value that a flag or an attribute rules out",
            Self::NotFinite => "a NaN or an infinity",
            Self::ShiftTooFar => "a shift by the full width or more",
            Self::Division => "a division by zero, or one that overflows",
            Self::NegativeRemainder => "a remainder of a negative number",
            Self::ConversionOutOfRange => "a conversion of a number that does not fit",
            Self::OutsideDomain => "an argument outside the function's domain",
            Self::RoundingTie => "the rounding of a number halfway between two integers",
            Self::InactiveLane => "a read from an invocation that is not active",
            Self::BooleanInMemory => "a vector of booleans in memory",
        }
    }
}
