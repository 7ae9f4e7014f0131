//! The JSON that the commands print and the server sends. Programs rely on it: add fields, and
//! change none.
//!
//! Lines and columns count from 1, and columns count characters.

mod comparison;
mod diagnostic;
mod diff;
mod graph;
mod origin;
mod passes;
mod run;
mod value;
mod verdict;

pub use self::comparison::Comparison;
pub use self::diagnostic::{Diagnostic, Edit, Fix, Range, Related};
pub use self::diff::Diff;
pub use self::graph::Graph;
#[doc(hidden)]
pub use self::origin::{Elsewhere, Traced};
pub use self::passes::Passes;
#[doc(hidden)]
pub use self::run::Run;
pub use self::value::Value;
#[doc(hidden)]
pub use self::verdict::FunctionVerdict;
