//! Puts together what the rules and SPIRV-Tools say of assembly.

use spirv_lens_base::Cancel;
use spirv_lens_rules::{Claim, Finding};

use super::view::Asm;
use crate::check::merge::{Evidence, merge};
use crate::check::report::Report;
use crate::error::Error;

pub(crate) fn provisional_reports(asm: Asm) -> Vec<Report> {
    findings(asm).into_iter().map(Report::from).chain(shortfalls(asm)).collect()
}

pub(crate) fn merged_reports(asm: Asm, cancel: &Cancel) -> Result<Vec<Report>, Error> {
    let validation = asm.validation(cancel)?;
    let is_assembled = validation.binary.is_some();
    let evidence = |finding: &mut Finding| {
        if validation.is_valid || (finding.claim == Claim::Refused && is_assembled) {
            Evidence::Accepted
        } else {
            Evidence::None
        }
    };
    let mut reports = merge(findings(asm), &asm.faults(cancel)?, evidence);
    reports.extend(shortfalls(asm));
    Ok(reports)
}

/// They are not merged, since they explain no failure of a tool.
fn shortfalls(asm: Asm) -> impl Iterator<Item = Report> {
    asm.shortfalls().iter().cloned().map(Report::from)
}

fn findings(asm: Asm) -> Vec<Finding> {
    let mut findings = asm.checked().findings().clone();
    if asm.document().binary().is_some() {
        // The text is our own disassembly, which no assembler is going to read.
        findings.retain(|finding| finding.claim != Claim::Refused);
    }
    findings
}
