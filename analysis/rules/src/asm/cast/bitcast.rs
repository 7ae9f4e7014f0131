use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/bitcast") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| op == Op::Bitcast)?;
    let bits = |ty: Inst| ty.scalar().width()?.checked_mul(ty.components());
    let has_no_bits = |ty: Inst| {
        matches!(
            ty.scalar().op(),
            Some(Op::TypeBool | Op::TypeStruct | Op::TypeArray | Op::TypeMatrix | Op::TypeVoid)
        )
    };
    let pointer = [cast.from, cast.to].into_iter().find_map(Inst::storage_class);
    let is_untyped = [cast.from, cast.to].iter().any(|ty| ty.is(Op::TypeUntypedPointerKHR));
    let why = match (bits(cast.from), bits(cast.to), pointer) {
        _ if has_no_bits(cast.from) || has_no_bits(cast.to) => {
            "it takes and gives only numbers, vectors of them, and pointers".to_owned()
        }
        (Some(from), Some(to), _) if from != to => {
            format!("one has {from} bits and the other {to}")
        }
        (.., Some(_)) if [cast.from, cast.to].iter().any(|ty| ty.scalar().is(Op::TypeFloat)) => {
            "a pointer converts only to a pointer or an integer".to_owned()
        }
        (.., Some(class)) if context.is_logical(class) && !is_untyped => {
            format!("a {class} pointer cannot be cast under logical addressing")
        }
        _ => return None,
    };
    Some(RULE.error(
        instruction,
        cast.source_span,
        format!("{}, and `OpBitcast` cannot make it {}: {why}", cast.source(), describe(cast.to)),
    ))
}
