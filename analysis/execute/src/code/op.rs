//! The operations of the machine. All others are made of these when a module is lowered.

use super::builder::{Label, Lane};
use super::flaw::FlawKind;
use super::program::SiteId;
use super::scalar::{Format, Scalar};

/// An index into the registers of a call. An integer in it is zero-extended.
pub(crate) type Register = u32;

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Move {
        to: Register,
        from: Register,
    },
    /// On integers of up to 64 bits.
    Int {
        op: IntOp,
        width: u8,
        promises: Promises,
        to: Register,
        a: Register,
        b: Register,
    },
    /// The same on wider ones, which lie in consecutive registers.
    Wide {
        op: IntOp,
        width: u16,
        promises: Promises,
        to: Register,
        a: Register,
        b: Register,
    },
    /// Takes the low `width` bits, extends their sign, and keeps `new_width` bits.
    Resize {
        width: u8,
        new_width: u8,
        to: Register,
        from: Register,
    },
    Float {
        op: FloatOp,
        format: Format,
        freedom: Freedom,
        to: Register,
        operands: [Register; 3],
    },
    /// Computes in double precision, and rounds to the format.
    Math {
        function: Math,
        format: Format,
        freedom: Freedom,
        to: Register,
        operands: [Register; 2],
    },
    /// True if the operands are in one of these relations.
    FloatCompare {
        relations: Relations,
        format: Format,
        freedom: Freedom,
        to: Register,
        operands: [Register; 2],
    },
    /// True if the operand is in one of these classes.
    FloatClass {
        classes: Classes,
        format: Format,
        to: Register,
        from: Register,
    },
    Convert {
        conversion: Conversion,
        to: Register,
        from: Register,
    },
    Select {
        to: Register,
        condition: Register,
        a: Register,
        b: Register,
    },
    /// Copies a value, and gives it a flaw if the condition holds.
    Taint {
        kind: FlawKind,
        to: Register,
        from: Register,
        condition: Register,
    },
    /// Gives a flawed value some bits, and no flaw.
    Freeze {
        width: u8,
        to: Register,
        from: Register,
    },
    /// Behaviour is undefined unless the condition holds.
    Assume {
        condition: Register,
    },

    /// Adds `index`, which is signed, times `stride`.
    Offset {
        index_width: u8,
        is_in_bounds: bool,
        to: Register,
        pointer: Register,
        index: Register,
        stride: i64,
    },
    /// The address of one of the program's globals.
    Address {
        to: Register,
        global: u32,
    },
    /// The address of an element of one of the program's resources.
    Resource {
        to: Register,
        resource: u32,
        element: Register,
    },
    /// How many bytes its buffer has from the pointer on.
    SizeOf {
        to: Register,
        pointer: Register,
    },
    /// Whether a generic pointer points into that space.
    IsInSpace {
        space: Space,
        to: Register,
        pointer: Register,
    },
    /// Memory that lasts until the function returns.
    Allocate {
        to: Register,
        size: Register,
    },
    Load {
        access: Access,
        to: Register,
        pointer: Register,
        offset: u32,
    },
    Store {
        access: Access,
        from: Register,
        pointer: Register,
        offset: u32,
    },
    Copy {
        target: Register,
        source: Register,
        size: Register,
        may_overlap: bool,
    },
    Fill {
        target: Register,
        byte: Register,
        size: Register,
    },

    /// Counts that the run has come by here.
    Probe(u32),
    /// Adds the values of an instruction to the trace.
    Mark(SiteId),
    Jump(Label),
    Branch {
        condition: Register,
        then: Label,
        otherwise: Label,
    },
    /// Waits for the rest of the subgroup to finish this round of a loop, and jumps.
    Reconverge(Label),
    Call(Box<Call>),
    Return(Box<[Register]>),
    /// Ends the invocation.
    Exit,
    Unreachable,
    /// Names what has no model here.
    Unmodelled(Box<str>),

    /// `dimension` matters only for those that have three.
    Builtin {
        builtin: Builtin,
        to: Register,
        dimension: Register,
    },
    Collective(Box<Collective>),
    Print(Box<Print>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    UMin,
    UMax,
    SMin,
    SMax,
    Equal,
    NotEqual,
    ULess,
    ULessOrEqual,
    SLess,
    SLessOrEqual,
    // These ignore their second operand.
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    Reverse,
}

impl IntOp {
    pub fn is_comparison(self) -> bool {
        use IntOp::*;
        matches!(self, Equal | NotEqual | ULess | ULessOrEqual | SLess | SLessOrEqual)
    }
}

bitflags::bitflags! {
    /// What an integer operation promises. Where that is false, its result is flawed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Promises: u8 {
        const NO_UNSIGNED_WRAP = 1;
        const NO_SIGNED_WRAP = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const SAME_SIGN = 1 << 4;
    }

    /// How far a float operation may stray from IEEE 754.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Freedom: u8 {
        /// The last few bits of the result may be any.
        const INEXACT = 1;
        const ZERO_SIGN = 1 << 1;
        /// A NaN as an operand or as the result is a flaw.
        const NO_NANS = 1 << 2;
        const NO_INFINITIES = 1 << 3;
    }

    /// How one float can relate to another.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Relations: u8 {
        const EQUAL = 1;
        const GREATER = 1 << 1;
        const LESS = 1 << 2;
        const UNORDERED = 1 << 3;
    }

    /// The bits are those of `llvm.is.fpclass`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Classes: u16 {
        const SIGNALLING_NAN = 1;
        const QUIET_NAN = 1 << 1;
        const NEGATIVE_INFINITY = 1 << 2;
        const NEGATIVE_NORMAL = 1 << 3;
        const NEGATIVE_SUBNORMAL = 1 << 4;
        const NEGATIVE_ZERO = 1 << 5;
        const POSITIVE_ZERO = 1 << 6;
        const POSITIVE_SUBNORMAL = 1 << 7;
        const POSITIVE_NORMAL = 1 << 8;
        const POSITIVE_INFINITY = 1 << 9;

        const NAN = Self::SIGNALLING_NAN.bits() | Self::QUIET_NAN.bits();
        const INFINITY = Self::NEGATIVE_INFINITY.bits() | Self::POSITIVE_INFINITY.bits();
        const NORMAL = Self::NEGATIVE_NORMAL.bits() | Self::POSITIVE_NORMAL.bits();
        const NOT_FINITE = Self::NAN.bits() | Self::INFINITY.bits();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// Rounds once.
    Fma,
    /// Rounds once or twice, as the run has chosen.
    MulAdd,
    /// The other operand, if one is a NaN.
    MinNumber,
    MaxNumber,
    /// A NaN, if one operand is.
    Minimum,
    Maximum,
    /// The first operand, as far as the freedom keeps it.
    Same,
}

/// A function of one or two floats.
pub(crate) type Math = fn(f64, f64) -> f64;

/// From any scalar to any other, by its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conversion {
    pub from: Scalar,
    pub to: Scalar,
    /// Whether the integer has a sign. Between two integers, whether the first has.
    pub is_signed: bool,
    pub rounding: Rounding,
    /// Whether a float that is too large for the integer becomes the nearest one, and no flaw.
    pub saturates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

/// What a generic pointer can point into, by OpenCL's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Private,
    Local,
    Global,
}

/// A load or a store of up to 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Access {
    pub scalar: Scalar,
    /// What the address has to be a multiple of.
    pub alignment: u8,
    pub is_atomic: bool,
}

impl Access {
    /// One that is not atomic, at any address.
    pub fn plain(scalar: Scalar) -> Self {
        Self { scalar, alignment: 1, is_atomic: false }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub function: u32,
    pub arguments: Vec<Register>,
    pub results: Vec<Register>,
}

/// A number that tells an invocation where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    GroupSize,
    GroupCount,
    GlobalOffset,
    GlobalIndex,
    LocalIndex,
    Dimensions,
    SubgroupId,
    SubgroupCount,
    /// The invocations that this subgroup has. The last of a group can have fewer.
    SubgroupSize,
    SubgroupMaxSize,
    /// The index in the subgroup.
    LaneIndex,
}

/// An operation that the invocations of a group or a subgroup do together.
#[derive(Clone, Debug)]
pub(crate) struct Collective {
    pub scope: Scope,
    pub kind: CollectiveKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Group,
    Subgroup,
}

#[derive(Clone, Debug)]
pub(crate) enum CollectiveKind {
    Barrier,
    /// The value that the invocation with the index in `source` has.
    Read {
        to: Register,
        value: Register,
        source: Register,
    },
    Combine {
        with: Combiner,
        range: Participants,
        to: Register,
        value: Register,
        identity: Register,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Combiner {
    Int(IntOp, u8),
    Float(FloatOp, Format),
}

/// Whose values an invocation gets combined.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Participants {
    All,
    /// Its own and those before it.
    Inclusive,
    /// Those before it.
    Exclusive,
    /// Those in its cluster, whose size is in this register.
    Cluster(Register),
}

/// A `printf`.
#[derive(Clone, Debug)]
pub(crate) struct Print {
    pub format: Register,
    pub arguments: Vec<Vec<Lane>>,
}
