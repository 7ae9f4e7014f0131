use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/bitcast") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| op == Op::Bitcast)?;
    let why = why_impossible(context, cast.from, cast.to)?;
    let message = format!(
        "{}, and `OpBitcast` cannot make it {}: {why}",
        cast.source_is(),
        describe(cast.to)
    );
    Some(RULE.error(instruction, cast.source_span, message))
}

fn why_impossible(context: &Context, from: Inst, to: Inst) -> Option<String> {
    if has_no_bits(from) || has_no_bits(to) {
        return Some("it takes and gives only numbers, vectors of them, and pointers".to_owned());
    }
    if let Some(from_bits) = bits(from)
        && let Some(to_bits) = bits(to)
        && from_bits != to_bits
    {
        return Some(format!("one has {from_bits} bits and the other {to_bits}"));
    }

    // The rest is about casts with a pointer on some side.
    let class = from.storage_class().or(to.storage_class())?;
    if from.scalar().is(Op::TypeFloat) || to.scalar().is(Op::TypeFloat) {
        return Some("a pointer converts only to a pointer or an integer".to_owned());
    }
    let is_untyped = from.is(Op::TypeUntypedPointerKHR) || to.is(Op::TypeUntypedPointerKHR);
    if context.declared.is_logical(class) && !is_untyped {
        return Some(format!("a {class} pointer cannot be cast under logical addressing"));
    }
    None
}

fn has_no_bits(ty: Inst) -> bool {
    matches!(
        ty.scalar().op(),
        Some(Op::TypeBool | Op::TypeStruct | Op::TypeArray | Op::TypeMatrix | Op::TypeVoid)
    )
}

/// The size of a number, or of a vector of numbers.
fn bits(ty: Inst) -> Option<u64> {
    ty.scalar().width()?.checked_mul(ty.components())
}
