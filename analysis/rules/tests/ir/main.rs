//! The rules for LLVM IR: one file for each family, and one test for each branch of a rule. The
//! branches that read what llc wrote are tested in the workspace's `tests/it/rules.rs`.

#[path = "../support/mod.rs"]
mod support;
mod targets;

mod access_chain;
mod builtin;
mod builtin_read;
mod call;
mod capability;
mod cast;
mod control_flow;
mod driver;
mod global;
mod memory;
mod syntax;
mod types;
mod vulkan;
