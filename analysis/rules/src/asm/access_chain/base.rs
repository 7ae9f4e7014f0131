use spirv_lens_spirv::asm::{Chain, Inst};
use spirv_lens_spirv::{Op, ReadInst};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::code;

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/base") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let chain = instruction.chain().filter(|_| !instruction.is(Op::SpecConstantOp))?;
    let base = instruction.resolve(chain.base)?;
    let message = if chain.is_untyped {
        untyped_fault(context, chain.container?, base)
    } else {
        let is_untyped = base.ty()?.is(Op::TypeUntypedPointerKHR);
        let advice = "is an untyped pointer, which takes `OpUntypedAccessChainKHR`";
        if is_untyped { Some(format!("{} {advice}", code(base.name()))) } else { None }
    };
    let message = message.or_else(|| element_fault(context, instruction, chain, base))?;
    Some(RULE.error_on(instruction, chain.base, message))
}

/// An array of blocks is an array of resources, and no memory that can be read as another type.
fn untyped_fault(context: &Context, container: Inst, base: Inst) -> Option<String> {
    if container.storage_class().is_some() {
        return Some(format!(
            "an untyped chain cannot go through a pointer, as {} is",
            describe(container)
        ));
    }
    let declared = match base.op()? {
        Op::Variable => base.ty()?.pointee()?,
        Op::UntypedVariableKHR => base.input_type(1)?,
        _ => return None,
    };
    let is_array_of_blocks = |ty: Inst| {
        let element = ty.input_type(0).filter(|_| ty.is(Op::TypeArray));
        element.is_some_and(|element| context.declared.decorations.is_block(element))
    };
    if declared == container || !(is_array_of_blocks(declared) || is_array_of_blocks(container)) {
        return None;
    }
    Some(format!(
        "an array of blocks is read only as its own type, but {} is {} and the chain goes through {}",
        code(base.name()),
        describe(declared),
        describe(container)
    ))
}

/// For the forms that step from the base to one of its neighbours.
fn element_fault(context: &Context, instruction: Inst, chain: Chain, base: Inst) -> Option<String> {
    let (declared, name) = (context.declared, code(base.name()));
    let element = instruction.resolve(chain.element?)?;
    let (pointer, class) = (base.ty()?, base.ty()?.storage_class()?);
    if element.constant().is_some_and(|step| step != 0)
        && declared.decorations.is_block(chain.container?)
    {
        return Some(format!(
            "{name} points to a block, which has no neighbours: the element has to be 0"
        ));
    }
    let is_laid_out = match class {
        "Uniform" | "StorageBuffer" | "PhysicalStorageBuffer" | "PushConstant" => true,
        "Workgroup" => declared.has("WorkgroupMemoryExplicitLayoutKHR"),
        _ => false,
    };
    let lacks = |decoration: &str| declared.decorations.lacks(pointer, decoration);
    if declared.has("Shader") && is_laid_out && lacks("ArrayStride") && lacks("ArrayStrideIdEXT") {
        return Some(format!(
            "nothing says how far the neighbours of {name} are apart: its type {} needs an ArrayStride",
            code(pointer.name())
        ));
    }
    let has_neighbours = matches!(class, "Workgroup" | "StorageBuffer" | "PhysicalStorageBuffer");
    if context.is_vulkan && !has_neighbours && !chain.is_untyped {
        return Some(format!("{name} points into {class}, where Vulkan has no pointer arithmetic"));
    }
    None
}
