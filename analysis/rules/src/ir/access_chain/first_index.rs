use spirv_lens_llvm::Type;

use super::{Chain, wrong_offset};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    operation: Some(check),
    holds_in: Some(wrong_offset::holds_in),
    ..Rule::new("access-chain/first-index")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)
        .filter(|chain| chain.byte_offset.is_none() && chain.indices[0].integer() != Some(0))?;
    let holds_source = |ty: &Type| matches!(check.module.resolve(ty), Type::Array(each) | Type::Vector(each) if each.element == *chain.source);
    // The backend reads a step through the elements of an array as an index into it.
    if holds_source(&chain.pointee) && matches!(chain.pointee, Type::Array(_)) {
        return None;
    }
    let (first, base) = (check.quote(&chain.indices[0]), chain.describe_base(check));
    let producer = chain.base.operation(check.function);
    let is_buffer_element = producer.is_some_and(|call| call.calls("llvm.spv.resource.getpointer"));
    let is_dropped = *chain.source == chain.pointee && !is_buffer_element;
    let message = if is_dropped {
        format!(
            "the backend drops the first index {first}, so this points into {} itself",
            check.quote(chain.base)
        )
    } else {
        format!("the first index {first} steps over whole {}s from {base}", code(chain.source))
    };
    let finding =
        RULE.finding(if is_dropped { Claim::Silent } else { Claim::Invalid }, at.span, message);
    let finding = finding.note("logical addressing has no pointer arithmetic: an access chain can only select a part of what its base points to");
    if let Some(zeros) = chain.descent(check, holds_source) {
        let edits =
            chain.retyped(check, at, zeros.into_iter().chain(Chain::written(check, chain.indices)));
        return Some(finding.fix(format!("Index from {}", chain.pointee), edits));
    }
    Some(finding.note(if is_buffer_element {
        "pass the index to `llvm.spv.resource.getpointer`"
    } else {
        "index from the enclosing array"
    }))
}
