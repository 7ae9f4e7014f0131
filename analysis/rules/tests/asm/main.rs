//! The rules for SPIR-V assembly: one file for each family, and one test for each branch of a rule.
//!
//! Each module has only what its rule looks at. Most have no header, and take their values from
//! `OpUndef`.

#[path = "../support/mod.rs"]
mod support;

mod access_chain;
mod builtin;
mod call;
mod capability;
mod cast;
mod control_flow;
mod global;
mod memory;
mod syntax;
mod types;
