//! Puts together what the parser, the rules and the backend say of IR.

use rustc_hash::FxHashSet;
use spirv_lens_backend::{Backend, Fault, Verdict};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Span};
use spirv_lens_rules::ir::{self as rules, Output};
use spirv_lens_rules::platform;
use spirv_lens_rules::{Claim, Finding};
use spirv_lens_spirv::Binary;

use super::view::Ir;
use crate::check::merge::{Evidence, merge};
use crate::check::report::Report;
use crate::error::Error;
use crate::project::RUN_LINE_CODE;

/// The findings of the rules, merged with the backend's `faults` so far if it has begun to give any.
pub(crate) fn provisional_reports(ir: Ir, faults: Option<&[Fault]>) -> Vec<Report> {
    let findings = ir.checked().findings().clone();
    let mut reports = merge(findings, faults.unwrap_or_default(), |_| Evidence::None);
    reports.extend(syntax_errors(ir, faults));
    reports
}

/// The findings of the rules, merged with the verdict of the tools.
pub(crate) fn merged_reports(
    ir: Ir,
    verdict: &Verdict,
    cancel: &Cancel,
) -> Result<Vec<Report>, Error> {
    let backend = ir.backend(cancel)?;
    let mut output = None;
    let mut shortfalls = Vec::new();
    if let Some(binary) = verdict.output.as_deref() {
        shortfalls = platform::shortfalls(binary, Some(binary.version), ir.platform()?);
        output = Some(output_for_rules(ir, &backend, binary, !shortfalls.is_empty())?);
    }

    let findings = ir.checked().findings();
    let mut reports = merge(findings.clone(), &verdict.faults, |finding| {
        evidence(finding, &backend, verdict, output.as_ref())
    });
    if let Some(output) = &output {
        // One instruction gets one error.
        let blamed = places_with_errors(&reports, findings);
        for finding in rules::check_output(output) {
            if finding.site.is_none_or(|site| !blamed.contains(&site)) {
                reports.push(finding.into());
            }
        }
        reports.extend(shortfalls.iter().map(|each| platform::place_in_ir(output, each).into()));
    }
    if let Some(binary) = &verdict.output {
        reports.extend(backend.library_note(ir.module, binary).map(Report::from));
    }
    reports.extend(verdict.unfinished.clone().map(Report::from));
    reports.extend(unknown_extensions(ir, &backend));
    reports.extend(syntax_errors(ir, Some(&verdict.faults)));
    Ok(reports)
}

/// Names the extensions on another tool's RUN line that the backend had to do without.
fn unknown_extensions(ir: Ir, backend: &Backend) -> Option<Report> {
    let used = &backend.target.extensions;
    let wanted = ir.target().ok()?.extensions.entries().iter();
    let unknown: Vec<&str> =
        wanted.filter(|entry| !used.entries().contains(entry)).map(String::as_str).collect();
    if unknown.is_empty() {
        return None;
    }
    let message = format!("the file is checked without `{}`", unknown.join(","));
    let note = Diagnostic::new(Severity::Note, RUN_LINE_CODE, ir.resolution.run_line?, message);
    Some(note.note(format!("{} does not know that", backend.compiler)).into())
}

/// The binary with the line of each instruction, but only in the functions that a rule will look at:
/// mapping is slow. A shortfall may come from any function.
fn output_for_rules<'a>(
    ir: Ir<'a>,
    backend: &Backend,
    binary: &'a Binary,
    has_shortfalls: bool,
) -> Result<Output<'a>, Error> {
    let device = ir.subject().config.capabilities();
    let functions = if has_shortfalls {
        ir.module.definitions().map(|(id, _)| id).collect()
    } else {
        rules::functions_to_map(ir.context(), ir.checked().findings(), binary, device)
    };
    let links = if functions.is_empty() {
        vec![None; binary.instructions.len()]
    } else {
        backend.source_map(ir.module, binary, &functions)?.links
    };
    let sources = links.into_iter().map(|link| Some(link?.span(ir.module))).collect();
    let output = Output::new(ir.context(), binary, sources, backend.compiler.to_string(), device);
    Ok(output.written_by(backend.compiler.version.major()))
}

fn evidence(
    finding: &mut Finding,
    backend: &Backend,
    verdict: &Verdict,
    output: Option<&Output>,
) -> Evidence {
    let is_accepted = finding.places().all(|span| verdict.accepts(span))
        || (finding.is_about_syntax && verdict.has_parsed());
    if !is_accepted && finding.claim != Claim::Advice {
        return Evidence::None;
    }
    let is_validated =
        backend.validator.is_some() && !verdict.faults.iter().any(Fault::is_tolerated);
    if finding.claim == Claim::Invalid && !is_validated {
        return Evidence::None;
    }
    let Some(output) = output else {
        return if rules::needs_output(finding) { Evidence::None } else { Evidence::Accepted };
    };
    match rules::holds_in_output(output, finding) {
        Some(true) => Evidence::InOutput,
        Some(false) => Evidence::NotInOutput,
        None => Evidence::Accepted,
    }
}

/// The span of each error, and the instruction that it is about.
fn places_with_errors(reports: &[Report], findings: &[Finding]) -> FxHashSet<Span> {
    let mut errors = FxHashSet::default();
    for Report { diagnostic, .. } in reports {
        if diagnostic.severity == Severity::Error {
            errors.insert((diagnostic.code, diagnostic.span));
        }
    }
    let mut places: FxHashSet<Span> = errors.iter().map(|&(_, span)| span).collect();
    for finding in findings {
        if errors.contains(&(finding.diagnostic.code, finding.diagnostic.span)) {
            places.extend(finding.site.or(finding.covers.first().copied()));
        }
    }
    places
}

/// Our parser's errors. The backend is the authority: once it has spoken, one of ours stands only
/// past the line where it has stopped reading.
fn syntax_errors(ir: Ir, faults: Option<&[Fault]>) -> Vec<Report> {
    let mut refused_lines = Vec::new();
    for fault in faults.unwrap_or_default() {
        if fault.is_syntax_error() {
            refused_lines.push(ir.line_of(fault.diagnostic.span));
        }
    }
    let mut reports = Vec::new();
    for error in ir.module.errors() {
        if faults.is_some() {
            let line = ir.line_of(error.span);
            let is_unread = refused_lines.iter().any(|&refused| refused < line);
            if !is_unread || refused_lines.contains(&line) {
                tracing::debug!("the backend has read line {line}, so its syntax error is dropped");
                continue;
            }
        }
        let error = Diagnostic::error("syntax/parse", error.span, error.message);
        reports.push(Report { claim: Claim::Refused, is_about_syntax: true, ..error.into() });
    }
    reports
}
