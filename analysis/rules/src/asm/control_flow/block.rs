use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("control-flow/block") };

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let (module, mut findings) = (context.module, Vec::new());
    let mut open: Option<Inst> = None;
    for instruction in module.instructions_of(chunk).filter(|_| module[chunk].is_function) {
        let before = instruction
            .previous()
            .filter(|before| before.opcode().is_some() && before.chunk == chunk);
        match (instruction.op(), open.zip(before)) {
            (Some(Op::Label | Op::FunctionEnd), Some((label, last))) => {
                let message = format!(
                    "the block {} ends here without a terminator, such as `OpBranch` or `OpReturn`",
                    code(label.name())
                );
                findings.push(
                    RULE.error(last, last.span(), message)
                        .covering([instruction.span(), label.span()]),
                );
            }
            (Some(op), None)
                if op != Op::Label
                    && op != Op::FunctionEnd
                    && instruction.section().is_some()
                    && before.is_some_and(Inst::ends_block) =>
            {
                findings.push(RULE.error(
                    instruction,
                    instruction.opcode_span(),
                    "the block before has ended, so this needs an `OpLabel` before it",
                ));
            }
            _ => {}
        }
        open = if instruction.is(Op::Label) {
            Some(instruction)
        } else {
            open.filter(|_| !instruction.ends_block())
        };
    }
    let last = module.instructions_of(chunk).next_back().filter(|last| {
        module[chunk].is_function && !last.is(Op::FunctionEnd) && last.opcode().is_some()
    });
    findings.extend(last.map(|last| {
        RULE.error(last, last.span(), "the function ends here without `OpFunctionEnd`")
            .with_symptom(Symptom::FunctionStructure)
    }));
    findings
}
