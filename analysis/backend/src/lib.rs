//! Runs the user's llc and spirv-val, and traces what they do back to the IR.
//!
//! This is the only crate that starts processes. The tools never see the user's file: they read a copy, or a rewritten
//! part of it, from standard input.

mod compile;
mod deduced;
mod failure;
mod locate;
mod map;
mod mir;
mod process;
mod rewrite;
mod tools;

pub use compile::{Backend, Error};
pub use deduced::{Deduced, Pointer};
pub use locate::{Fault, Verdict};
pub use map::{Link, Origin, Site, SourceMap};
pub use process::Limits;
pub use tools::{Program, Search, Tool, ToolError, Version};
