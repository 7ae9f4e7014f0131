//! A run that can be stepped through: the value of each line and each instruction, on one input.

mod buffers;
mod hints;
mod input;
mod motion;
mod names;
mod operands;
mod record;
mod spelling;
mod spots;
mod values;

use spirv_lens_execute::{self as execute, Film, Launch, Moment, Verdict};

pub use self::buffers::Watched;
pub use self::hints::Hints;
pub(crate) use self::hints::hints;
pub use self::input::{InputChoice, InputSource, Parameter, ReplayRequest};
pub use self::motion::Motion;
use self::operands::Operands;
pub(crate) use self::record::{nearest_miscompile, record};
use self::spelling::Spelling;
pub use self::spots::Spot;
use self::spots::Spots;
pub use self::values::{Frame, Tense, Value};
pub use spirv_lens_execute::Side;

pub struct Replay {
    /// Without its sigil.
    pub function: String,
    pub source: InputSource,
    /// All that the user can give, with what it holds.
    pub parameters: Vec<Parameter>,
    /// How the run has ended, in a few words that can follow the function's name.
    pub outcome: String,
    run: execute::Replay,
    spots: Spots,
    spelling: Spelling,
    operands: Operands,
}

/// A point of the run in one invocation. On each side, it is the end of the instruction that has run
/// last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub invocation: u32,
    ir: Option<Moment>,
    spirv: Option<Moment>,
}

impl Position {
    fn on(self, side: Side) -> Option<Moment> {
        if side == Side::Ir { self.ir } else { self.spirv }
    }
}

impl Replay {
    pub fn launch(&self) -> Launch {
        self.run.input.launch
    }

    pub fn has(&self, side: Side) -> bool {
        self.run.film(side).is_some()
    }

    /// The side that the lines of the file are.
    pub fn side_of_file(&self) -> Side {
        if self.has(Side::Ir) { Side::Ir } else { Side::Spirv }
    }

    /// `None` if nothing was compared.
    pub fn verdict(&self) -> Option<Verdict> {
        self.run.verdict.clone()?.ok()
    }

    /// The film that has the IR's names if there is one.
    fn main_film(&self) -> &Film {
        self.run.film(self.side_of_file()).expect("one side has run")
    }
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Replay({})", self.function)
    }
}
