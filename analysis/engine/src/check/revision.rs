//! What the tools have changed about the built-in diagnostics, carried over edits so that nothing
//! flickers.

use rustc_hash::FxHashMap;
use spirv_lens_base::{Diagnostic, Span};

use super::report::Report;

/// Tells a diagnostic from the others.
type Key = (&'static str, Span);

#[derive(Clone, Debug, Default)]
pub(super) struct Revision {
    /// What has become of a built-in diagnostic: another, or none if it is withdrawn.
    replaced: FxHashMap<Key, Option<Report>>,
    added: Vec<Report>,
}

fn key(diagnostic: &Diagnostic) -> Key {
    (diagnostic.code, diagnostic.span)
}

impl Revision {
    pub fn between(built_in: &[Report], merged: &[Report]) -> Self {
        let mut revision = Self::default();
        for report in built_in {
            revision.replaced.insert(key(&report.diagnostic), None);
        }
        for report in merged.iter().cloned() {
            match revision.replaced.get_mut(&key(&report.diagnostic)) {
                Some(slot @ None) => *slot = Some(report),
                _ => revision.added.push(report),
            }
        }
        for report in built_in {
            if revision.report_of(&report.diagnostic) == Some(report) {
                revision.replaced.remove(&key(&report.diagnostic));
            }
        }
        revision
    }

    /// After the text of `span` is replaced by `length` bytes. What the edit touches is forgotten.
    pub fn edited(&self, span: Span, length: u32) -> Self {
        let edit = Replacement { span, length };
        let mut edited = Self::default();
        for (&(code, old_span), report) in &self.replaced {
            let Some(new_span) = edit.follow(old_span) else { continue };
            let moved = report.as_ref().and_then(|report| edit.follow_report(report));
            let is_touched = report.is_some() && moved.is_none();
            if !is_touched {
                edited.replaced.insert((code, new_span), moved);
            }
        }
        for report in &self.added {
            // The cause of a syntax error is often elsewhere, and the parser has its own say at
            // once.
            if report.diagnostic.code != "syntax/parse" {
                edited.added.extend(edit.follow_report(report));
            }
        }
        edited
    }

    /// What the tools have made of a built-in diagnostic, if they have changed and kept it.
    pub fn report_of(&self, diagnostic: &Diagnostic) -> Option<&Report> {
        self.replaced.get(&key(diagnostic))?.as_ref()
    }

    pub fn has_withdrawn(&self, diagnostic: &Diagnostic) -> bool {
        matches!(self.replaced.get(&key(diagnostic)), Some(None))
    }

    pub fn apply(&self, built_in: Vec<Report>) -> Vec<Report> {
        let mut all = Vec::with_capacity(built_in.len());
        for report in built_in {
            match self.replaced.get(&key(&report.diagnostic)) {
                Some(replacement) => all.extend(replacement.clone()),
                None => all.push(report),
            }
        }
        all.extend(self.added.iter().cloned());
        all.sort_by_key(|report| report.diagnostic.span.start);
        all
    }
}

/// The text of `span` is replaced by `length` bytes.
pub(crate) struct Replacement {
    pub span: Span,
    pub length: u32,
}

impl Replacement {
    /// Where an old span is afterwards. `None` if the edit touches it.
    fn follow(&self, old: Span) -> Option<Span> {
        if old.end < self.span.start {
            return Some(old);
        }
        if old.start > self.span.end {
            let removed = self.span.len();
            return Some(Span::new(old.start - removed, old.end - removed).shifted(self.length));
        }
        None
    }

    fn follow_report(&self, old: &Report) -> Option<Report> {
        Some(Report { diagnostic: self.follow_diagnostic(&old.diagnostic)?, ..old.clone() })
    }

    pub fn follow_diagnostic(&self, old: &Diagnostic) -> Option<Diagnostic> {
        let mut diagnostic = old.clone();
        for span in diagnostic.spans_mut() {
            *span = self.follow(*span)?;
        }
        Some(diagnostic)
    }
}
