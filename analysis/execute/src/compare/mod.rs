//! Decides whether the SPIR-V refines the IR, and finds an input and an instruction where it does not.

mod blame;
mod counterparts;
mod coverage;
mod differences;
mod judge;
mod parting;
mod replay;
mod run;
mod search;
mod shrink;
mod spelling;

use std::fmt;

pub use self::blame::{Blame, Clue, Shown, blame};
pub use self::counterparts::Link;
pub use self::replay::{Address, Datum, Film, Object, Replay, example};
pub use self::run::{Contents, Run, run};
pub use self::search::{Budget, Verification, verify};
pub use self::shrink::shrink;
use crate::code::{Parameter, Place, Program, Scalar, Side};
use crate::input::Input;
use crate::machine::{Limits, Stop};

/// One function on both sides.
pub struct Pair {
    pub ir: Program,
    pub spirv: Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// At least one run has counted, and none has differed.
    Agrees,
    Differs,
    /// The IR has a value where SPIR-V leaves it open.
    Undefined,
    NotRun,
}

/// An input on which the SPIR-V does not refine the IR.
#[derive(Clone, Debug)]
pub struct Finding {
    pub input: Input,
    pub difference: Difference,
    /// How the IR's multiply-adds were rounded.
    pub(crate) fuses: bool,
    pub(crate) limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// `None` if only a branch or an address has depended on something open.
    pub symptom: Option<Symptom>,
    /// Set if a device may as well compute what the IR does.
    pub open: Option<Open>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// The two sides leave other bits there.
    Value {
        location: Location,
        ir: u64,
        spirv: u64,
        is_garbage: bool,
    },
    /// Only the SPIR-V does that. If it is out of steps, the IR has ended long before.
    Stops(Stop),
    /// It passes fewer barriers than the IR, and this access races.
    MissesBarrier(Place),
    Prints {
        call: usize,
        ir: String,
        spirv: String,
    },
}

/// A scalar in a buffer of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub buffer: u32,
    pub offset: u64,
    pub scalar: Scalar,
}

/// Something whose result SPIR-V does not define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Open {
    /// As in "a shift by the full width or more".
    pub what: &'static str,
    pub place: Place,
}

/// Why a run proves nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dropped {
    Stops(Side, Stop),
    /// Where the IR goes depends on rounding, or on something else that it leaves open.
    Unstable,
    /// The two functions have other parameters or results, so they cannot be given the same input.
    OtherSignature,
}

impl Pair {
    /// Whether each register of the IR's arguments and result has one of the SPIR-V's to go with.
    fn has_one_signature(&self) -> bool {
        let registers = |program: &Program| {
            let of_parameter = |parameter: &Parameter| match parameter {
                Parameter::Value { shape, .. } => shape.words().len(),
                _ => 1,
            };
            (
                program.parameters.iter().map(of_parameter).sum::<usize>(),
                program.result.words().len(),
            )
        };
        registers(&self.ir) == registers(&self.spirv)
    }
}

impl Difference {
    pub fn verdict(&self) -> Verdict {
        if self.open.is_some() { Verdict::Undefined } else { Verdict::Differs }
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Differs => "differs",
            Self::Undefined => "undefined",
            Self::NotRun => "not-run",
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Ir { "the IR" } else { "the SPIR-V" })
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stops(side, stop) => write!(f, "{side} {}", stop.cause),
            Self::Unstable => f.write_str("where the IR branches depends on rounding, or on another choice that it leaves open"),
            Self::OtherSignature => f.write_str("the backend has changed the function's signature"),
        }
    }
}
