use std::cell::LazyCell;

use spirv_lens_base::Symptom;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{ChunkId, Inst, Section};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("control-flow/dominance") };

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let module = context.module;
    if !module[chunk].is_function
        || module
            .instructions_of(chunk)
            .any(|each| each.opcode().is_none() || each.ends_block() && !each.is_sound())
    {
        return Vec::new();
    }
    let blocks = module.blocks(chunk);
    let dominators = LazyCell::new(|| blocks.cfg().dominators());
    let mut findings = Vec::new();
    for user in module.instructions_of(chunk).filter(|user| {
        user.is_sound() && user.section() == Some(Section::Functions) || user.is(Op::ExtInst)
    }) {
        let operands = user.operands();
        let fault = operands.iter().enumerate().find_map(|(index, operand)| {
            let definition = user
                .resolve(operand)
                .filter(|each| each.in_function() && !each.is(Op::Function))?;
            let name = || code(definition.name());
            if definition.chunk != chunk {
                return Some((
                    operand,
                    definition,
                    format!("{} belongs to another function", name()),
                ));
            }
            // A phi uses each value at the end of the block that it comes from.
            let place = if user.is(Op::Phi) {
                user.resolve(operands.get(index + 1)?).filter(|parent| parent.chunk == chunk)?
            } else {
                user
            };
            let (from, to) = blocks
                .of(definition)
                .zip(blocks.of(place))
                .filter(|_| !definition.is(Op::Label))?;
            if !user.is(Op::Phi) && !definition.comes_before(user) && !is_debug_info(user) {
                return Some((
                    operand,
                    definition,
                    format!("{} is used before its definition", name()),
                ));
            }
            let is_unsure = from != to
                && dominators.is_reachable(to)
                && !dominators.dominates(from, to)
                && !is_debug_info(user);
            is_unsure.then(|| {
                (
                    operand,
                    definition,
                    format!(
                        "{} is defined in {}, which does not run on every path to here",
                        name(),
                        code(blocks.labels[from].name())
                    ),
                )
            })
        });
        findings.extend(fault.map(|(operand, definition, message)| {
            let finding = RULE
                .error(user, user.span_of(operand), message)
                .related(definition.head(), "defined here")
                .with_symptom(Symptom::Id(definition.name().to_string()));
            if definition.chunk == chunk && definition.comes_before(user) {
                finding.note("join the values of the paths with an `OpPhi`")
            } else {
                finding
            }
        }));
    }
    findings
}

fn is_debug_info(instruction: Inst) -> bool {
    instruction.is(Op::ExtInst)
        && !instruction
            .extended()
            .is_some_and(|(set, _)| matches!(set, "GLSL.std.450" | "OpenCL.std"))
}
