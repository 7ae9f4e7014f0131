//! What the tools have changed about the built-in diagnostics, carried over edits so that nothing
//! flickers.

use rustc_hash::FxHashMap;
use spirv_lens_base::{Diagnostic, Span};

type Key = (&'static str, Span);

#[derive(Clone, Debug, Default)]
pub(crate) struct Revision {
    /// What has become of a built-in diagnostic: another, or none.
    replaced: FxHashMap<Key, Option<Diagnostic>>,
    added: Vec<Diagnostic>,
}

fn key(diagnostic: &Diagnostic) -> Key {
    (diagnostic.code, diagnostic.span)
}

impl Revision {
    pub fn between(built_in: &[Diagnostic], settled: &[Diagnostic]) -> Self {
        let mut revision = Self {
            replaced: built_in.iter().map(|each| (key(each), None)).collect(),
            added: Vec::new(),
        };
        for diagnostic in settled.iter().cloned() {
            match revision.replaced.get_mut(&key(&diagnostic)) {
                Some(slot @ None) => *slot = Some(diagnostic),
                _ => revision.added.push(diagnostic),
            }
        }
        for unchanged in built_in {
            if revision
                .replaced
                .get(&key(unchanged))
                .is_some_and(|new| new.as_ref() == Some(unchanged))
            {
                revision.replaced.remove(&key(unchanged));
            }
        }
        revision
    }

    /// After `edit` is replaced by `length` bytes. What the edit touches is forgotten.
    pub fn edited(&self, edit: Span, length: u32) -> Self {
        let follow = |span: Span| match span {
            _ if span.end < edit.start => Some(span),
            _ if span.start > edit.end => {
                Some(Span::new(span.start - edit.len(), span.end - edit.len()).shifted(length))
            }
            _ => None,
        };
        let moved = |diagnostic: &Diagnostic| {
            let mut diagnostic = diagnostic.clone();
            diagnostic.spans_mut().try_for_each(|span| follow(*span).map(|new| *span = new))?;
            Some(diagnostic)
        };
        let entry = |(&(code, span), new): (&Key, &Option<Diagnostic>)| {
            Some((
                (code, follow(span)?),
                new.as_ref().map_or(Some(None), |new| moved(new).map(Some))?,
            ))
        };
        // The cause of a syntax error is often elsewhere, and the parser has its own say at once.
        let added = self.added.iter().filter(|each| each.code != "syntax/parse").filter_map(moved);
        Self { replaced: self.replaced.iter().filter_map(entry).collect(), added: added.collect() }
    }

    pub fn has_withdrawn(&self, diagnostic: &Diagnostic) -> bool {
        self.replaced.get(&key(diagnostic)).is_some_and(Option::is_none)
    }

    pub fn apply(&self, built_in: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut all: Vec<Diagnostic> = built_in
            .into_iter()
            .filter_map(|each| self.replaced.get(&key(&each)).cloned().unwrap_or(Some(each)))
            .collect();
        all.extend(self.added.iter().cloned());
        all.sort_by_key(|diagnostic| diagnostic.span.start);
        all
    }
}
