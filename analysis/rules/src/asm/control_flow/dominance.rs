use std::cell::OnceCell;

use spirv_lens_base::{Dominators, Symptom};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Blocks, ChunkId, Inst, Section};

use crate::Finding;
use crate::asm::{Context, Rule};
use crate::wording::code;

pub static RULE: Rule = Rule { chunk: Some(check), ..Rule::new("control-flow/dominance") };

fn check(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    let module = context.module;
    if !module[chunk].is_function || module.instructions_of(chunk).any(may_hide_a_branch) {
        return Vec::new();
    }
    let function = Function { blocks: module.blocks(chunk), dominators: OnceCell::new() };
    let mut findings = Vec::new();
    for user in module.instructions_of(chunk) {
        let is_code = user.is_sound() && user.section() == Some(Section::Functions);
        if is_code || user.is(Op::ExtInst) {
            let mut indices = 0..user.operands().len();
            findings.extend(indices.find_map(|index| function.check_operand(user, index)));
        }
    }
    findings
}

/// With such an instruction, the paths through the function are not known.
fn may_hide_a_branch(instruction: Inst) -> bool {
    instruction.opcode().is_none() || (instruction.ends_block() && !instruction.is_sound())
}

struct Function<'a> {
    blocks: Blocks<'a>,
    /// Computed when a value is first used outside its block.
    dominators: OnceCell<Dominators>,
}

impl Function<'_> {
    fn check_operand(&self, user: Inst, index: usize) -> Option<Finding> {
        let operand = &user.operands()[index];
        let definition = user.resolve(operand)?;
        if !definition.in_function() || definition.is(Op::Function) {
            return None;
        }
        let why = self.why_unavailable(definition, user, index)?;
        let finding = RULE
            .error_on(user, operand, format!("{} {why}", code(definition.name())))
            .related(definition.head(), "defined here")
            .with_symptom(Symptom::Id(definition.name().to_owned()));
        if definition.chunk == user.chunk && definition.comes_before(user) {
            return Some(finding.note("join the values of the paths with an `OpPhi`"));
        }
        Some(finding)
    }

    /// Why `definition` cannot be the operand of `user` at `index`.
    fn why_unavailable(&self, definition: Inst, user: Inst, index: usize) -> Option<String> {
        if definition.chunk != user.chunk {
            return Some("belongs to another function".to_owned());
        }
        if definition.is(Op::Label) {
            return None;
        }
        let defining_block = self.blocks.of(definition)?;
        let using_block = self.using_block(user, index)?;
        let why = if !user.is(Op::Phi) && !definition.comes_before(user) {
            "is used before its definition".to_owned()
        } else if self.can_be_bypassed(defining_block, using_block) {
            let label = code(self.blocks.labels[defining_block].name());
            format!("is defined in {label}, which does not run on every path to here")
        } else {
            return None;
        };
        if is_debug_info(user) { None } else { Some(why) }
    }

    fn using_block(&self, user: Inst, index: usize) -> Option<usize> {
        if !user.is(Op::Phi) {
            return self.blocks.of(user);
        }
        // A phi uses each value at the end of the block that the next operand names.
        let parent = user.input(index + 1)?;
        if parent.chunk == user.chunk { self.blocks.of(parent) } else { None }
    }

    /// Whether some path from the entry comes to `target` without going through `block`.
    fn can_be_bypassed(&self, block: usize, target: usize) -> bool {
        if block == target {
            return false;
        }
        let dominators = self.dominators.get_or_init(|| self.blocks.cfg().dominators());
        dominators.is_reachable(target) && !dominators.dominates(block, target)
    }
}

/// Such an instruction may name any value of its function. An extended instruction is taken for one
/// unless its set is known to compute.
fn is_debug_info(instruction: Inst) -> bool {
    instruction.is(Op::ExtInst)
        && !matches!(instruction.extended(), Some(("GLSL.std.450" | "OpenCL.std", _)))
}
