//! What a capability rules out, or asks for besides.

use spirv_lens_base::{Edit, Symptom};
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::edits::add_capability;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("capability/conflict") };

const EXPLICIT_WORKGROUP: &str = "WorkgroupMemoryExplicitLayoutKHR";

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    match instruction.op()? {
        _ if context.declared.is_uncertain => None,
        Op::TypeInt => signed_in_kernel(context, instruction),
        Op::Capability => missing_memory_model(context, instruction),
        Op::EntryPoint => workgroup_blocks(context, instruction),
        _ => None,
    }
}

fn signed_in_kernel(context: &Context, ty: Inst) -> Option<Finding> {
    if !ty.is_signed() || !context.declared.has("Kernel") {
        return None;
    }
    let signedness = ty.operands().get(1)?;
    let message =
        "with the capability Kernel an integer type has no sign: instructions give it one";
    let edit = Edit::replace(ty.span_of(signedness), "0");
    Some(RULE.error_on(ty, signedness, message).guess("Change to 0", vec![edit]))
}

fn missing_memory_model(context: &Context, declaration: Inst) -> Option<Finding> {
    let declared = context.declared;
    let operand = declaration.operands().first()?;
    let finding = match declaration.enumerant(0)? {
        "VulkanMemoryModel" if declared.memory_model? != "Vulkan" => {
            let message = "this capability is only for a module whose `OpMemoryModel` is Vulkan";
            RULE.error_on(declaration, operand, message)
        }
        "CooperativeMatrixKHR" if declared.has("Shader") && !declared.has("VulkanMemoryModel") => {
            let message = "in a shader, cooperative matrices need the capability VulkanMemoryModel";
            RULE.error_on(declaration, operand, message)
        }
        _ => return None,
    };
    Some(finding.with_symptom(Symptom::Capability("VulkanMemoryModel".to_owned())))
}

/// Blocks in Workgroup storage all share the same memory.
fn workgroup_blocks(context: &Context, entry: Inst) -> Option<Finding> {
    let decorations = &context.declared.decorations;
    let mut variables = Vec::new();
    for operand in entry.operands() {
        if let Some(variable) = entry.resolve(operand)
            && variable.is(Op::Variable)
            && variable.enumerant(0) == Some("Workgroup")
        {
            variables.push((
                operand,
                variable,
                decorations.has(variable.ty()?.pointee()?, "Block"),
            ));
        }
    }
    let &(operand, block, _) = variables.iter().find(|(.., is_block)| *is_block)?;
    let symptom = Symptom::Capability(EXPLICIT_WORKGROUP.to_owned());
    if !context.declared.has(EXPLICIT_WORKGROUP) {
        let name = code(block.name());
        let message =
            format!("{name} is a Workgroup block, which needs the capability {EXPLICIT_WORKGROUP}");
        let edits = add_capability(context.module, EXPLICIT_WORKGROUP);
        let finding = RULE.error_on(entry, operand, message).with_symptom(symptom);
        return Some(finding.guess(format!("Add OpCapability {EXPLICIT_WORKGROUP}"), edits));
    }
    for &(operand, variable, is_block) in &variables {
        let why = if !is_block && !decorations.has_groups() {
            "is no block, and with one Workgroup block all have to be"
        } else if variables.len() > 1 && decorations.lacks(variable, "Aliased") {
            "shares its memory with the other Workgroup blocks, so it has to be Aliased"
        } else {
            continue;
        };
        let message = format!("{} {why}", code(variable.name()));
        return Some(RULE.error_on(entry, operand, message).with_symptom(symptom));
    }
    None
}
