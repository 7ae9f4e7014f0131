//! Tests against the built binary and the real tools. One test program, so that it is linked once.

mod assembly;
mod cli;
mod deduced;
mod fix;
mod limits;
mod locate;
mod lsp;
mod map;
mod rules;
mod samples;
mod shaders;
mod support;
mod target;
mod tiers;
