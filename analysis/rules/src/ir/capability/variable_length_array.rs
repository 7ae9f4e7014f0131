use spirv_lens_base::{Edit, Span, Symptom};
use spirv_lens_llvm::{Opcode, Operand};

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::Alloca, Opcode::Call, Opcode::Invoke, Opcode::CallBr],
    operation: Some(check),
    ..Rule::new("capability/variable-length-array")
};

const EXTENSION: &str = "SPV_INTEL_variable_length_array";

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode == Opcode::Alloca {
        return alloca(check, at);
    }
    if !at.calls("llvm.stackrestore") || check.has_extension(EXTENSION) {
        return None;
    }
    let finding = RULE.missing_extension(Claim::Refused, at.span, "`llvm.stackrestore`", EXTENSION);
    Some(finding.with_symptom(Symptom::StackIntrinsic))
}

fn alloca(check: &Check, at: &At) -> Option<Finding> {
    let count = at.operands.first()?;
    if count.integer() == Some(1) || check.has_extension(EXTENSION) {
        return None;
    }
    let what = format!("an `alloca` of {} elements", check.quote(count));
    let finding = RULE.missing_extension(Claim::Refused, at.span, &what, EXTENSION);
    let Some(length @ 1..) = count.unsigned_integer() else {
        return Some(finding.with_symptom(Symptom::StackIntrinsic));
    };
    let array = format!("[{length} x {}]", at.element_type()?);
    Some(finding.fix(format!("Allocate one {array}"), allocate(check, at, count, &array)))
}

/// Puts `array` in the place of the element type and the count.
fn allocate(check: &Check, at: &At, count: &Operand, array: &str) -> Option<Vec<Edit>> {
    let start = at.view.opcode_span()?.start;
    let keywords = check.text(Span::new(start, at.view.element_type_span()?.start));
    let old = check.span(Span::new(start, count.span.end));
    Some(vec![Edit::replace(old, format!("{keywords}{array}"))])
}
