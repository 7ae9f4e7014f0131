use spirv_lens_base::Cfg;

use super::{Assembly, ChunkId, Inst};
use crate::Op;

/// The blocks of a function.
pub struct Blocks<'a> {
    pub labels: Vec<Inst<'a>>,
}

impl Assembly {
    pub fn blocks(&self, function: ChunkId) -> Blocks<'_> {
        Blocks {
            labels: self.instructions_of(function).filter(|each| each.is(Op::Label)).collect(),
        }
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
        let successors = |block: usize| {
            let branch = self.instructions(block).find(|each| each.ends_block());
            let targets = branch.into_iter().flat_map(|branch| {
                branch.operands().iter().filter_map(move |operand| branch.resolve(operand))
            });
            targets
                .filter(|target| target.is(Op::Label) && target.chunk == self.labels[block].chunk)
                .filter_map(|label| self.of(label))
                .collect()
        };
        Cfg { successors: (0..self.labels.len()).map(successors).collect() }
    }
}
