//! Why there is no answer from the tools.

use std::io;
use std::path::PathBuf;

/// The tools could not give a verdict. A tool that rejects the module is no error: that is a
/// [`Fault`](crate::Fault).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    #[error("cannot run `{}`: {error}", program.display())]
    Start { program: PathBuf, error: io::Error },
    /// The tool refused its command line.
    #[error("{0}")]
    Options(String),
}
