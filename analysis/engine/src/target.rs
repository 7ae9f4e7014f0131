//! What a file is compiled or validated for, and where that was said.

use std::str::FromStr;

use spirv_lens_base::{Diagnostic, Environment, Severity, Span, Target, TargetError, abbreviate};

use crate::extension::FlagSource;
use spirv_lens_lit::{Invocation, Word};

#[derive(Debug)]
pub(crate) struct Resolution {
    pub target: Result<Target, ForeignTarget>,
    /// What the RUN line asks of spirv-as, which may be an older version than the one to validate
    /// for.
    pub assembled_for: Option<Environment>,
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
pub(crate) fn parse<T: FromStr<Err = TargetError>>(
    word: Word,
    warnings: &mut Vec<Diagnostic>,
) -> Option<T> {
    let warn = |error: &TargetError| {
        let warning = Diagnostic::new(
            Severity::Warning,
            "backend/run-line",
            word.span,
            abbreviate(&error.to_string(), 300),
        );
        warnings.push(warning.note("the file is checked without this flag"));
    };
    word.is_literal().then(|| word.text.parse().inspect_err(warn).ok())?
}

/// The flags of spirv-val that a RUN line may pass on. Each relaxes a rule, and takes no value.
pub(crate) fn validator_flags(validator: Option<&Invocation>) -> Vec<String> {
    const ALLOWED: [&str; 9] = [
        "--allow-localsizeid",
        "--before-hlsl-legalization",
        "--relax-block-layout",
        "--relax-logical-pointer",
        "--relax-struct-store",
        "--scalar-block-layout",
        "--skip-block-layout",
        "--uniform-buffer-standard-layout",
        "--workgroup-scalar-block-layout",
    ];
    validator
        .into_iter()
        .flat_map(|validator| &validator.arguments)
        .filter(|word| ALLOWED.contains(&word.text))
        .map(|word| word.text.to_owned())
        .collect()
}
