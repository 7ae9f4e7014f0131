//! The diagnostics of one module as the user sees them: with their fixes, at their levels, in order.

use spirv_lens_backend::{self as backend, Fault};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, Span};

use super::asm;
use super::execution;
use super::expected::{mark_expected, only_offer_fixes};
use super::experiments;
use super::extension::offer_extension;
use super::ir::{self, Ir};
use super::levels::at_its_level;
use super::names::with_readable_names;
use super::part::{Part, View};
use super::report::Report;
use super::source;
use super::subject::Subject;
use crate::error::Error;
use crate::project::{Expectation, RUN_LINE_CODE};

/// How far checking goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// The rules and the tools.
    Tools,
    /// Also running the IR and its SPIR-V, unless the user has turned that off.
    Runs,
    /// Also trying what removes each failure that no rule explains.
    Experiments,
}

/// What is found without starting a process.
pub(crate) fn built_in_reports(part: &Part) -> Vec<Report> {
    let reports = match part.view() {
        View::Ir(ir) => ir::provisional_reports(ir, None),
        View::Asm(asm) => asm::provisional_reports(asm),
    };
    finish(&part.subject, reports, part.subject.resolution.expectation.as_ref())
}

/// The same, merged with `faults` that a slice of the module has shown.
pub(crate) fn preview_reports(ir: Ir, faults: &[Fault]) -> Vec<Report> {
    finish(&ir, ir::provisional_reports(ir, Some(faults)), ir.resolution.expectation.as_ref())
}

/// The reports of both tiers, or the built-in ones where there is no backend to ask.
pub(crate) fn reports(
    part: &Part,
    depth: Depth,
    cancel: &Cancel,
    progress: &mut dyn FnMut(Vec<Report>),
) -> Result<Vec<Report>, Error> {
    let subject = &part.subject;
    let merged = match part.view() {
        View::Ir(ir) => {
            ir_reports(ir, depth, cancel, |faults| progress(preview_reports(ir, faults)))
        }
        View::Asm(asm) => asm::merged_reports(asm, cancel),
    };
    let error = match merged {
        Ok(mut reports) => {
            let expectation = expectation(part, cancel)?;
            // A test that wants its failure needs no remedy for it.
            if depth == Depth::Experiments && expectation.is_none() {
                experiments::add(part, &mut reports, cancel)?;
            }
            return Ok(finish(subject, reports, expectation));
        }
        Err(error) => error,
    };
    let mut reports = Vec::from_iter(as_diagnostic(subject, error)?.map(Report::from));
    reports.extend(built_in_reports(part));
    Ok(reports)
}

fn ir_reports(
    ir: Ir,
    depth: Depth,
    cancel: &Cancel,
    progress: impl FnMut(&[Fault]),
) -> Result<Vec<Report>, Error> {
    if depth >= Depth::Runs && !ir.engine.extras().no_run {
        return execution::reports_with_runs(ir, cancel, progress);
    }
    let verdict = ir.verdict_with_progress(cancel, |_| {}, progress)?;
    ir::merged_reports(ir, &verdict, cancel)
}

/// What the test expects. Stopping early is no excuse if the backend fails before that.
fn expectation<'a>(part: &'a Part, cancel: &Cancel) -> Result<Option<&'a Expectation>, Error> {
    let expectation = part.subject.resolution.expectation.as_ref();
    if let Some(Expectation::StopsEarly { flag, .. }) = expectation
        && let View::Ir(ir) = part.view()
        && ir.verdict(cancel)?.output.is_none()
        && !ir.backend(cancel)?.gets_as_far_as(ir.module, flag)?
    {
        return Ok(None);
    }
    Ok(expectation)
}

/// What to tell the user when the tools give no verdict. An error that is not about this file alone
/// is handed back.
fn as_diagnostic(subject: &Subject, error: Error) -> Result<Option<Diagnostic>, Error> {
    match error {
        _ if error.means_no_backend() => Ok(None),
        // A test written for another LLVM is that file's problem, and no reason to stop checking a
        // folder.
        Error::Backend(backend::Error::Options(refusal))
            if !has_own_flags(subject)
                && let Some(span) = subject.resolution.run_line =>
        {
            let refusal = Diagnostic::error(RUN_LINE_CODE, span, refusal).found_by(Source::Llc);
            Ok(at_its_level(subject, refusal))
        }
        // It has answered `--version`, so it is being rebuilt or has been removed since.
        Error::Backend(error @ backend::Error::Start { .. }) => {
            Ok(Some(Diagnostic::error("backend/setup", Span::default(), error.to_string())))
        }
        _ => Err(error),
    }
}

/// Whether the user's options have a flag that a tool may refuse.
fn has_own_flags(subject: &Subject) -> bool {
    let target = &subject.engine.options().target;
    target.extensions.is_some()
        || !target.llc_flags.is_empty()
        || !subject.engine.extras().validator_flags.is_empty()
}

fn finish(
    subject: &Subject,
    mut reports: Vec<Report>,
    expectation: Option<&Expectation>,
) -> Vec<Report> {
    for report in &mut reports {
        with_readable_names(subject.document(), &mut report.diagnostic);
        if let Some(extension) = &report.extension {
            offer_extension(subject, &mut report.diagnostic, extension);
        }
        if subject.document().is_disassembly() {
            report.diagnostic.fixes.retain(|fix| fix.edits.is_empty());
        }
        if subject.resolution.wants_a_failure {
            only_offer_fixes(&mut report.diagnostic);
        }
        let line_break = subject.document().text().line_break();
        if line_break != "\n" {
            use_line_break(&mut report.diagnostic, line_break);
        }
    }
    reports.extend(about_the_target(subject).into_iter().map(Report::from));

    let mut shown = Vec::with_capacity(reports.len());
    for report in reports {
        if let Some(diagnostic) = at_its_level(subject, report.diagnostic) {
            shown.push(Report { diagnostic, ..report });
        }
    }
    if let Some(expectation) = expectation {
        mark_expected(&mut shown, expectation);
    }
    shown.sort_by_key(|report| report.diagnostic.span.start);
    source::adapt(subject.document(), &mut shown);
    shown
}

/// Has the fixes end their lines as the file does.
fn use_line_break(diagnostic: &mut Diagnostic, line_break: &str) {
    for edit in diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits) {
        edit.text = edit.text.replace(line_break, "\n").replace('\n', line_break);
    }
}

fn about_the_target(subject: &Subject) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if let Err(foreign) = &subject.resolution.target {
        let message =
            format!("this file is for `{}`, so only its syntax is checked", foreign.triple);
        let note = Diagnostic::new(Severity::Note, "backend/other-target", foreign.span, message)
            .note("to compile it to SPIR-V anyway, ask for a triple, as in --triple spirv64");
        diagnostics.push(note);
    }
    diagnostics.extend(subject.resolution.remarks.iter().cloned());
    if let Some(compilation) = subject.document().compilation() {
        diagnostics.extend_from_slice(&compilation.remarks);
    }
    diagnostics
}
