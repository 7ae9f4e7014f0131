use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst, SyntaxError, Value, misfit};

use crate::asm::{Context, Rule};
use crate::wording::{code, counted};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { chunk: Some(errors), instruction: Some(literals), ..Rule::new("syntax/parse") };

fn errors(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let module = context.module;
    let finding = |error: SyntaxError| {
        let instruction = module.instruction_before(error.span.start)?;
        // spirv-as blames the next instruction for what this one lacks.
        let next = instruction.next().map(Inst::span);
        Some(RULE.finding(Claim::Refused, instruction, error.span, error.message).covering(next))
    };
    module.errors_of(chunk).filter_map(finding).collect()
}

/// What is wrong only in the light of a type or an imported set.
fn literals(_: &Context, instruction: Inst) -> Option<Finding> {
    let (ty, numbers) = match instruction.op()? {
        Op::Constant | Op::SpecConstant => (instruction.ty()?, instruction.operands()),
        Op::Switch => (instruction.input(0)?.ty()?, instruction.operands()),
        Op::ExtInst => return extended_operands(instruction),
        _ => return None,
    };
    numbers.iter().filter(|operand| operand.value == Value::Number).find_map(|number| {
        let text = instruction.text_of(number);
        let why = if ty.width().is_some() {
            misfit(text, ty)?
        } else {
            format!("cannot be a {}, which is no integer or float type", code(ty.name()))
        };
        Some(RULE.finding(
            Claim::Refused,
            instruction,
            instruction.span_of(number),
            format!("{} {why}", code(text)),
        ))
    })
}

fn extended_operands(instruction: Inst) -> Option<Finding> {
    let (_, opcode) =
        instruction.extended().filter(|(set, _)| matches!(*set, "GLSL.std.450" | "OpenCL.std"))?;
    let (given, wanted) = (instruction.operands().len() - 2, opcode.operands.len());
    let is_fixed =
        opcode.operands.iter().all(|slot| !slot.is_optional) && !instruction.text().contains('!');
    (is_fixed && given != wanted).then(|| {
        let message = format!(
            "`{}` takes {}, and this gives {given}",
            opcode.name,
            counted(wanted, "operand")
        );
        let next = instruction.next().map(Inst::span);
        RULE.finding(
            Claim::Refused,
            instruction,
            instruction.span_of(&instruction.operands()[1]),
            message,
        )
        .covering(next)
    })
}
