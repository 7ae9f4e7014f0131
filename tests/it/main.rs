//! Tests against the built binary and the real tools. One test program, so that it is linked once.

mod assembly;
mod blame;
mod cli;
mod deduced;
mod edits;
mod expected;
mod explorer;
mod fix;
mod formats;
mod limits;
mod locate;
mod log;
mod lsp;
mod map;
mod passes;
mod properties;
mod rules;
mod samples;
mod saved_files;
mod shaders;
mod strangers;
mod support;
mod target;
mod tiers;
mod triage;
mod valid;
