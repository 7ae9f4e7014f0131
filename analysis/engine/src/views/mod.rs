//! What the backend makes of a file: the SPIR-V beside the IR, the types, and each pass.

pub(crate) mod diff;
pub(crate) mod flow;
pub(crate) mod function_name;
pub(crate) mod passes;
mod place;
pub(crate) mod prefetch;
pub mod replay;
pub mod run;
pub(crate) mod types;

pub use self::diff::{Diff, DiffRequest, Extent, Pair, Row, RowRole, Section, SectionKind};
pub use self::passes::{Form, LineChange, Passes, Step, StepLine};
pub use self::place::Place;
pub use self::types::ValueType;
