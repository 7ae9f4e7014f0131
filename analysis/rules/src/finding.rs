use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Diagnostic, Edit, Fix, Severity, Span, Symptom};

/// A rule's diagnostic, with what is needed to compare it with the verdict of the tools.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub claim: Claim,
    /// It stays as a warning when the tools accept the module, because other consumers would not.
    pub outlives_acceptance: bool,
    /// The tools' parser is what refuses it.
    pub is_about_syntax: bool,
    /// The extension that cures it.
    pub extension: Option<String>,
    /// The instruction that it is about. One instruction gets one error.
    pub site: Option<Span>,
    /// Where else the tools may fail for this cause.
    pub covers: Vec<Span>,
    /// Words by which the tools report this fault, wherever they put it.
    pub symptom: Option<String>,
    /// Of the findings of one rule with the same subject, only the first in the module is shown.
    pub subject: Option<String>,
}

/// What a rule expects the tools to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The compiler or assembler refuses the module, or crashes.
    Refused,
    /// The validator rejects the binary.
    Invalid,
    /// Both accept it, and the program is wrong.
    Silent,
    /// Nothing.
    Advice,
}

/// For a diagnostic that predicts nothing, because it is certain.
impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        let (outlives_acceptance, is_about_syntax, extension, site, covers, symptom, subject) =
            Default::default();
        Self {
            diagnostic,
            claim: Claim::Advice,
            outlives_acceptance,
            is_about_syntax,
            extension,
            site,
            covers,
            symptom,
            subject,
        }
    }
}

impl Finding {
    pub(crate) fn new(
        claim: Claim,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
    ) -> Self {
        let severity = if claim == Claim::Advice { Severity::Warning } else { Severity::Error };
        let diagnostic = Diagnostic {
            silent: claim == Claim::Silent,
            ..Diagnostic::new(severity, code, span, message)
        };
        Self { claim, ..diagnostic.into() }
    }

    pub(crate) fn note(self, note: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.note(note), ..self }
    }

    pub(crate) fn related(self, span: Span, message: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.related(span, message), ..self }
    }

    /// Offers a fix that keeps the program's meaning, if there are `edits` for it.
    pub(crate) fn fix(self, title: impl Into<String>, edits: impl Into<Option<Vec<Edit>>>) -> Self {
        self.with_fix(title.into(), edits.into(), true)
    }

    /// Offers a fix that guesses at what was meant.
    pub(crate) fn guess(
        self,
        title: impl Into<String>,
        edits: impl Into<Option<Vec<Edit>>>,
    ) -> Self {
        self.with_fix(title.into(), edits.into(), false)
    }

    fn with_fix(mut self, title: String, edits: Option<Vec<Edit>>, keeps_meaning: bool) -> Self {
        self.diagnostic.fixes.extend(edits.map(|edits| Fix::new(title, edits, keeps_meaning)));
        self
    }

    pub(crate) fn needs(self, extension: &str) -> Self {
        Self { extension: Some(extension.to_owned()), ..self }
    }

    pub(crate) fn once_for(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    pub(crate) fn covering(mut self, spans: impl IntoIterator<Item = Span>) -> Self {
        self.covers.extend(spans);
        self
    }

    pub(crate) fn with_symptom(self, symptom: Symptom) -> Self {
        Self { symptom: Some(symptom.to_string()), ..self }
    }

    /// Whether the rule expects the tools to complain of `symptom`.
    #[doc(hidden)]
    pub fn has_symptom(&self, symptom: &Symptom) -> bool {
        self.symptom == Some(symptom.to_string())
    }

    pub(crate) fn outliving_acceptance(self) -> Self {
        Self { outlives_acceptance: true, ..self }
    }

    /// The same as a remark that is not even a warning.
    pub(crate) fn into_note(mut self) -> Self {
        self.diagnostic.severity = Severity::Note;
        self
    }

    /// The same as a warning that predicts nothing.
    pub fn softened(mut self) -> Self {
        (self.claim, self.diagnostic.silent) = (Claim::Advice, false);
        self.diagnostic.severity = self.diagnostic.severity.max(Severity::Warning);
        self
    }

    /// Of the findings with one key the first stays, and covers the places of the others.
    pub(crate) fn merge_by<Key: Eq + Hash>(
        findings: Vec<Finding>,
        key: impl Fn(&Finding) -> Option<Key>,
    ) -> Vec<Finding> {
        let (mut kept, mut first) = (Vec::<Finding>::new(), FxHashMap::<Key, usize>::default());
        for finding in findings {
            match key(&finding).map(|key| first.entry(key)) {
                Some(Entry::Occupied(index)) => {
                    if finding.claim != Claim::Advice {
                        kept[*index.get()].covers.extend(finding.places());
                    }
                    continue;
                }
                Some(Entry::Vacant(slot)) => drop(slot.insert(kept.len())),
                None => {}
            }
            kept.push(finding);
        }
        kept
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.diagnostic.spans_mut().chain(&mut self.site).chain(&mut self.covers)
    }

    /// Where a failure of the tools is this fault.
    pub fn places(&self) -> impl Iterator<Item = Span> {
        self.own_places().chain(self.covers.iter().copied())
    }

    /// The text that it marks and the instruction that it is about, without the places that only
    /// suffer from it.
    #[doc(hidden)]
    pub fn own_places(&self) -> impl Iterator<Item = Span> {
        [self.diagnostic.span].into_iter().chain(self.site)
    }
}
