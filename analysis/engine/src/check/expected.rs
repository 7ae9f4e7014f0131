//! Shows a fault that a test expects, or never gets to, as that and not as an error.

use spirv_lens_base::{Diagnostic, Severity, Span};
use spirv_lens_rules::Claim;

use super::report::Report;
use crate::project::Expectation;

pub(super) fn mark_expected(reports: &mut [Report], expectation: &Expectation) {
    let is_refused =
        reports.iter().any(|report| is_error(report) && report.claim == Claim::Refused);
    for report in reports.iter_mut().filter(|report| is_error(report)) {
        let Some((severity, reason, span)) = excuse(report, expectation, is_refused) else {
            continue;
        };
        let diagnostic = &mut report.diagnostic;
        diagnostic.severity = severity;
        diagnostic.notes.insert(0, reason);
        *diagnostic = diagnostic.clone().related(span, "the test says so here");
        // Curing it is not what the test is for.
        only_offer_fixes(diagnostic);
    }
}

/// Leaves each fix to the user's choice.
pub(super) fn only_offer_fixes(diagnostic: &mut Diagnostic) {
    for fix in &mut diagnostic.fixes {
        fix.keeps_meaning = false;
    }
}

fn is_error(report: &Report) -> bool {
    report.diagnostic.severity == Severity::Error && report.claim != Claim::Advice
}

/// `is_refused` tells whether anything in the module makes the compiler or the assembler fail.
fn excuse(
    report: &Report,
    expectation: &Expectation,
    is_refused: bool,
) -> Option<(Severity, String, Span)> {
    let note = |reason: String, span: &Span| Some((Severity::Note, reason, *span));
    // A slip of the pen is never what a test of the backend is about.
    let is_mistyped = report.is_about_syntax;
    match expectation {
        Expectation::IsRefused { tool, span } if report.claim == Claim::Refused => {
            let tests_the_parser = matches!(*tool, "spirv-as" | "opt");
            if is_mistyped && !tests_the_parser {
                return None;
            }
            note(format!("the test expects {tool} to fail"), span)
        }
        Expectation::IsRefused { tool, span } if is_refused => {
            note(format!("the test does not get this far: it expects {tool} to fail"), span)
        }
        Expectation::IsInvalid(span) if report.claim == Claim::Invalid => {
            note("the test expects spirv-val to fail".to_owned(), span)
        }
        Expectation::IsRewritten { tool, span } if !is_mistyped || *tool == "sed" => {
            let reason = format!(
                "the test compiles what {tool} makes of the file, which may not have this fault"
            );
            Some((Severity::Warning, reason, *span))
        }
        _ if is_mistyped => None,
        Expectation::Fails(span) => note("the test is expected to fail".to_owned(), span),
        Expectation::StopsEarly { flag, span } => {
            note(format!("the test does not get this far: it has `{flag}`"), span)
        }
        Expectation::RunsNoBackend { tool, span } => {
            note(format!("the test does not get this far: its {tool} writes no SPIR-V"), span)
        }
        Expectation::IsRefused { .. }
        | Expectation::IsInvalid(_)
        | Expectation::IsRewritten { .. } => None,
    }
}
