//! Runs the user's compiler and SPIRV-Tools, and traces what they do back to the text.
//!
//! This is the only crate that starts processes. The tools never see the user's file: they read a
//! copy, or a rewritten part of it.

mod cache;
mod compile;
mod compiler;
mod deduced;
mod downstream;
mod locate;
mod map;
mod message;
mod mir;
mod parallel;
mod passes;
mod patterns;
mod process;
mod reduce;
mod rewrite;
mod runner;
mod slice;
mod tools;
mod validate;

pub use cache::Cache;
pub use compile::Backend;
pub use deduced::{Deduced, Pointer};
#[doc(hidden)]
pub use downstream::LinkFailure;
pub use locate::{Fault, Verdict};
pub use map::{Link, Origin, Site, SourceMap};
pub use passes::{Dump, Dumps, Stop};
pub use process::Limits;
pub use reduce::{Candidate, reduce};
pub use rewrite::Derived;
pub use runner::{Error, Runner};
pub use slice::{INSTRUCTIONS_PER_SLICE, instruction_count};
pub use tools::{Program, Search, Tool, ToolError, Version};
pub use validate::{Input, Validation, Validator};

/// The tools refuse a byte-order mark. Three spaces in its place keep every offset.
fn without_mark(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text.replace_range(..3, "   ");
    }
    text
}
