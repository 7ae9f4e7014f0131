//! Joins the two tiers: one diagnostic for each fault, in the rule's words, with the tools as the
//! authority.

use spirv_lens_backend::Fault;
use spirv_lens_base::Severity;
use spirv_lens_rules::{Claim, Finding};

use super::report::{Report, claim_of};

/// What the tools have shown about a finding that explains none of their faults.
pub(super) enum Evidence {
    /// They did not get as far as its place.
    None,
    /// They accepted its place, and its rule does not look at their output.
    Accepted,
    /// They accepted its place, and their output has the fault.
    InOutput,
    /// They accepted its place, and their output does not have the fault.
    NotInOutput,
}

/// Confirms each finding that explains a fault, withdraws those that the `evidence` is against, and
/// adds the faults that no finding explains.
pub(super) fn merge(
    mut findings: Vec<Finding>,
    faults: &[Fault],
    mut evidence: impl FnMut(&mut Finding) -> Evidence,
) -> Vec<Report> {
    let mut confirmed_by: Vec<Option<&Fault>> = vec![None; findings.len()];
    let mut unexplained = Vec::new();
    for fault in faults {
        let Some((index, relation)) = best_explanation(&findings, fault) else {
            unexplained.push(Report::from(fault));
            continue;
        };
        if confirmed_by[index].is_none() {
            confirmed_by[index] = Some(fault);
            confirm(&mut findings[index], fault, relation);
        }
    }

    let mut reports = Vec::with_capacity(findings.len());
    for (mut finding, fault) in findings.into_iter().zip(confirmed_by) {
        if let Some(fault) = fault {
            let claim = claim_of(fault);
            reports.push(Report { claim, fault: Some(Box::new(fault.clone())), ..finding.into() });
        } else {
            let evidence = evidence(&mut finding);
            reports.extend(weigh(finding, &evidence).map(Report::from));
        }
    }
    reports.extend(unexplained);
    reports
}

/// Why a finding is taken to explain a fault. The strongest reason comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relation {
    SamePlace,
    /// The tool complains of what the rule expects it to.
    SameSymptom,
    /// The tool fails in a place that the rule says it may.
    Consequence,
}

/// The index of the finding with the strongest relation; of several, the most severe.
fn best_explanation(findings: &[Finding], fault: &Fault) -> Option<(usize, Relation)> {
    let mut candidates = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        if let Some(relation) = relation(finding, fault) {
            candidates.push((relation, finding.diagnostic.severity, index));
        }
    }
    let (relation, _, index) = candidates.into_iter().min()?;
    Some((index, relation))
}

fn relation(finding: &Finding, fault: &Fault) -> Option<Relation> {
    if !could_explain(finding, fault) {
        return None;
    }
    let place = fault.diagnostic.span;
    let is_here = finding.diagnostic.span.meets(place);
    // A crash, say, may be the effect of anything.
    let is_vague = !fault.names_a_cause();
    let is_same_place = match finding.claim {
        Claim::Advice => {
            let is_warning = finding.diagnostic.severity == Severity::Warning;
            is_vague && is_warning && finding.diagnostic.span == place && finding.subject.is_none()
        }
        Claim::Silent => is_vague && is_here,
        Claim::Refused | Claim::Invalid => {
            is_here || finding.site.is_some_and(|site| site.meets(place))
        }
    };
    if is_same_place {
        return Some(Relation::SamePlace);
    }
    if finding.claim == Claim::Advice {
        return None;
    }
    let has_symptom = fault.symptoms().iter().any(|symptom| finding.has_symptom(symptom));
    if has_symptom && finding.claim != Claim::Silent {
        return Some(Relation::SameSymptom);
    }
    let is_covered = finding.covers.iter().any(|span| span.meets(place));
    if is_covered && (is_vague || finding.subject.is_some()) {
        return Some(Relation::Consequence);
    }
    None
}

fn could_explain(finding: &Finding, fault: &Fault) -> bool {
    if fault.is_tolerated() || fault.is_too_old() {
        return false;
    }
    if let Some(ours) = &finding.extension
        && let Some(theirs) = &fault.extension
        && without_vendor(ours) != without_vendor(theirs)
    {
        return false;
    }
    !fault.diagnostic.source.is_compiler() || fault.is_syntax_error() == finding.is_about_syntax
}

/// An extension's vendor can differ between versions of LLVM, as `SPV_INTEL_` has become
/// `SPV_ALTERA_` for some.
fn without_vendor(extension: &str) -> &str {
    extension.splitn(3, '_').last().unwrap_or(extension)
}

fn confirm(finding: &mut Finding, fault: &Fault, relation: Relation) {
    let diagnostic = &mut finding.diagnostic;
    diagnostic.severity = Severity::Error;
    diagnostic.silent = false;
    diagnostic.notes.push(fault.words.clone());
    if let Some(ours) = &mut finding.extension
        && let Some(theirs) = &fault.extension
    {
        diagnostic.message = diagnostic.message.replace(&*ours, theirs);
        ours.clone_from(theirs);
    }
    let place = fault.diagnostic.span;
    let is_linked = diagnostic.related.iter().any(|related| related.span.meets(place));
    if relation == Relation::Consequence && !is_linked {
        let label = format!("{} fails here", fault.diagnostic.source.name());
        *diagnostic = diagnostic.clone().related(place, label);
    }
}

/// What is left of a finding that no fault confirms.
fn weigh(mut finding: Finding, evidence: &Evidence) -> Option<Finding> {
    match (evidence, finding.claim) {
        (Evidence::None, _) | (Evidence::Accepted, Claim::Advice | Claim::Silent) => Some(finding),
        (Evidence::InOutput, claim) => {
            finding.diagnostic.silent = claim != Claim::Advice;
            Some(finding)
        }
        (Evidence::Accepted, Claim::Refused) => withdraw(finding, "the tools accept this text"),
        (Evidence::Accepted, Claim::Invalid) => withdraw(finding, "spirv-val accepts the SPIR-V"),
        (Evidence::NotInOutput, _) => withdraw(finding, "the output does not have the fault"),
    }
}

/// A finding that other consumers of the module would bear out stays, as a warning.
fn withdraw(finding: Finding, reason: &str) -> Option<Finding> {
    let diagnostic = &finding.diagnostic;
    tracing::info!(
        code = diagnostic.code,
        prediction = ?diagnostic.message,
        stays_as_warning = finding.outlives_acceptance,
        "prediction withdrawn: {reason}"
    );
    if finding.outlives_acceptance { Some(finding.softened()) } else { None }
}
