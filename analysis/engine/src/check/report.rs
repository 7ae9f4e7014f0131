use spirv_lens_backend::Fault;
use spirv_lens_base::Diagnostic;
use spirv_lens_rules::Finding;

/// A diagnostic with the facts behind its words, so that nobody has to search those for them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Report {
    pub diagnostic: Diagnostic,
    /// The extension that cures it.
    pub extension: Option<String>,
    /// How a tool has failed on it, if one has.
    pub fault: Option<Box<Fault>>,
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, extension: None, fault: None }
    }
}

impl From<Finding> for Report {
    fn from(finding: Finding) -> Self {
        Self { diagnostic: finding.diagnostic, extension: finding.extension, fault: None }
    }
}

impl From<&Fault> for Report {
    fn from(fault: &Fault) -> Self {
        Self {
            diagnostic: fault.diagnostic.clone(),
            extension: fault.extension.clone(),
            fault: Some(Box::new(fault.clone())),
        }
    }
}

pub(crate) fn diagnostics_of(reports: Vec<Report>) -> Vec<Diagnostic> {
    reports.into_iter().map(|report| report.diagnostic).collect()
}
