//! The rules for SPIR-V assembly: one file for each family, and one test for each branch of a rule.

#[path = "../support/mod.rs"]
mod support;

mod call;
