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
    /// The symptom by which the tools report this fault, wherever they put it, in its spelling.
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
    /// It expects nothing of them: the finding is a warning or a note.
    Advice,
}

/// For a diagnostic that predicts nothing, because it is certain.
impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            claim: Claim::Advice,
            outlives_acceptance: false,
            is_about_syntax: false,
            extension: None,
            site: None,
            covers: Vec::new(),
            symptom: None,
            subject: None,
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
        if let Some(edits) = edits {
            self.diagnostic.fixes.push(Fix::new(title, edits, keeps_meaning));
        }
        self
    }

    /// Names the extension that cures it.
    pub(crate) fn needs(self, extension: &str) -> Self {
        Self { extension: Some(extension.to_owned()), ..self }
    }

    /// Shows only the first of the rule's findings with this subject.
    pub(crate) fn once_for(self, subject: impl ToString) -> Self {
        Self { subject: Some(subject.to_string()), ..self }
    }

    /// Names the instruction or the definition that it is about.
    pub(crate) fn with_site(self, site: Span) -> Self {
        Self { site: Some(site), ..self }
    }

    /// Adds places where a failure of the tools is this fault.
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

    /// Keeps it as a warning when the tools accept the module.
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
        self.claim = Claim::Advice;
        self.diagnostic.silent = false;
        self.diagnostic.severity = self.diagnostic.severity.max(Severity::Warning);
        self
    }

    /// Of the findings with one key the first stays, and covers the places of the others.
    pub(crate) fn merge_by<Key: Eq + Hash>(
        findings: Vec<Finding>,
        key: impl Fn(&Finding) -> Option<Key>,
    ) -> Vec<Finding> {
        let mut kept: Vec<Finding> = Vec::new();
        let mut index_by_key = FxHashMap::default();
        for finding in findings {
            let Some(key) = key(&finding) else {
                kept.push(finding);
                continue;
            };
            match index_by_key.entry(key) {
                Entry::Vacant(slot) => {
                    slot.insert(kept.len());
                    kept.push(finding);
                }
                // Advice predicts no failure, so it has no place to hand on.
                Entry::Occupied(_) if finding.claim == Claim::Advice => {}
                Entry::Occupied(first) => kept[*first.get()].covers.extend(finding.places()),
            }
        }
        kept
    }

    /// Where a rule has many notes, the first stays. It counts and links the others, and its fix
    /// mends them all.
    pub(crate) fn fold_notes(findings: Vec<Finding>) -> Vec<Finding> {
        const FEWEST_FOLDED: usize = 4;
        const MOST_LINKS: usize = 5;
        let (mut notes, mut kept): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.diagnostic.severity == Severity::Note);
        notes.sort_by_key(|note| note.diagnostic.code);
        for alike in notes.chunk_by(|one, other| one.diagnostic.code == other.diagnostic.code) {
            if alike.len() < FEWEST_FOLDED {
                kept.extend_from_slice(alike);
                continue;
            }
            let mut first = alike[0].clone().note(format!("and {} more like it", alike.len() - 1));
            for other in alike[1..].iter().take(MOST_LINKS) {
                first = first.related(other.diagnostic.span, &other.diagnostic.message);
            }
            if let Some(fix) = first.diagnostic.fixes.first_mut() {
                fix.title += ", here and in the others";
                for other in alike[1..].iter().filter_map(|other| other.diagnostic.fixes.first()) {
                    fix.edits.extend_from_slice(&other.edits);
                    fix.keeps_meaning &= other.keeps_meaning;
                }
            }
            kept.push(first);
        }
        kept.sort_by_key(|finding| finding.diagnostic.span.start);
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
