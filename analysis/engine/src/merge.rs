//! Joins the two tiers: one diagnostic for each fault, in the rule's words, with the tools as the
//! authority.

use spirv_lens_backend::Fault;
use spirv_lens_base::Severity;
use spirv_lens_rules::{Claim, Finding};

/// What the tools have made of a finding that none of their failures matches.
pub(crate) enum Standing {
    /// They did not get as far as its place.
    Open,
    Accepted,
    /// They accepted it, and the output shows whether it is wrong all the same.
    Judged(bool),
}

/// How well a failure fits a finding. The best comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    SamePlace,
    Symptom,
    Consequence,
}

pub(crate) fn merge(
    mut findings: Vec<Finding>,
    faults: &[Fault],
    mut standing: impl FnMut(&mut Finding) -> Standing,
) -> Vec<Finding> {
    let (mut is_confirmed, mut unexplained) = (vec![false; findings.len()], Vec::new());
    for fault in faults {
        let fits = findings.iter().enumerate().filter_map(|(index, finding)| {
            Some((fit(finding, fault)?, finding.diagnostic.severity, index))
        });
        match fits.min() {
            Some((fit, _, index)) if !std::mem::replace(&mut is_confirmed[index], true) => {
                confirm(&mut findings[index], fault, &fit)
            }
            Some(_) => {}
            None => unexplained.push(Finding {
                extension: fault.extension.clone(),
                ..fault.diagnostic.clone().into()
            }),
        }
    }
    let decide = |(mut finding, is_confirmed): (Finding, bool)| match if is_confirmed {
        Standing::Open
    } else {
        standing(&mut finding)
    } {
        Standing::Open => Some(finding),
        Standing::Accepted if matches!(finding.claim, Claim::Advice | Claim::Silent) => {
            Some(finding)
        }
        Standing::Judged(true) => {
            finding.diagnostic.silent = finding.claim != Claim::Advice;
            Some(finding)
        }
        Standing::Accepted | Standing::Judged(false) => {
            finding.outlives_acceptance.then(|| finding.softened())
        }
    };
    findings.into_iter().zip(is_confirmed).filter_map(decide).chain(unexplained).collect()
}

fn fit(finding: &Finding, fault: &Fault) -> Option<Fit> {
    let (ours, theirs) = (&finding.diagnostic, &fault.diagnostic);
    let is_here =
        ours.span.meets(theirs.span) || finding.site.is_some_and(|site| site.meets(theirs.span));
    // These name no cause, so they may be the effect of anything.
    let is_vague = !matches!(
        theirs.code,
        "backend/cannot-legalize" | "backend/missing-extension" | "backend/timeout"
    );
    let vendorless = |extension: &str| extension.splitn(3, '_').last().map(str::to_owned);
    let same_extension = finding
        .extension
        .as_deref()
        .map(vendorless)
        .zip(fault.extension.as_deref().map(vendorless))
        .map(|(a, b)| a == b);
    let is_possible = !fault.is_tolerated()
        && theirs.code != "backend/too-old"
        && same_extension != Some(false)
        && (!theirs.source.is_compiler()
            || (theirs.code == "syntax/parse") == finding.is_about_syntax);
    match finding.claim {
        _ if !is_possible => None,
        Claim::Advice => (ours.span == theirs.span
            && ours.severity == Severity::Warning
            && finding.subject.is_none()
            && is_vague)
            .then_some(Fit::SamePlace),
        Claim::Silent => (ours.span.meets(theirs.span) && is_vague).then_some(Fit::SamePlace),
        _ if is_here => Some(Fit::SamePlace),
        _ if finding.symptom.as_ref().is_some_and(|words| fault.words.contains(words)) => {
            Some(Fit::Symptom)
        }
        _ => ((is_vague || finding.subject.is_some())
            && finding.covers.iter().any(|span| span.meets(theirs.span)))
        .then_some(Fit::Consequence),
    }
}

fn confirm(finding: &mut Finding, fault: &Fault, fit: &Fit) {
    let diagnostic = &mut finding.diagnostic;
    (diagnostic.severity, diagnostic.silent) = (Severity::Error, false);
    diagnostic.notes.push(fault.words.clone());
    // An extension's name can differ between versions of LLVM.
    if let (Some(ours), Some(theirs)) = (&mut finding.extension, &fault.extension) {
        diagnostic.message = diagnostic.message.replace(&*ours, theirs);
        ours.clone_from(theirs);
    }
    let span = fault.diagnostic.span;
    if *fit == Fit::Consequence
        && !diagnostic.related.iter().any(|related| related.span.meets(span))
    {
        *diagnostic = diagnostic
            .clone()
            .related(span, format!("{} fails here", fault.diagnostic.source.name()));
    }
}
