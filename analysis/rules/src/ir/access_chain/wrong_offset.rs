//! Compares the bytes that each access chain of the output addresses with those of its
//! `getelementptr`.

use spirv_lens_base::OptLevel;
use spirv_lens_llvm::{Instruction, ItemId};

use super::reach::Comparison;
use crate::ir::{Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { output: Some(check), ..Rule::new("access-chain/wrong-offset") };

fn check(output: &Output) -> Vec<Finding> {
    let context = output.context;
    // With optimisation, llc moves parts of an offset from one `getelementptr` to another.
    let is_optimised = context.target.is_some_and(|target| target.opt_level != OptLevel::default());
    if !context.is_shader() || is_optimised {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for (id, function) in context.module.definitions() {
        for instruction in function.instructions() {
            findings.extend(check_instruction(output, id, instruction));
        }
    }
    findings
}

fn check_instruction(output: &Output, id: ItemId, instruction: &Instruction) -> Option<Finding> {
    let Comparison { meant, actual } = Comparison::of(output, id, instruction)?;
    if meant.has_same_bytes(&actual) {
        return None;
    }
    let span = output.context.module.absolute(id, instruction.span);
    let message = format!("this addresses {meant}, but its access chain addresses {actual}");
    let note = if output.has_replaced_layout {
        "the file's `target datalayout` aligns vectors otherwise than this backend does: that \
         changed with LLVM 23"
    } else {
        "llc and spirv-val accept it, so this is a bug in the backend"
    };
    Some(RULE.finding(Claim::Silent, span, message).note(note).with_site(span))
}

/// Whether the access chain for a finding's instruction misses what the IR addresses.
pub(super) fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let Some((id, instruction)) = output.instruction_of(finding) else { return false };
    let Some(Comparison { meant, actual }) = Comparison::of(output, id, instruction) else {
        return false;
    };
    let note = if actual.overruns {
        "the access chain in the output has an index that is out of bounds".to_owned()
    } else if !meant.has_same_bytes(&actual) {
        format!("the IR addresses {meant}, and the output {actual}")
    } else {
        return false;
    };
    finding.diagnostic.notes.push(note);
    true
}
