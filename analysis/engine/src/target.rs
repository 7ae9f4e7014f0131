//! What a file is compiled or validated for, and where that was said.

use std::str::FromStr;

use spirv_lens_base::{Diagnostic, Severity, Span, Target, TargetError, abbreviate};

use crate::extension::FlagSource;
use crate::run_line::Word;

#[derive(Debug)]
pub(crate) struct Resolution {
    pub target: Result<Target, ForeignTarget>,
    /// The tool's name on the RUN line that was read.
    pub run_line: Option<Span>,
    pub flags: FlagSource,
    /// About values on the RUN line that were passed over.
    pub warnings: Vec<Diagnostic>,
}

/// The file is for a target other than SPIR-V.
#[derive(Clone, Debug)]
pub(crate) struct ForeignTarget {
    pub triple: String,
    pub span: Span,
}

/// The value of a flag on a RUN line. One that is wrong gives a warning.
pub(crate) fn parse<T: FromStr<Err = TargetError>>(word: Word, warnings: &mut Vec<Diagnostic>) -> Option<T> {
    let warn = |error: &TargetError| {
        let warning =
            Diagnostic::new(Severity::Warning, "backend/run-line", word.span, abbreviate(&error.to_string(), 300));
        warnings.push(warning.note("the file is checked without this flag"));
    };
    word.is_literal().then(|| word.text.parse().inspect_err(warn).ok())?
}
