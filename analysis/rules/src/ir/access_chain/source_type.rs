use spirv_lens_base::Symptom;
use spirv_lens_llvm::{Opcode, Operand, Type};

use super::{Chain, reindex, wrong_offset};
use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::GetElementPtr],
    operation: Some(check),
    holds_in: Some(wrong_offset::holds_in),
    ..Rule::new("access-chain/source-type")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)?;
    let (first, rest) = chain.indices.split_first()?;
    if chain.byte_offset.is_some() || first.integer() != Some(0) || *chain.source == chain.pointee {
        return None;
    }
    // The backend keeps the indices and applies them to the real pointee. For a local that can come
    // out right.
    let is_local = chain.base.global().is_none();
    if is_local && selects_same_type(check, chain.source, &chain.pointee, rest) {
        return None;
    }

    let message = format!("this indexes {} as {}", chain.describe_base(check), code(chain.source));
    let finding = RULE
        .finding(Claim::Invalid, at.span, message)
        .note("logical addressing has no pointer casts")
        .with_symptom(Symptom::InitializerType);
    Some(reindex::offer(check, at, &chain, finding))
}

/// Whether `indices` lead to the same type in both, or lead nowhere in both.
fn selects_same_type(check: &Check, one: &Type, other: &Type, indices: &[Operand]) -> bool {
    match (check.module.path_of(one, indices), check.module.path_of(other, indices)) {
        (Some(one), Some(other)) => {
            one.last().map(|step| &step.selected) == other.last().map(|step| &step.selected)
        }
        (None, None) => true,
        _ => false,
    }
}
