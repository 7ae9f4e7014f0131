use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("cast/rounding-mode") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let declared = context.declared;
    if !declared.decorations.has_rounding_modes || !instruction.in_function() {
        return None;
    }
    let mode = declared.decorations.rounding_mode(instruction)?;
    let why = if declared.has("Shader") {
        in_a_shader(context, instruction, mode)
    } else {
        in_a_kernel(context, instruction)
    };
    let message = format!("{} has an FPRoundingMode, but {}", code(instruction.name()), why?);
    Some(RULE.error(instruction, instruction.head(), message))
}

fn in_a_shader(context: &Context, conversion: Inst, mode: &str) -> Option<&'static str> {
    if !conversion.is(Op::FConvert) {
        return Some("in a shader only `OpFConvert` takes one");
    }
    if context.is_vulkan && !matches!(mode, "RTE" | "RTZ") {
        return Some("Vulkan has only RTE and RTZ");
    }
    let id = conversion.key()?;
    let is_stored = |each: &Inst| each.is(Op::Store) && each.operand_id(1) == Some(id);
    let mut stores = context.module.instructions_of(conversion.chunk).filter(is_stored);
    if conversion.ty()?.scalar().width() != Some(16) && stores.next().is_some() {
        return Some("in a shader that is only for storing a float of 16 bits");
    }
    None
}

fn in_a_kernel(context: &Context, instruction: Inst) -> Option<&'static str> {
    if !context.declared.has("Kernel") {
        return None;
    }
    let is_root = instruction.extended().is_some_and(|(_, function)| function.name == "sqrt");
    if (is_root || instruction.is(Op::FDiv)) && !context.declared.has("RoundedDivideSqrtINTEL") {
        return Some("on a division or a root that needs the capability RoundedDivideSqrtINTEL");
    }
    None
}
