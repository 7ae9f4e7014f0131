//! The built-in rules: what will fail and why, found without starting a process.
//!
//! Each rule is one file, and has one page in `pages/` whose examples are tests. A rule gives
//! [`Finding`]s, which say what the tools are expected to do. This crate runs no tool, and leaves
//! it to the engine to hear what they did.

pub mod asm;
mod block_layout;
mod builtin_variables;
mod finding;
mod graph;
pub mod ir;
mod pages;
#[doc(hidden)]
pub mod platform;
mod semantics;
mod stages;
mod wording;

pub use finding::{Claim, Finding};
pub use pages::{PAGES, Page};
