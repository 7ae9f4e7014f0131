//! Runs the RUN lines of a lit test, without a shell.
//!
//! A test may come from a stranger. So `allowed` lists the programs and flags that run, `sandbox`
//! keeps each path inside a temporary folder, and what only handles files is done by `builtins`.

mod allowed;
mod builtins;
mod file_check;
mod judge;
mod outcome;
mod sandbox;
mod shell;
mod stage;
mod toolbox;

pub use self::outcome::{Failure, LineEnd, LineRun, Search};
pub use self::shell::Shell;
pub use self::toolbox::{Found, Toolbox};
pub use crate::message::{Match, Mismatch, MismatchKind, Searched};
pub use crate::tools::FileCheck;
