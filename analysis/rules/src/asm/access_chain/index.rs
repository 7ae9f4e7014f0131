use spirv_lens_spirv::asm::{Chain, Inst, Operand, StepError};
use spirv_lens_spirv::{Op, ReadInst};

use super::reached;
use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::{code, counted};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/index") };

fn check(context: &Context, instruction: Inst) -> Option<Finding> {
    let chain = instruction.chain()?;
    let base_type = instruction.resolve(chain.base)?.ty()?;
    if base_type.storage_class().is_none() {
        let name = code(instruction.text_of(chain.base));
        let message = format!("the base must be a pointer, and {name} is {}", describe(base_type));
        return Some(RULE.error_on(instruction, chain.base, message));
    }
    for index in chain.element.into_iter().chain(chain.indices) {
        if let Some(ty) = instruction.resolve(index).and_then(Inst::ty)
            && !ty.is(Op::TypeInt)
        {
            let name = code(instruction.text_of(index));
            let message = format!("an index must be an integer, and {name} is {}", describe(ty));
            return Some(RULE.error_on(instruction, index, message));
        }
    }
    check_steps(instruction, chain).or_else(|| negative_index(context, instruction, chain))
}

fn negative_index<'a>(
    context: &Context,
    instruction: Inst<'a>,
    chain: Chain<'a>,
) -> Option<Finding> {
    let class = instruction.ty()?.storage_class()?;
    if !context.declared.is_logical(class) || context.declared.has_relaxed_pointers() {
        return None;
    }
    let is_negative = |index: &&Operand| {
        instruction.resolve(index).is_some_and(|value| {
            let is_signed = value.is(Op::Constant) && value.ty().is_some_and(Inst::is_signed);
            is_signed && value.integer(0).is_some_and(|bits| bits.cast_signed() < 0)
        })
    };
    let index = chain.indices.iter().find(is_negative)?;
    let name = code(instruction.text_of(index));
    let message = format!("{name} is negative, and under logical addressing no index may be");
    Some(RULE.error_on(instruction, index, message))
}

/// Blames the first index that selects nothing.
fn check_steps<'a>(instruction: Inst<'a>, chain: Chain<'a>) -> Option<Finding> {
    let (steps, Some(error)) = instruction.walk(chain) else { return None };
    let index = chain.indices.get(steps.len())?;
    let container = reached(chain, &steps)?;
    let message = match error {
        StepError::NotComposite => format!(
            "this index is one too many: after {} the chain has reached {}, which has no parts",
            counted(steps.len(), "step"),
            describe(container)
        ),
        StepError::NotConstant => format!(
            "a member of {} must be chosen by an `OpConstant`, and {} is none",
            describe(container),
            code(instruction.text_of(index))
        ),
        StepError::OutOfRange(member) => format!(
            "member {} is out of range: {} has {}",
            member.cast_signed(),
            describe(container),
            counted(container.operands().len(), "member")
        ),
        StepError::Unknown => return None,
    };
    Some(RULE.error_on(instruction, index, message))
}
