use spirv_lens_base::Symptom;
use spirv_lens_llvm::{Opcode, Type};

use super::{Chain, reindex, wrong_offset};
use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::GetElementPtr],
    operation: Some(check),
    holds_in: Some(wrong_offset::holds_in),
    ..Rule::new("access-chain/first-index")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)?;
    if chain.byte_offset.is_some() || chain.indices[0].integer() == Some(0) {
        return None;
    }
    // The backend reads a step through the elements of an array as an index into it.
    if matches!(chain.pointee, Type::Array(_)) && chain.steps_through(check, &chain.pointee) {
        return None;
    }

    let producer = chain.base.operation(check.function);
    let is_buffer_element = producer.is_some_and(|call| call.calls("llvm.spv.resource.getpointer"));
    let first = check.quote(&chain.indices[0]);
    let finding = if *chain.source == chain.pointee && !is_buffer_element {
        let base = check.quote(chain.base);
        let message =
            format!("the backend drops the first index {first}, so this points into {base} itself");
        RULE.finding(Claim::Silent, at.span, message)
    } else {
        let source = code(chain.source);
        let base = chain.describe_base(check);
        let message = format!("the first index {first} steps over whole {source}s from {base}");
        RULE.finding(Claim::Invalid, at.span, message).with_symptom(Symptom::LateCrash)
    };
    let finding = finding.note(
        "logical addressing has no pointer arithmetic: an access chain can only select a part of \
         what its base points to",
    );

    let finding = reindex::offer(check, at, &chain, finding);
    if !finding.diagnostic.fixes.is_empty() {
        return Some(finding);
    }
    if is_buffer_element {
        return Some(finding.note("pass the index to `llvm.spv.resource.getpointer`"));
    }
    Some(finding.note("index from the enclosing array"))
}
