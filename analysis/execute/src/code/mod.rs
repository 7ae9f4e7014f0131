//! The code that both languages are lowered to: operations on scalars in numbered registers.
//!
//! A vector or an aggregate is a list of such registers, so only scalars exist at run time.

mod builder;
mod flaw;
mod flow;
mod formulas;
mod key;
mod op;
mod outline;
mod program;
mod queue;
mod scalar;
mod variables;

pub(crate) use self::builder::{
    Builder, Label, Lane, Lowered, MOST_LANES, Unmodelled, Value, has_types,
};
pub(crate) use self::flaw::Flaw;
pub use self::flaw::FlawKind;
pub(crate) use self::flow::{Flow, Step};
pub use self::key::{Key, StageSlot};
pub(crate) use self::op::*;
pub use self::outline::{Member, Outline};
pub(crate) use self::program::{Fork, Function, Global, Home, Role, Site, SiteId, Tables};
pub use self::program::{Parameter, Place, Port, Program, Side};
pub(crate) use self::queue::Queue;
pub use self::scalar::{Field, Format, Scalar, Shape};
