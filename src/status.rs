//! How a command ended.

use std::process::ExitCode;

use spirv_lens_base::{Diagnostic, Severity};

/// The worst of several is the greatest. The numbers are the process's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    ErrorsFound = 1,
    /// Some of the work could not be done, and the user has been told why.
    Incomplete = 2,
}

impl Status {
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let has_error = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        if has_error { Self::ErrorsFound } else { Self::Clean }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
