use spirv_lens_base::{Edit, Span, Symptom};
use spirv_lens_llvm::Opcode;

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { operation: Some(check), ..Rule::new("capability/variable-length-array") };

const EXTENSION: &str = "SPV_INTEL_variable_length_array";

fn check(check: &Check, at: &At) -> Option<Finding> {
    let count = at
        .operands
        .first()
        .filter(|count| at.opcode == Opcode::Alloca && count.integer() != Some(1));
    if count.is_none() && !at.calls("llvm.stackrestore") || !check.lacks(EXTENSION) {
        return None;
    }
    let what = count.map_or("`llvm.stackrestore`".to_owned(), |count| {
        format!("an `alloca` of {} elements", check.quote(count))
    });
    let finding = RULE
        .finding(Claim::Refused, at.span, format!("{what} needs the extension {EXTENSION}"))
        .needs(EXTENSION);
    let Some((count, length)) =
        count.and_then(|count| Some((count, count.integer().filter(|&length| length > 0)?)))
    else {
        return Some(finding.with_symptom(Symptom::StackIntrinsic));
    };
    let start = at.instruction?.1.span.start;
    let keyword = start + check.text(Span::new(start, count.start)).rfind("alloca ")? as u32;
    let array = format!("[{length} x {}]", at.element_type()?);
    let edit =
        Edit::replace(check.span(Span::new(keyword, count.span.end)), format!("alloca {array}"));
    Some(finding.fix(format!("Allocate one {array}"), vec![edit]))
}
