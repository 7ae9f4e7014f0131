//! Adds to the reports of the tools what trying changes has shown: remedies, fixes, and where a
//! crash is.

use std::sync::Arc;

use spirv_lens_backend::{Change, Fault, Findings, Remedy};
use spirv_lens_base::{Cancel, Fix, Source, Span};

use super::execution::is_shown_to_keep_meaning;
use super::file::File;
use super::ir::Ir;
use super::part::{Part, View};
use super::report::Report;
use super::subject::Subject;
use crate::error::Error;

const SKIPPED: &str = "no remedy was looked for here: the earlier faults have used up the budget";

/// What has been found for the fault at one place.
#[derive(Debug)]
pub(crate) struct Experiment {
    place: Span,
    findings: Findings,
    /// Its change has been run, and computes what the IR did before.
    keeps_meaning: bool,
}

/// Whether the tools have failed in a way that experiments go on to look into. This never waits.
pub(crate) fn has_faults_to_try(file: &File) -> bool {
    file.known_reports().iter().any(|report| needs_remedies(report) || is_crash(report))
}

pub(super) fn add(part: &Part, reports: &mut [Report], cancel: &Cancel) -> Result<(), Error> {
    if !reports.iter().any(|report| needs_remedies(report) || is_crash(report)) {
        return Ok(());
    }
    let experiments = part.experiments().get_or(|| run(part, reports, cancel))?;
    for report in reports {
        let Some(fault) = &report.fault else { continue };
        let place = fault.diagnostic.span;
        if let Some(experiment) = experiments.iter().find(|each| each.place == place) {
            extend(report, experiment);
        }
    }
    Ok(())
}

/// A rule has its own advice.
fn needs_remedies(report: &Report) -> bool {
    let has_no_rule = report.diagnostic.source != Source::BuiltIn;
    has_no_rule && report.fault.as_ref().is_some_and(|fault| fault.may_have_remedies())
}

fn is_crash(report: &Report) -> bool {
    report.fault.as_ref().is_some_and(|fault| fault.is_crash())
}

fn run(part: &Part, reports: &[Report], cancel: &Cancel) -> Result<Vec<Experiment>, Error> {
    let is_wanted = |fault: &Fault| {
        reports
            .iter()
            .any(|report| needs_remedies(report) && report.fault.as_deref() == Some(fault))
    };
    match part.view() {
        View::Ir(ir) => {
            let faults = &ir.verdict(cancel)?.faults;
            let backends =
                if reports.iter().any(needs_remedies) { ir.engine.backends() } else { Vec::new() };
            let all = ir.backend(cancel)?.experiment(ir.module, faults, is_wanted, &backends)?;
            let mut experiments = Vec::new();
            for (fault, findings) in faults.iter().zip(all) {
                let keeps_meaning = match findings.remedies.first() {
                    Some(Remedy::Change(change)) => keeps_meaning(ir, change, cancel)?,
                    _ => false,
                };
                experiments.push(Experiment {
                    place: fault.diagnostic.span,
                    findings,
                    keeps_meaning,
                });
            }
            Ok(experiments)
        }
        View::Asm(asm) => {
            let faults = asm.faults(cancel)?;
            let Some(first) = faults.first().filter(|first| is_wanted(first)) else {
                return Ok(Vec::new());
            };
            let findings =
                Findings { remedies: asm.remedies(&faults, cancel)?, ..Findings::default() };
            Ok(vec![Experiment { place: first.diagnostic.span, findings, keeps_meaning: false }])
        }
    }
}

fn keeps_meaning(ir: Ir, change: &Change, cancel: &Cancel) -> Result<bool, Error> {
    if !change.is_meant_to_be_exact {
        return Ok(false);
    }
    let document = Arc::new(ir.document().with_edits(change.edits.clone()));
    let changed = Part::new(Subject::new(ir.engine.clone(), document, ir.config.clone(), None));
    is_shown_to_keep_meaning(ir, changed.ir()?, cancel)
}

fn extend(report: &mut Report, experiment: &Experiment) {
    let Findings { remedies, frames, is_skipped } = &experiment.findings;
    report.has_late_notes = true;
    let diagnostic = &mut report.diagnostic;
    if !frames.is_empty() {
        diagnostic.notes.push(format!("it crashes in {}", frames.join(", called from ")));
    }
    if *is_skipped {
        diagnostic.notes.push(SKIPPED.to_owned());
    }
    for remedy in remedies {
        match remedy {
            Remedy::Setting(clause) => diagnostic.add_remedy(clause),
            Remedy::Extension(name) => {
                diagnostic.add_remedy(&format!("it compiles with the extension {name}"));
                report.extension = Some(name.clone());
            }
            Remedy::Change(Change { what, edits, .. }) => {
                let effect = if experiment.keeps_meaning {
                    "the IR runs the same"
                } else {
                    "that may change what it does"
                };
                diagnostic.add_remedy(&format!("{what}; {effect}"));
                let title = what[..1].to_uppercase() + &what[1..];
                diagnostic.fixes.push(Fix::new(title, edits.clone(), experiment.keeps_meaning));
            }
        }
    }
}
