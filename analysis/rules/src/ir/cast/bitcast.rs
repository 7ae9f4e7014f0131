use spirv_lens_llvm::{Opcode, Type};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: &[Opcode::BitCast], operation: Some(check), ..Rule::new("cast/bitcast") };

fn check(_: &Check, at: &At) -> Option<Finding> {
    if at.opcode != Opcode::BitCast || at.is_constant {
        return None;
    }
    // The backend folds the cast of a constant.
    let source =
        at.operands.first().filter(|source| source.local().is_some() && source.ty != at.ty)?;
    let booleans = [&source.ty, &at.ty].into_iter().find(|ty| is_vector_of_booleans(ty))?;
    let message =
        format!("a boolean has no bits in SPIR-V, so {} cannot be bitcast", code(booleans));
    let note = "take the lanes one by one: join them with `and` or `or`, or with `zext` and shifts";
    Some(RULE.finding(Claim::Refused, at.span, message).note(note))
}

fn is_vector_of_booleans(ty: &Type) -> bool {
    matches!(ty, Type::Vector(vector) if vector.length > 1 && vector.element == Type::I1)
}
