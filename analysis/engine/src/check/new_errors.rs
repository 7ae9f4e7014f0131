//! Tells the errors that edits have brought from those that a file had before.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Diagnostic, Edit, Severity, Source, Span};

use super::execution::has_output_to_run;
use super::file::File;
use super::report::Report;
use crate::document::Language;

/// The errors of one version, with their places in a later one.
pub(super) struct KnownErrors {
    errors: Vec<Diagnostic>,
    /// The text that edits have written.
    written: Vec<Span>,
    /// The tools stop at the first fault of assembly, so they have not seen what comes after it.
    has_unseen_rest: bool,
    /// Whether there was SPIR-V to run. If not, its wrong code could not be seen.
    was_run: bool,
}

impl KnownErrors {
    pub fn new(file: &File, reports: &[Report]) -> Self {
        let has_fault = errors(reports).any(|report| report.fault.is_some());
        Self {
            errors: errors(reports).map(|report| report.diagnostic.clone()).collect(),
            written: Vec::new(),
            has_unseen_rest: has_fault && file.document().language() == Language::Assembly,
            was_run: has_output_to_run(file),
        }
    }

    /// Moves each place to where it is after `edits`.
    pub fn follow(&mut self, edits: &BTreeSet<Edit>) {
        let mut moves = Vec::with_capacity(edits.len());
        let mut growth: i64 = 0;
        for edit in edits {
            let start = (i64::from(edit.span.start) + growth) as u32;
            moves.push(Move {
                old: edit.span,
                new: Span::new(start, start + edit.text.len() as u32),
            });
            growth += edit.text.len() as i64 - i64::from(edit.span.len());
        }
        let places = self.errors.iter_mut().map(|error| &mut error.span);
        for span in places.chain(&mut self.written) {
            *span = Span::new(moved(&moves, span.start), moved(&moves, span.end));
        }
        self.written.extend(moves.iter().map(|each| each.new));
    }

    /// An edit can change the words of an old error, or move it to the next place with that fault.
    /// So an error is old if its code and either its place or its message are.
    pub fn new_among<'a>(&self, reports: &'a [Report]) -> Vec<&'a Report> {
        let place = |error: &Diagnostic| (error.code, error.span.start);
        let old_places: FxHashSet<_> = self.errors.iter().map(place).collect();
        let places: FxHashSet<_> = errors(reports).map(|each| place(&each.diagnostic)).collect();

        let mut gone: FxHashMap<(&str, &str), usize> = FxHashMap::default();
        for error in self.errors.iter().filter(|error| !places.contains(&place(error))) {
            *gone.entry((error.code, &error.message)).or_default() += 1;
        }

        let mut new = Vec::new();
        for report in errors(reports) {
            let error = &report.diagnostic;
            if old_places.contains(&place(error)) || self.was_unseen(report) {
                continue;
            }
            match gone.get_mut(&(error.code, error.message.as_str())) {
                Some(count @ 1..) => *count -= 1,
                _ => new.push(report),
            }
        }
        new
    }

    /// Whether the validator or a run has only now got as far as this fault, in text that no edit
    /// wrote.
    fn was_unseen(&self, report: &Report) -> bool {
        let error = &report.diagnostic;
        let was_out_of_reach = (self.has_unseen_rest && error.source == Source::SpirvVal)
            || (!self.was_run && report.is_from_a_run);
        was_out_of_reach && !self.written.iter().any(|span| span.meets(error.span))
    }
}

fn errors(reports: &[Report]) -> impl Iterator<Item = &Report> {
    reports.iter().filter(|report| report.diagnostic.severity == Severity::Error)
}

/// Where the text of an edit was, and where its replacement is.
struct Move {
    old: Span,
    new: Span,
}

/// An offset inside an edit goes to the start of the new text.
fn moved(moves: &[Move], offset: u32) -> u32 {
    let started = moves.partition_point(|each| each.old.start <= offset);
    match moves[..started].last() {
        None => offset,
        Some(last) if offset < last.old.end => last.new.start,
        Some(last) => last.new.end + (offset - last.old.end),
    }
}
