//! The blocks of a function, and the branches between them.

use spirv_lens_base::Cfg;

use super::chunk::ChunkId;
use super::instruction::Inst;
use super::module::Assembly;
use crate::grammar::Op;

/// The blocks of a function.
pub struct Blocks<'a> {
    pub labels: Vec<Inst<'a>>,
}

impl Assembly {
    pub fn blocks(&self, function: ChunkId) -> Blocks<'_> {
        let labels = self.instructions_of(function).filter(|each| each.is(Op::Label));
        Blocks { labels: labels.collect() }
    }
}

impl<'a> Blocks<'a> {
    /// The index of the block that an instruction of the function is in.
    pub fn of(&self, instruction: Inst) -> Option<usize> {
        self.labels.partition_point(|label| label.index <= instruction.index).checked_sub(1)
    }

    /// From its label to its terminator.
    pub fn instructions(&self, block: usize) -> impl Iterator<Item = Inst<'a>> {
        let label = self.labels[block];
        let is_inside = move |each: &Inst| {
            each.chunk == label.chunk && !each.is(Op::Label) && !each.is(Op::FunctionEnd)
        };
        std::iter::successors(Some(label), move |each| each.next().filter(is_inside))
    }

    pub fn cfg(&self) -> Cfg {
        Cfg { successors: (0..self.labels.len()).map(|block| self.successors(block)).collect() }
    }

    fn successors(&self, block: usize) -> Vec<usize> {
        let mut successors = Vec::new();
        let Some(branch) = self.instructions(block).find(|each| each.ends_block()) else {
            return successors;
        };
        for target in branch.operands().iter().filter_map(|operand| branch.resolve(operand)) {
            if target.is(Op::Label) && target.chunk == branch.chunk {
                successors.extend(self.of(target));
            }
        }
        successors
    }
}
