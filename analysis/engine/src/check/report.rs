use spirv_lens_backend::Fault;
use spirv_lens_base::{Diagnostic, Source};
use spirv_lens_rules::{Claim, Finding};

/// A diagnostic with the facts behind its words, so that nobody has to search those for them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Report {
    pub diagnostic: Diagnostic,
    /// What the tools do about it, or are expected to.
    pub claim: Claim,
    /// The tools cannot even read the text.
    pub is_about_syntax: bool,
    /// Only running the two sides has found it.
    pub is_from_a_run: bool,
    /// A run or an experiment has added to it, after the tools had spoken.
    pub has_late_notes: bool,
    /// The extension that cures it.
    pub extension: Option<String>,
    /// How a tool has failed on it, if one has.
    pub fault: Option<Box<Fault>>,
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            claim: Claim::Advice,
            is_about_syntax: false,
            is_from_a_run: false,
            has_late_notes: false,
            extension: None,
            fault: None,
        }
    }
}

impl From<Finding> for Report {
    fn from(finding: Finding) -> Self {
        let Finding { diagnostic, claim, is_about_syntax, extension, .. } = finding;
        Self { claim, is_about_syntax, extension, ..diagnostic.into() }
    }
}

impl From<&Fault> for Report {
    fn from(fault: &Fault) -> Self {
        Self {
            diagnostic: fault.diagnostic.clone(),
            claim: claim_of(fault),
            is_about_syntax: fault.is_syntax_error(),
            is_from_a_run: false,
            has_late_notes: false,
            extension: fault.extension.clone(),
            fault: Some(Box::new(fault.clone())),
        }
    }
}

pub(super) fn claim_of(fault: &Fault) -> Claim {
    if fault.diagnostic.source == Source::SpirvVal { Claim::Invalid } else { Claim::Refused }
}

pub(crate) fn diagnostics_of(reports: Vec<Report>) -> Vec<Diagnostic> {
    reports.into_iter().map(|report| report.diagnostic).collect()
}
