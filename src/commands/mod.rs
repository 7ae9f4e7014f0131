//! One file for each command. Each has its `Arguments` and a `run`.

pub mod check;
pub mod compare;
pub mod diff;
pub mod doctor;
pub mod explain;
pub mod explore;
pub mod format;
pub mod lsp;
pub mod passes;
pub mod reduce;
pub mod run;
mod run_input;
pub mod test;
pub mod types;
pub mod verify;

/// The choices of `--format`, for a command that has no others.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}
