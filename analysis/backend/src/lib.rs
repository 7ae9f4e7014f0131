//! Runs the user's compiler and SPIRV-Tools, and traces what they do back to the text.
//!
//! This is the only crate that starts processes. The tools never see the user's file: they read a
//! copy, or a rewritten part of it. What they print when they fail is read once, in `message`, and
//! is data from there on.
//!
//! The modules, from the bottom up:
//!
//! - `process`, `tools`, `cache` and `runner` find a tool and run it within limits.
//! - `message` and `mir` read what a tool prints.
//! - `compiler` and `compile` put a text through the compiler and spirv-val. `library` says when
//!   the target's environment does not apply.
//! - `rewrite` makes other modules out of the user's, such as one without a certain instruction.
//! - The rest are the features: `locate`, `remedy`, `validate`, `map`, `deduced`, `passes`,
//!   `preview`, `reduce`, `downstream`, `frontend` and `testing`.

mod backend;
mod cache;
mod compile;
mod compiler;
mod deduced;
mod downstream;
mod error;
mod fault;
#[doc(hidden)]
pub mod frontend;
mod library;
mod locate;
mod map;
mod message;
mod mir;
mod parallel;
mod passes;
mod patterns;
mod preview;
mod probe;
mod process;
mod reduce;
mod remedy;
mod rewrite;
mod runner;
mod surroundings;
#[doc(hidden)]
pub mod testing;
mod tools;
mod trial;
mod validate;
mod verdict;

pub use backend::Backend;
pub use cache::Cache;
pub use deduced::{Deduced, Pointer};
#[doc(hidden)]
pub use downstream::LinkFailure;
pub use error::Error;
pub use fault::Fault;
pub use map::{Link, Origin, Site, SourceMap};
#[doc(hidden)]
pub use mir::spirv_opcode;
#[doc(hidden)]
pub use parallel::map as map_in_parallel;
pub use passes::{Dump, Dumps, Stop};
pub use process::Limits;
#[doc(hidden)]
pub use process::check_temporary_folder;
pub use reduce::{Candidate, reduce};
#[doc(hidden)]
pub use remedy::{Change, Findings, Remedy};
pub use rewrite::Derived;
pub use runner::Runner;
pub use surroundings::{INSTRUCTIONS_PER_SLICE, instruction_count};
pub use tools::{Program, Search, Tool, ToolError, Version};
pub use validate::{Input, Validation, Validator};
pub use verdict::Verdict;
