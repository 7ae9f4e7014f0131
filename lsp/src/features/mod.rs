//! Each file turns some of the engine's answers into the protocol's types.

pub mod actions;
pub mod commands;
pub mod editing;
pub mod hover;
pub mod navigation;
pub mod requests;
pub mod symbols;
pub mod tokens;
