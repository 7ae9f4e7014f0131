//! A chunk in brief, so that an edit elsewhere does not make the rules read it again.

use spirv_lens_spirv::asm::{Assembly, ChunkId, Key};
use spirv_lens_spirv::grammar::Needs;
use spirv_lens_spirv::{Op, ReadInst};

use super::context::Context;
use super::needs::needs_of;

/// All that the rules for the whole module need to know of a chunk.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Each entry of the grammar once. Two entries that ask for the same are both here.
    pub(super) needs: Vec<&'static Needs>,
    /// Its own id, if it is a function.
    pub(super) function: Option<Key>,
    /// The functions that it calls.
    pub(super) calls: Vec<Key>,
    /// The variables outside functions that it uses, if it is a function.
    pub(super) variables: Vec<Key>,
}

impl Summary {
    pub fn new(context: &Context, chunk: ChunkId) -> Self {
        let module = context.module;
        let mut summary = Self::default();
        for instruction in module.instructions_of(chunk) {
            needs_of(context, instruction, &mut |needs, _| summary.add(needs));
            match instruction.op() {
                Some(Op::Function) => summary.function = instruction.key(),
                Some(Op::FunctionCall) => summary.calls.extend(instruction.operand_id(0)),
                _ => {}
            }
        }
        summary.calls.sort_unstable();
        summary.calls.dedup();
        if module[chunk].is_function {
            let imports = module[chunk].imports().iter().copied();
            summary.variables = imports.filter(|&id| is_global_variable(module, id)).collect();
        }
        summary
    }

    fn add(&mut self, needs: &'static Needs) {
        if !self.needs.iter().any(|known| std::ptr::eq(*known, needs)) {
            self.needs.push(needs);
        }
    }
}

fn is_global_variable(module: &Assembly, id: Key) -> bool {
    let Some(definition) = module.definition(id) else { return false };
    let is_variable = matches!(definition.op(), Some(Op::Variable | Op::UntypedVariableKHR));
    is_variable && !definition.in_function()
}
