//! Tests against the built binary and the real tools. One test program, so that it is linked once.

mod cli;
mod deduced;
mod limits;
mod locate;
mod lsp;
mod map;
mod samples;
mod support;
mod target;
