//! The `; RUN:` lines of lit tests, as data. This crate does no I/O, and runs nothing.
//!
//! It is internal to spirv-lens: any release may change its interface.

#![doc(hidden)]

mod invocation;
mod run_line;
mod word;

pub use invocation::Invocation;
pub use run_line::{Pick, RunLines};
pub use word::Word;
