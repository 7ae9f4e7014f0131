//! Adds what the runs have found to the other reports. Where a rule knows the cause, the rule speaks
//! and the run is its evidence.

use spirv_lens_base::{Diagnostic, Severity, Span, counted};
use spirv_lens_execute::Verdict;
use spirv_lens_rules::Claim;

use super::FunctionVerdict;
use crate::check::report::Report;

pub(super) fn add(reports: &mut Vec<Report>, verdicts: &[FunctionVerdict]) {
    for verdict in verdicts {
        let Some(diagnostic) = &verdict.diagnostic else { continue };
        let is_repeated =
            |report: &Report| report.is_from_a_run && report.diagnostic.span == diagnostic.span;
        if reports.iter().any(is_repeated) {
            continue;
        }
        match reports.iter_mut().find(|report| explains(report, &verdict.involved)) {
            Some(_) if diagnostic.severity != Severity::Error => {}
            Some(report) => {
                report.has_late_notes = true;
                confirm(&mut report.diagnostic, diagnostic);
            }
            None => reports.push(from_a_run(diagnostic.clone())),
        }
    }
    let mut unexplained = verdicts
        .iter()
        .filter(|each| each.verdict == Verdict::Differs && each.diagnostic.is_none());
    if let Some(first) = unexplained.next() {
        let message = format!(
            "the SPIR-V is also wrong in {}, of which this is the first",
            counted(1 + unexplained.count(), "more function")
        );
        let error = Diagnostic::error("miscompile/value", first.span, message)
            .note("`spirv-lens verify --function NAME` shows each");
        reports.push(from_a_run(Diagnostic { silent: true, ..error }));
    }
}

/// Adds what the last runs and experiments have found, which stands until the next have ended.
pub(in crate::check) fn keep_known(reports: &mut Vec<Report>, known: Vec<Report>, will_run: bool) {
    for old in known {
        if old.is_from_a_run {
            if will_run {
                reports.push(old);
            }
        } else if old.has_late_notes {
            let Diagnostic { code, span, .. } = old.diagnostic;
            let is_same = |new: &&mut Report| {
                (new.diagnostic.code, new.diagnostic.span) == (code, span)
                    && (will_run || new.fault.is_some())
            };
            if let Some(new) = reports.iter_mut().find(is_same) {
                *new = old;
            }
        }
    }
    reports.sort_by_key(|report| report.diagnostic.span.start);
}

fn from_a_run(diagnostic: Diagnostic) -> Report {
    let claim = if diagnostic.silent { Claim::Silent } else { Claim::Advice };
    Report { claim, is_from_a_run: true, ..diagnostic.into() }
}

/// Whether a rule has found a silent fault in one of these places.
fn explains(report: &Report, involved: &[Span]) -> bool {
    let diagnostic = &report.diagnostic;
    let mut places = diagnostic.related.iter().map(|related| related.span).chain([diagnostic.span]);
    diagnostic.silent
        && !report.is_from_a_run
        && places.any(|place| involved.iter().any(|span| span.touches(place.start)))
}

/// The first note of a run's diagnostic has its input, and the last how to repeat it.
fn confirm(of_the_rule: &mut Diagnostic, of_the_run: &Diagnostic) {
    if let [first, .., last] = &of_the_run.notes[..]
        && !of_the_rule.notes.contains(last)
    {
        of_the_rule.notes.extend([format!("a run confirms it: {first}"), last.clone()]);
    }
}
