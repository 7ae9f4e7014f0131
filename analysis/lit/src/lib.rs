//! What a lit test says to lit and to FileCheck, as data. This crate does no I/O, and runs nothing.
//!
//! A [`Script`] has each command that a test may run on any machine, and is quick enough for each
//! key. A [`Test`] is what lit makes of it on one machine. [`Checks`] are FileCheck's directives.
//!
//! It is internal to spirv-lens: any release may change its interface.

#![doc(hidden)]

mod branches;
mod captures;
mod checks;
mod command;
mod condition;
mod dead;
mod directive;
mod features;
mod paths;
mod pipeline;
mod prefixes;
mod script;
mod shell;
mod substitution;
mod test;
mod word;

pub use captures::Capture;
pub use checks::{Check, Checks};
pub use command::{Command, Flag};
pub use features::Features;
pub use paths::Paths;
pub use pipeline::{Expected, Pipeline, Redirection, Stage};
pub use prefixes::prefixes_of;
pub use script::Script;
pub use shell::{Condition, Streams};
pub use test::{Clause, Malformed, RunLine, Test};
pub use word::Word;
