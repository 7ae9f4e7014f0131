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
pub mod types;

use spirv_lens_base::{Diagnostic, Severity};

/// How a command ended. The worst of several is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean,
    ErrorsFound,
    /// Some of the work could not be done, and the user has been told why.
    Incomplete,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

impl Status {
    fn of(diagnostics: &[Diagnostic]) -> Self {
        let has_error = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        if has_error { Self::ErrorsFound } else { Self::Clean }
    }
}
