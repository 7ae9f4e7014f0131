use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use super::Cast;
use crate::Finding;
use crate::asm::{Context, Rule, describe};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/pointer-integer") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let cast = Cast::of(instruction, |op| matches!(op, Op::ConvertPtrToU | Op::ConvertUToPtr))?;
    let op = cast.op;
    let source = (cast.from, cast.source_span);
    let result = (cast.to, cast.type_span);
    let (pointer, pointer_span) = if op == Op::ConvertPtrToU { source } else { result };
    let (integer, integer_span) = if op == Op::ConvertPtrToU { result } else { source };

    let Some(class) = pointer.scalar().storage_class() else {
        let message = format!("`Op{op:?}` needs a pointer here, and this is {}", describe(pointer));
        return Some(RULE.error(instruction, pointer_span, message));
    };
    if !integer.scalar().is(Op::TypeInt) {
        let message =
            format!("`Op{op:?}` needs an integer here, and this is {}", describe(integer));
        return Some(RULE.error(instruction, integer_span, message));
    }
    if context.declared.is_logical(class) {
        let message = format!("a {class} pointer has no address under logical addressing");
        return Some(RULE.error(instruction, pointer_span, message));
    }
    let message = if cast.to.components() > 1 && cast.from.components() != cast.to.components() {
        format!(
            "`Op{op:?}` keeps the number of components, but {} and {}",
            cast.source_is(),
            cast.result_is()
        )
    } else if op == Op::ConvertPtrToU && integer.scalar().is_signed() {
        format!("`Op{op:?}` gives an unsigned integer, but {}", cast.result_is())
    } else if context.is_vulkan
        && class == "PhysicalStorageBuffer"
        && integer.scalar().width()? != 64
    {
        format!("in Vulkan an address has 64 bits, and this is {}", describe(integer))
    } else {
        return None;
    };
    Some(RULE.error(instruction, integer_span, message))
}
