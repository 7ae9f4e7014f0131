use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, StepError};

use crate::Finding;
use crate::asm::{Context, Rule, describe};
use crate::wording::{code, counted};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("access-chain/index") };

fn check(_: &Context, instruction: Inst) -> Option<Finding> {
    let chain = instruction.chain()?;
    let error = |operand, message: String| {
        Some(RULE.error(instruction, instruction.span_of(operand), message))
    };
    let base = instruction.resolve(chain.base)?.ty()?;
    if base.storage_class().is_none() {
        return error(
            chain.base,
            format!(
                "the base must be a pointer, and {} is {}",
                code(instruction.text_of(chain.base)),
                describe(base)
            ),
        );
    }
    for index in chain.element.into_iter().chain(chain.indices) {
        if let Some(ty) =
            instruction.resolve(index).and_then(Inst::ty).filter(|ty| !ty.is(Op::TypeInt))
        {
            return error(
                index,
                format!(
                    "an index must be an integer, and {} is {}",
                    code(instruction.text_of(index)),
                    describe(ty)
                ),
            );
        }
    }
    let (steps, stop) = instruction.walk(chain);
    let (index, container) = (
        chain.indices.get(steps.len())?,
        steps.last().map(|last| last.selected).or(chain.container)?,
    );
    let message = match stop? {
        StepError::NotComposite => {
            format!(
                "this index is one too many: after {} the chain has reached {}, which has no parts",
                counted(steps.len(), "step"),
                describe(container)
            )
        }
        StepError::NotConstant => format!(
            "a member of {} must be chosen by an `OpConstant`, and {} is none",
            describe(container),
            code(instruction.text_of(index))
        ),
        StepError::OutOfRange(index) => {
            format!(
                "member {} is out of range: {} has {}",
                index.cast_signed(),
                describe(container),
                counted(container.operands().len(), "member")
            )
        }
        StepError::Unknown => return None,
    };
    error(index, message)
}
