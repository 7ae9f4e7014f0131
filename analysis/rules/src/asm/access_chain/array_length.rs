use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/array-length") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let is_untyped = match instruction.op()? {
        Op::ArrayLength => false,
        Op::UntypedArrayLengthKHR => true,
        _ => return None,
    };
    let result = instruction.ty()?;
    if !result.is(Op::TypeInt) || result.is_signed() || !matches!(result.width(), Some(32 | 64)) {
        let message = format!(
            "a length is an unsigned integer of 32 or 64 bits, and the result type is {}",
            describe(result)
        );
        return Some(RULE.error_on(instruction, instruction.result_type()?, message));
    }

    // The untyped form names the struct before its pointer.
    let [pointer, member] = instruction.operands().get(usize::from(is_untyped)..)? else {
        return None;
    };
    let pointer_type = instruction.resolve(pointer)?.ty()?;
    let wanted = if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer };
    let structure = if is_untyped { instruction.input_type(0) } else { pointer_type.pointee() };
    if !pointer_type.is(wanted) || !structure?.is(Op::TypeStruct) {
        let name = code(instruction.text_of(pointer));
        let message =
            format!("this needs a pointer to a struct, and {name} is {}", describe(pointer_type));
        return Some(RULE.error_on(instruction, pointer, message));
    }

    let structure = structure?;
    let last = structure.length()?.checked_sub(1)?;
    if !structure.member(Some(last)).ok()?.is(Op::TypeRuntimeArray) {
        let message = format!("{} does not end in a runtime array", describe(structure));
        return Some(RULE.error_on(instruction, pointer, message));
    }
    if instruction.integer(instruction.operands().len() - 1)? != last {
        let message =
            format!("the runtime array of {} is its last member, {last}", code(structure.name()));
        return Some(RULE.error_on(instruction, member, message));
    }
    let is_constant_buffer = pointer_type.storage_class() == Some("Uniform")
        && context.declared.decorations.has(structure, "Block");
    if context.is_vulkan && is_constant_buffer {
        let message = "Vulkan does not give the length of an array in a constant buffer";
        return Some(RULE.error_on(instruction, pointer, message));
    }
    None
}
