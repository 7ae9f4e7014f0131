use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::Inst;

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/pointer-integer") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| matches!(op, Op::ConvertPtrToU | Op::ConvertUToPtr))?;
    let (op, sides) = (cast.op, [(cast.from, cast.source_span), (cast.to, cast.type_span)]);
    let [(pointer, pointer_span), (integer, integer_span)] =
        if op == Op::ConvertPtrToU { sides } else { [sides[1], sides[0]] };
    let (span, message) = match pointer.scalar().storage_class() {
        None => (
            pointer_span,
            format!("`Op{op:?}` needs a pointer here, and this is {}", describe(pointer)),
        ),
        Some(_) if !integer.scalar().is(Op::TypeInt) => (
            integer_span,
            format!("`Op{op:?}` needs an integer here, and this is {}", describe(integer)),
        ),
        Some(class) if context.is_logical(class) => {
            (pointer_span, format!("a {class} pointer has no address under logical addressing"))
        }
        Some(_) => return None,
    };
    Some(RULE.error(instruction, span, message))
}
