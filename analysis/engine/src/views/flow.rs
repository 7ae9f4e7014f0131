//! A function's blocks and branches, with the merge and continue blocks that SPIR-V declares.

use rustc_hash::FxHashMap;
use spirv_lens_base::counted;
use spirv_lens_spirv::{Id, Op};

use super::diff::Diff;
use crate::check::{Asm, File, View};
use crate::ide;

#[derive(Debug)]
pub struct Flow {
    pub function: String,
    /// The entry first.
    pub blocks: Vec<FlowBlock>,
}

/// Other blocks are named by their indices.
#[derive(Debug)]
pub struct FlowBlock {
    pub name: String,
    pub detail: String,
    pub start: BlockStart,
    pub successors: Vec<usize>,
    /// Where the selection or the loop ends that it is the header of.
    pub merge: Option<usize>,
    /// Only the header of a loop has one.
    pub continue_target: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockStart {
    Offset(u32),
    /// A row of the diff.
    Row(usize),
}

/// Of the function at `offset`.
pub(crate) fn of_file(file: &File, offset: u32) -> Option<Flow> {
    let graph = ide::graph(file, offset)?;
    let mut blocks = Vec::new();
    for (block, successors) in graph.blocks.into_iter().zip(graph.successors) {
        let start = BlockStart::Offset(block.span.start);
        blocks.push(FlowBlock { successors, ..FlowBlock::new(block.name, block.detail, start) });
    }
    if let View::Asm(asm) = file.part_at(offset).view() {
        add_structure(asm, offset, &mut blocks);
    }
    Some(Flow { function: graph.function, blocks })
}

fn add_structure(asm: Asm, offset: u32, blocks: &mut [FlowBlock]) {
    let Some(function) = asm.module.instruction_before(offset).and_then(|it| it.function()) else {
        return;
    };
    let written = asm.module.blocks(function.chunk);
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut instructions = written.instructions(index);
        let Some(merge) = instructions.find(|it| it.is(Op::LoopMerge) || it.is(Op::SelectionMerge))
        else {
            continue;
        };
        let target = |operand| {
            let label = merge.input(operand)?;
            written.of(label).filter(|_| label.is(Op::Label) && label.chunk == merge.chunk)
        };
        block.merge = target(0);
        block.continue_target = if merge.is(Op::LoopMerge) { target(1) } else { None };
    }
}

impl Diff {
    /// Of the output's function that has this row.
    #[doc(hidden)]
    pub fn flow(&self, row: usize) -> Option<Flow> {
        let is = |row: &usize, op| self.instruction(*row).is_some_and(|it| it.is(op));
        let start = (0..=row).rfind(|row| is(row, Op::Function))?;
        let end = (start..self.rows.len()).find(|row| is(row, Op::FunctionEnd))?;
        let labels: Vec<usize> = (start..end).filter(|row| is(row, Op::Label)).collect();
        let mut block_of: FxHashMap<Id, usize> = FxHashMap::default();
        for (index, &label) in labels.iter().enumerate() {
            block_of.insert(self.instruction(label)?.result?, index);
        }

        let mut blocks = Vec::new();
        for (index, &label) in labels.iter().enumerate() {
            let body = label + 1..labels.get(index + 1).copied().unwrap_or(end);
            let detail = counted(body.len(), "instruction");
            let mut block = FlowBlock::new(self.result_name(label), detail, BlockStart::Row(label));
            for instruction in body.filter_map(|row| self.instruction(row)) {
                let mut targets = instruction.uses().filter_map(|id| block_of.get(&id).copied());
                match instruction.op() {
                    Some(Op::LoopMerge | Op::SelectionMerge) => {
                        (block.merge, block.continue_target) = (targets.next(), targets.next());
                    }
                    Some(Op::Branch | Op::BranchConditional | Op::Switch) => {
                        block.successors = targets.collect();
                    }
                    _ => {}
                }
            }
            blocks.push(block);
        }
        (!blocks.is_empty()).then(|| Flow { function: self.result_name(start), blocks })
    }

    fn result_name(&self, row: usize) -> String {
        self.rows[row].readable.split(" = ").next().unwrap_or_default().trim().to_owned()
    }
}

impl FlowBlock {
    fn new(name: String, detail: String, start: BlockStart) -> Self {
        Self { name, detail, start, successors: Vec::new(), merge: None, continue_target: None }
    }
}
