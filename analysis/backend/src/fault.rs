//! A tool's failure, located in the user's text.

use spirv_lens_base::{Diagnostic, Severity, Span, Symptom};

use crate::message::{ToolMessage, Topic};

/// A tool's failure, located in the user's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub diagnostic: Diagnostic,
    /// What the tool itself said, as a note.
    pub words: String,
    /// The extension that cures it.
    pub extension: Option<String>,
    pub(crate) code: Code,
    pub(crate) failure: ToolMessage,
    /// The same module has failed in this way in one run, and not in another.
    pub(crate) is_intermittent: bool,
}

/// The diagnostic codes that a fault can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    Parse,
    TooOld,
    Verifier,
    MissingExtension,
    CannotSelect,
    CannotLegalize,
    Requirements,
    OtherError,
    BrokenIr,
    Crash,
    Timeout,
    OutOfMemory,
    OutputLimit,
    InvalidOutput,
    OldValidator,
    /// spirv-val rejects SPIR-V that the user has written.
    Validator(Topic),
}

impl Fault {
    /// A fault with no notes yet. `words` are the tool's, and `message` is ours.
    pub(crate) fn new(
        code: Code,
        span: Span,
        message: String,
        failure: &ToolMessage,
        words: String,
    ) -> Self {
        let severity = if code == Code::OldValidator { Severity::Warning } else { Severity::Error };
        let diagnostic = Diagnostic::new(severity, code.name(), span, message)
            .found_by(failure.program.source());
        Self {
            diagnostic,
            words,
            extension: None,
            code,
            failure: failure.clone(),
            is_intermittent: false,
        }
    }

    /// Whether it only says that the output could not be validated.
    pub fn is_tolerated(&self) -> bool {
        self.diagnostic.severity != Severity::Error
    }

    /// What the tool's message is about.
    #[doc(hidden)]
    pub fn symptoms(&self) -> &[Symptom] {
        &self.failure.symptoms
    }

    /// Whether the tool cannot parse the text, and a newer one could not either.
    #[doc(hidden)]
    pub fn is_syntax_error(&self) -> bool {
        self.code == Code::Parse
    }

    /// Whether the text has syntax from after the compiler's release.
    #[doc(hidden)]
    pub fn is_too_old(&self) -> bool {
        self.code == Code::TooOld
    }

    /// Whether it says what is wrong. A crash, say, does not, and may be the effect of anything.
    #[doc(hidden)]
    pub fn names_a_cause(&self) -> bool {
        matches!(self.code, Code::CannotLegalize | Code::MissingExtension | Code::Timeout)
    }
}

/// The code of a fault whose cause the tables know.
pub(crate) fn unsupported(family: Topic) -> &'static str {
    match family {
        Topic::AccessChain => "access-chain/unsupported",
        Topic::Builtin => "builtin/unsupported",
        Topic::Call => "call/unsupported",
        Topic::Capability => "capability/unsupported",
        Topic::Cast => "cast/unsupported",
        Topic::ControlFlow => "control-flow/unsupported",
        Topic::Global => "global/unsupported",
        Topic::Memory => "memory/unsupported",
        Topic::Type | Topic::Syntax => "type/unsupported",
    }
}

impl Code {
    fn name(self) -> &'static str {
        match self {
            Self::Parse => "syntax/parse",
            Self::TooOld => "backend/too-old",
            Self::Verifier => "syntax/verifier",
            Self::MissingExtension => "backend/missing-extension",
            Self::CannotSelect => "backend/cannot-select",
            Self::CannotLegalize => "backend/cannot-legalize",
            Self::Requirements => "backend/requirements",
            Self::OtherError => "backend/error",
            Self::BrokenIr => "backend/broken-ir",
            Self::Crash => "backend/crash",
            Self::Timeout => "backend/timeout",
            Self::OutOfMemory => "backend/out-of-memory",
            Self::OutputLimit => "backend/output-limit",
            Self::InvalidOutput => "backend/invalid-output",
            Self::OldValidator => "backend/old-validator",
            Self::Validator(Topic::AccessChain) => "access-chain/validator",
            Self::Validator(Topic::Builtin) => "builtin/validator",
            Self::Validator(Topic::Call) => "call/validator",
            Self::Validator(Topic::Capability) => "capability/validator",
            Self::Validator(Topic::Cast) => "cast/validator",
            Self::Validator(Topic::ControlFlow) => "control-flow/validator",
            Self::Validator(Topic::Global) => "global/validator",
            Self::Validator(Topic::Memory) => "memory/validator",
            Self::Validator(Topic::Syntax) => "syntax/validator",
            Self::Validator(Topic::Type) => "type/validator",
        }
    }
}
