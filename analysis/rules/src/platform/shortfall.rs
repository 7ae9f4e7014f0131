use spirv_lens_base::{Diagnostic, Severity, Span, SpirvVersion};

use crate::Finding;

/// Something that a module needs, and that may not be there when it is loaded.
pub struct Shortfall<Inst> {
    pub(super) code: &'static str,
    pub(super) severity: Severity,
    pub(super) place: Place<Inst>,
    /// It follows the subject, which is "this" or "the module".
    pub(super) predicate: String,
    pub(super) notes: Vec<String>,
    pub(super) related: Vec<(Inst, String)>,
}

#[derive(Clone, Copy)]
pub(super) enum Place<Inst> {
    Instruction(Inst),
    /// The `OpCapability` of a capability.
    Capability(Inst, &'static str),
    /// The module's version, which is past this one.
    VersionAbove(SpirvVersion),
}

impl<Inst> Shortfall<Inst> {
    pub(super) fn error(code: &'static str, place: Place<Inst>, predicate: String) -> Self {
        let (notes, related) = (Vec::new(), Vec::new());
        Self { code, severity: Severity::Error, place, predicate, notes, related }
    }

    pub(super) fn warning(code: &'static str, place: Place<Inst>, predicate: String) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, place, predicate) }
    }

    pub(super) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// It predicts nothing of the tools, so they cannot withdraw it.
    pub(super) fn finding(&self, subject: &str, span: Span) -> Finding {
        let message = format!("{subject} {}", self.predicate);
        let diagnostic = Diagnostic::new(self.severity, self.code, span, message);
        Diagnostic { notes: self.notes.clone(), ..diagnostic }.into()
    }
}
