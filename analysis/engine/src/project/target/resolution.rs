use spirv_lens_base::{Diagnostic, Environment, Span, Target};

use super::expectation::Expectation;

/// What a file is compiled or validated for, and where that was said.
#[derive(Debug)]
pub(crate) struct Resolution {
    pub target: Result<Target, ForeignTarget>,
    /// What the RUN line asks of spirv-as, which may be an older version than the one to validate
    /// for.
    pub assembled_for: Option<Environment>,
    /// Something says which version of SPIR-V the module is, so that is more than a default.
    pub states_version: bool,
    /// The tool's name on the RUN line that was read.
    pub run_line: Option<Span>,
    /// That line runs another tool than the backend, which may not know all of its extensions.
    pub is_for_another_tool: bool,
    pub flags: FlagSource,
    pub expectation: Option<Expectation>,
    /// Some RUN line of the file wants a tool to fail on it.
    pub wants_a_failure: bool,
    /// About what on the RUN line was passed over.
    pub remarks: Vec<Diagnostic>,
}

/// The file is for a target other than SPIR-V.
#[derive(Clone, Debug)]
pub(crate) struct ForeignTarget {
    pub triple: String,
    pub span: Span,
}

/// Where a file's list of extensions is, or would go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FlagSource {
    /// The command line, the editor's settings, or another place that no fix can change.
    Options,
    /// The value of `--spirv-ext` on the RUN line.
    List(Span),
    /// A RUN line without that flag. The span is its `llc`.
    RunLine(Span),
    Configuration,
    Nowhere,
}
