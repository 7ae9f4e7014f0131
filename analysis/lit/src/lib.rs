//! The `; RUN:` lines of lit tests, as data. This crate does no I/O, and runs nothing.
//!
//! It is internal to spirv-lens: any release may change its interface.

#![doc(hidden)]

mod command;
mod condition;
mod directive;
mod script;
mod shell;
mod substitution;
mod word;

pub use command::{Command, Flag};
pub use script::Script;
pub use word::Word;
