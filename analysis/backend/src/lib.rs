//! Runs the user's llc, spirv-as and spirv-val, and traces what they do back to the text.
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
mod validate;

pub use compile::{Backend, Error};
pub use deduced::{Deduced, Pointer};
pub use locate::{Fault, Verdict};
pub use map::{Link, Origin, Site, SourceMap};
pub use process::Limits;
pub use tools::{Program, Search, Tool, ToolError, Version};
pub use validate::{Input, Validation, Validator};

/// The tools refuse a byte-order mark. Three spaces in its place keep every offset.
fn without_mark(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text.replace_range(..3, "   ");
    }
    text
}
