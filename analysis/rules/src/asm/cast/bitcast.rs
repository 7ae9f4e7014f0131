use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Cast;
use crate::asm::{Context, Rule, describe};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/bitcast") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| op == Op::Bitcast)?;
    let Some(why) = why_impossible(context, cast.from, cast.to) else {
        return lost_bits(context, instruction, &cast);
    };
    let message = format!(
        "{}, and `OpBitcast` cannot make it {}: {why}",
        cast.source_is(),
        describe(cast.to)
    );
    Some(RULE.error(instruction, cast.source_span, message))
}

/// spirv-val does not compare the width of a pointer with that of an integer.
fn lost_bits(context: &Context, instruction: Inst, cast: &Cast) -> Option<Finding> {
    let (integer, _) =
        [(cast.to, cast.from), (cast.from, cast.to)].into_iter().find(|(integer, pointer)| {
            integer.scalar().is(Op::TypeInt) && pointer.storage_class().is_some()
        })?;
    let pointer_bits = match context.declared.addressing? {
        "Physical32" => 32,
        "Physical64" | "PhysicalStorageBuffer64" => 64,
        _ => return None,
    };
    let integer_bits = bits(integer).filter(|&bits| bits != pointer_bits)?;
    let message = format!(
        "`OpBitcast` keeps the number of bits, but a pointer has {pointer_bits} and {} has {integer_bits}",
        describe(integer)
    );
    let note = "`OpConvertPtrToU` and `OpConvertUToPtr` cut or extend an address";
    Some(RULE.finding(Claim::Silent, instruction, cast.source_span, message).note(note))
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
    if [from, to]
        .iter()
        .any(|ty| ty.components() > 1 && ty.scalar().width().is_some_and(|bits| bits != 32))
    {
        return Some("a vector that stands for a pointer has integers of 32 bits".to_owned());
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
