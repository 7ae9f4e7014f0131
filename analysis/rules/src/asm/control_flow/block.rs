use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("control-flow/block") };

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let module = context.module;
    if !module[chunk].is_function {
        return Vec::new();
    }
    let mut findings = Vec::new();
    // The label of the block that still waits for its terminator.
    let mut open_block = None;
    // `None` after an unknown opcode, which may be a misspelled terminator or `OpFunctionEnd`.
    let mut previous = None;
    for instruction in module.instructions_of(chunk) {
        if let Some(previous) = previous {
            findings.extend(match open_block {
                Some(label) => missing_terminator(label, previous, instruction),
                None => missing_label(previous, instruction),
            });
        }
        if instruction.is(Op::Label) {
            open_block = Some(instruction);
        } else if instruction.ends_block() {
            open_block = None;
        }
        previous = if instruction.opcode().is_some() { Some(instruction) } else { None };
    }
    if let Some(last) = previous
        && !last.is(Op::FunctionEnd)
    {
        let message = "the function ends here without `OpFunctionEnd`";
        let finding = RULE.error(last, last.span(), message);
        findings.push(finding.with_symptom(Symptom::FunctionStructure));
    }
    findings
}

fn missing_terminator(label: Inst, last: Inst, next: Inst) -> Option<Finding> {
    if !is_block_boundary(next) {
        return None;
    }
    let message = format!(
        "the block {} ends here without a terminator, such as `OpBranch` or `OpReturn`",
        code(label.name())
    );
    Some(RULE.error(last, last.span(), message).covering([next.span(), label.span()]))
}

fn missing_label(previous: Inst, instruction: Inst) -> Option<Finding> {
    // What has no section of its own, such as `OpLine`, may stand between blocks.
    if !previous.ends_block() || is_block_boundary(instruction) || instruction.section().is_none() {
        return None;
    }
    let message = "the block before has ended, so this needs an `OpLabel` before it";
    Some(RULE.error(instruction, instruction.opcode_span(), message))
}

fn is_block_boundary(instruction: Inst) -> bool {
    matches!(instruction.op(), Some(Op::Label | Op::FunctionEnd))
}
