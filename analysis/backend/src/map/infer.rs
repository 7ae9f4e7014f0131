//! Links the instructions of a function that carry no tag.
//!
//! Here a *position* counts the instructions of the SPIR-V function, and an *index* those of the IR
//! function.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_llvm::{Function, ItemId, Module, Name, Opcode};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use super::link::{Link, Origin, Site, named_item};

/// Fills every gap in `links[range]`, which is the output for the function `id`.
pub(super) fn complete_function(
    module: &Module,
    id: ItemId,
    output: &Binary,
    range: Range<usize>,
    links: &mut [Option<Link>],
) {
    let Some(function) = module[id].function() else { return };
    let mut inference = Inference {
        module,
        id,
        function,
        output,
        start: range.start,
        code: &output.instructions[range.clone()],
        links: &mut links[range],
    };
    inference.link_frame();
    inference.link_by_name();
    inference.link_by_use();
    inference.link_unnamed_allocas();
    inference.link_by_neighbour();
    inference.link_labels();
}

struct Inference<'a> {
    module: &'a Module,
    id: ItemId,
    function: &'a Function,
    output: &'a Binary,
    /// Where `code` starts in the output.
    start: usize,
    code: &'a [Instruction],
    /// One for each instruction of `code`.
    links: &'a mut [Option<Link>],
}

impl Inference<'_> {
    /// Links `OpFunction`, its parameters and its end.
    fn link_frame(&mut self) {
        for (position, instruction) in self.code.iter().enumerate() {
            match instruction.op() {
                Some(Op::Function) => self.link(position, Site::Item, Origin::Exact),
                Some(Op::FunctionEnd) => self.link(position, Site::End, Origin::Exact),
                Some(Op::FunctionParameter) if position <= self.function.parameters.len() => {
                    self.link(position, Site::Parameter(position - 1), Origin::Exact);
                }
                _ => {}
            }
        }
    }

    /// A variable has the name of its alloca, or of the global in address space 0 that it is a copy
    /// of.
    fn link_by_name(&mut self) {
        let function = self.function;
        let mut by_name: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, instruction) in function.instructions().iter().enumerate() {
            if let Some(result) = instruction.result
                && let Some(name) = function.local(result).name.as_text()
            {
                by_name.insert(name, index);
            }
        }
        for (position, instruction) in self.code.iter().enumerate() {
            if !self.is_open(position) {
                continue;
            }
            let Some(result) = instruction.result else { continue };
            let Some(name) = self.output.name(result) else { continue };
            if let Some(&index) = by_name.get(name) {
                self.link(position, Site::Instruction(index), Origin::Exact);
            } else if instruction.is(Op::Variable)
                && let Some(item) = named_item(self.module, self.output, self.start + position)
            {
                self.links[position] = Some(Link { item, site: Site::Item, origin: Origin::Exact });
            }
        }
    }

    /// What the backend inserts, such as a cast, belongs to the first instruction that uses it.
    fn link_by_use(&mut self) {
        let mut first_users: FxHashMap<Id, usize> = FxHashMap::default();
        for (position, instruction) in self.code.iter().enumerate().rev() {
            if self.is_open(position)
                && let Some(result) = instruction.result
                && let Some(&user) = first_users.get(&result)
            {
                let index = self.input_of_same_kind(user, instruction).unwrap_or(user);
                self.link(position, Site::Instruction(index), Origin::Inferred);
            }
            if let Some(index) = self.source(position) {
                first_users.extend(instruction.uses().map(|id| (id, index)));
            }
        }
    }

    /// An `OpPhi` or an `OpBitcast` may have lost its tag. If its `user` has a `phi` or a `bitcast`
    /// for an operand, it is more likely the code for that.
    fn input_of_same_kind(&self, user: usize, instruction: &Instruction) -> Option<usize> {
        let wanted = match instruction.op()? {
            Op::Phi => Opcode::Phi,
            Op::Bitcast => Opcode::BitCast,
            _ => return None,
        };
        let instructions = self.function.instructions();
        inputs(self.function, user).find(|&index| instructions[index].operation.opcode == wanted)
    }

    /// Variables with no name are the unnamed allocas, in order. If the backend has dropped or
    /// added some, a variable is the alloca that its first user takes.
    fn link_unnamed_allocas(&mut self) {
        let function = self.function;
        let allocas: Vec<usize> = (0..function.instructions().len())
            .filter(|&index| is_unnamed_alloca(function, index))
            .collect();
        let variables: Vec<usize> = (0..self.code.len())
            .filter(|&position| self.code[position].is(Op::Variable) && !self.is_exact(position))
            .collect();
        if allocas.len() == variables.len() {
            for (position, index) in variables.into_iter().zip(allocas) {
                self.link(position, Site::Instruction(index), Origin::Inferred);
            }
            return;
        }
        let mut untaken = FxHashSet::from_iter(allocas);
        for position in variables {
            let Some(user) = self.source(position) else { continue };
            if let Some(index) = inputs(function, user).find(|index| untaken.contains(index)) {
                untaken.remove(&index);
                self.link(position, Site::Instruction(index), Origin::Inferred);
            }
        }
    }

    /// What is left lies between two linked instructions. If those skip exactly one instruction of
    /// the IR, it is for that one. Otherwise it is for the later of the two.
    fn link_by_neighbour(&mut self) {
        let following = self.following_sources();
        let mut previous = None;
        for (position, instruction) in self.code.iter().enumerate() {
            if self.is_open(position) {
                let site = match (previous, following[position]) {
                    (Some(before), Some(after)) if before + 2 == after => {
                        Site::Instruction(before + 1)
                    }
                    (_, Some(index)) | (Some(index), None) => Site::Instruction(index),
                    (None, None) => Site::Item,
                };
                self.link(position, site, Origin::Inferred);
            } else if !instruction.is(Op::Variable)
                && let Some(index) = self.source(position)
            {
                previous = Some(index);
            }
        }
    }

    /// For each position, the source of the next linked instruction in its block. Variables do not
    /// count, since they are hoisted.
    fn following_sources(&self) -> Vec<Option<usize>> {
        let mut following = vec![None; self.code.len()];
        let mut next = None;
        for (position, instruction) in self.code.iter().enumerate().rev() {
            if instruction.is(Op::Label) {
                next = None;
            } else if !instruction.is(Op::Variable)
                && let Some(index) = self.source(position)
            {
                next = Some(index);
            }
            following[position] = next;
        }
        following
    }

    /// A label is that of the IR block whose instruction follows it. Further labels for one block
    /// are the backend's own.
    fn link_labels(&mut self) {
        let Some(body) = &self.function.body else { return };
        let mut labelled = FxHashSet::default();
        for (label, instruction) in self.code.iter().enumerate() {
            if !instruction.is(Op::Label) {
                continue;
            }
            let mut contents = self.block_after(label);
            let first_exact = contents
                .clone()
                .filter(|&position| {
                    self.is_exact(position) && !self.code[position].is(Op::Variable)
                })
                .find_map(|position| self.source(position));
            if let Some(index) = first_exact {
                let block = body.blocks.partition_point(|block| block.instructions.end <= index);
                if labelled.insert(block) {
                    self.link(label, Site::Block(block), Origin::Exact);
                } else {
                    self.link(label, Site::Instruction(index), Origin::Inferred);
                }
            } else if let Some(index) = contents.find_map(|position| self.source(position)) {
                self.link(label, Site::Instruction(index), Origin::Inferred);
            } else {
                self.link(label, Site::Item, Origin::Inferred);
            }
        }
    }

    /// The positions from a label to the next.
    fn block_after(&self, label: usize) -> Range<usize> {
        let start = label + 1;
        let length = self.code[start..].iter().take_while(|each| !each.is(Op::Label)).count();
        start..start + length
    }

    fn link(&mut self, position: usize, site: Site, origin: Origin) {
        self.links[position] = Some(Link { item: self.id, site, origin });
    }

    /// The IR instruction that the one at `position` is linked to.
    fn source(&self, position: usize) -> Option<usize> {
        match self.links[position]? {
            Link { item, site: Site::Instruction(index), .. } if item == self.id => Some(index),
            _ => None,
        }
    }

    /// Whether it still needs a link. Labels get theirs last.
    fn is_open(&self, position: usize) -> bool {
        self.links[position].is_none() && !self.code[position].is(Op::Label)
    }

    fn is_exact(&self, position: usize) -> bool {
        matches!(self.links[position], Some(Link { origin: Origin::Exact, .. }))
    }
}

/// The instructions that define the operands of `user`.
fn inputs(function: &Function, user: usize) -> impl Iterator<Item = usize> {
    let operands = function.instructions()[user].operation.operands.iter();
    operands.filter_map(|operand| function.defining_instruction(operand.local()?))
}

fn is_unnamed_alloca(function: &Function, index: usize) -> bool {
    let instruction = &function.instructions()[index];
    let Some(result) = instruction.result else { return false };
    instruction.operation.opcode == Opcode::Alloca
        && matches!(function.local(result).name, Name::Number(_))
}
