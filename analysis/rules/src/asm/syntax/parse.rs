use spirv_lens_base::Span;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst, Value, misfit};

use crate::asm::{Context, Rule};
use crate::wording::{code, counted};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    chunk: Some(parser_errors),
    instruction: Some(check_operands),
    ..Rule::new("syntax/parse")
};

fn parser_errors(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let module = context.module;
    let mut findings = Vec::new();
    for error in module.errors_of(chunk) {
        if let Some(instruction) = module.instruction_before(error.span.start) {
            findings.push(malformed(instruction, error.span, error.message));
        }
    }
    findings
}

/// What the parser cannot see, because it is wrong only in the light of a type or an imported set.
fn check_operands(_: &Context, instruction: Inst) -> Option<Finding> {
    match instruction.op()? {
        Op::Constant | Op::SpecConstant => check_literals(instruction, instruction.ty()?),
        Op::Switch => check_literals(instruction, instruction.input(0)?.ty()?),
        Op::ExtInst => check_argument_count(instruction),
        _ => None,
    }
}

/// Each number in the instruction must be a value of the type `ty`.
fn check_literals(instruction: Inst, ty: Inst) -> Option<Finding> {
    for literal in instruction.operands().iter().filter(|operand| operand.value == Value::Number) {
        let text = instruction.text_of(literal);
        if let Some(why) = why_no_value(text, ty) {
            let span = instruction.span_of(literal);
            let message = format!("{} {why}", code(text));
            return Some(RULE.finding(Claim::Refused, instruction, span, message));
        }
    }
    None
}

fn why_no_value(literal: &str, ty: Inst) -> Option<String> {
    if ty.width().is_none() {
        return Some(format!("cannot be a {}, which is no integer or float type", code(ty.name())));
    }
    misfit(literal, ty)
}

fn check_argument_count(call: Inst) -> Option<Finding> {
    let ("GLSL.std.450" | "OpenCL.std", opcode) = call.extended()? else { return None };
    let [_set, name, arguments @ ..] = call.operands() else { return None };
    let is_variadic = opcode.operands.iter().any(|slot| slot.is_optional);
    if arguments.len() == opcode.operands.len() || is_variadic || call.has_raw_operand() {
        return None;
    }
    let wanted = counted(opcode.operands.len(), "operand");
    let message = format!("`{}` takes {wanted}, and this gives {}", opcode.name, arguments.len());
    Some(malformed(call, call.span_of(name), message))
}

/// spirv-as blames the next instruction for what this one lacks, so the finding covers that too.
fn malformed(instruction: Inst, span: Span, message: String) -> Finding {
    let next = instruction.next().map(Inst::span);
    RULE.finding(Claim::Refused, instruction, span, message).covering(next)
}
