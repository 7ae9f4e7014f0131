//! Links the instructions of a function that carry no tag.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_llvm::{Function, ItemId, Module, Name, Opcode};
use spirv_lens_spirv::{Binary, Id, Instruction, Op};

use super::{Link, Origin, Site, named_item};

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
        instructions: &output.instructions[range.clone()],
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
    /// The position of `instructions` in the output.
    start: usize,
    instructions: &'a [Instruction],
    links: &'a mut [Option<Link>],
}

impl Inference<'_> {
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

    fn is_open(&self, position: usize) -> bool {
        self.links[position].is_none() && !self.instructions[position].is(Op::Label)
    }

    fn link_frame(&mut self) {
        for (position, instruction) in self.instructions.iter().enumerate() {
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
        let results = function.instructions().iter().enumerate();
        let named: FxHashMap<&str, usize> = results
            .filter_map(|(index, each)| Some((function.local(each.result?).name.as_text()?, index)))
            .collect();
        for (position, instruction) in self.instructions.iter().enumerate() {
            let Some(name) = instruction.result.and_then(|id| self.output.name(id)) else {
                continue;
            };
            if !self.is_open(position) {
                continue;
            }
            if let Some(&index) = named.get(name) {
                self.link(position, Site::Instruction(index), Origin::Exact);
            } else if let Some(item) = named_item(self.module, self.output, self.start + position)
                && instruction.is(Op::Variable)
            {
                self.links[position] = Some(Link { item, site: Site::Item, origin: Origin::Exact });
            }
        }
    }

    /// What the backend inserts, such as a cast, belongs to the first instruction that uses it.
    fn link_by_use(&mut self) {
        let mut first_users: FxHashMap<Id, usize> = FxHashMap::default();
        for (position, instruction) in self.instructions.iter().enumerate().rev() {
            if self.is_open(position)
                && let Some(&index) = instruction.result.and_then(|id| first_users.get(&id))
            {
                let index = self.dropped_operand(index, instruction).unwrap_or(index);
                self.link(position, Site::Instruction(index), Origin::Inferred);
            }
            if let Some(index) = self.source(position) {
                first_users.extend(instruction.uses().map(|id| (id, index)));
            }
        }
    }

    /// The operand of the IR instruction `user` that an untagged `instruction` more likely is the
    /// code for.
    fn dropped_operand(&self, user: usize, instruction: &Instruction) -> Option<usize> {
        let wanted = match instruction.op()? {
            Op::Phi => Opcode::Phi,
            Op::Bitcast => Opcode::BitCast,
            _ => return None,
        };
        let operands = self.function.instructions()[user].operation.operands.iter();
        let mut definitions =
            operands.filter_map(|operand| self.function.defining_instruction(operand.local()?));
        definitions.find(|&index| self.function.instructions()[index].operation.opcode == wanted)
    }

    /// Variables with no name are the unnamed allocas, in order, unless the backend dropped or
    /// added some.
    fn link_unnamed_allocas(&mut self) {
        let function = self.function;
        let is_unnamed_alloca = |index: &usize| {
            let instruction = &function.instructions()[*index];
            instruction.operation.opcode == Opcode::Alloca
                && instruction
                    .result
                    .is_some_and(|id| matches!(function.local(id).name, Name::Number(_)))
        };
        let allocas: Vec<usize> =
            (0..function.instructions().len()).filter(is_unnamed_alloca).collect();
        let is_unnamed_variable = |position: &usize| {
            self.instructions[*position].is(Op::Variable)
                && self.links[*position].is_none_or(|link| link.origin != Origin::Exact)
        };
        let variables: Vec<usize> =
            (0..self.instructions.len()).filter(is_unnamed_variable).collect();
        let mut taken = FxHashSet::default();
        for (number, &position) in variables.iter().enumerate() {
            let of_first_user = || {
                let operands =
                    function.instructions()[self.source(position)?].operation.operands.iter();
                let definitions =
                    operands.filter_map(|operand| function.defining_instruction(operand.local()?));
                definitions.filter(is_unnamed_alloca).find(|index| !taken.contains(index))
            };
            if let Some(index) = if allocas.len() == variables.len() {
                Some(allocas[number])
            } else {
                of_first_user()
            } {
                taken.insert(index);
                self.link(position, Site::Instruction(index), Origin::Inferred);
            }
        }
    }

    /// What is left lies between two linked instructions. It is for the IR between those, or else
    /// for the later one.
    fn link_by_neighbour(&mut self) {
        let mut next: Vec<Option<usize>> = vec![None; self.instructions.len() + 1];
        for (position, instruction) in self.instructions.iter().enumerate().rev() {
            let here = self.source(position).filter(|_| !instruction.is(Op::Variable));
            next[position] = here.or(next[position + 1]).filter(|_| !instruction.is(Op::Label));
        }
        let mut previous = None;
        for (position, instruction) in self.instructions.iter().enumerate() {
            if self.is_open(position) {
                let skipped =
                    previous.zip(next[position]).filter(|&(before, after)| before + 2 == after);
                let index = skipped.map(|(before, _)| before + 1).or(next[position]).or(previous);
                self.link(position, index.map_or(Site::Item, Site::Instruction), Origin::Inferred);
            } else if !instruction.is(Op::Variable) {
                previous = self.source(position).or(previous);
            }
        }
    }

    /// A label is that of the IR block whose instruction follows it. Further labels for one block
    /// are the backend's.
    fn link_labels(&mut self) {
        let Some(body) = &self.function.body else { return };
        let mut seen = FxHashSet::default();
        for position in (0..self.instructions.len())
            .filter(|&position| self.instructions[position].is(Op::Label))
        {
            let mut block = (position + 1..self.instructions.len())
                .take_while(|&next| !self.instructions[next].is(Op::Label));
            let is_exact = |next: &usize| {
                !self.instructions[*next].is(Op::Variable)
                    && self.links[*next].is_some_and(|link| link.origin == Origin::Exact)
            };
            let exact = block.clone().filter(is_exact).find_map(|next| self.source(next));
            let Some(index) = exact.or_else(|| block.find_map(|next| self.source(next))) else {
                self.links[position] =
                    Some(Link { item: self.id, site: Site::Item, origin: Origin::Inferred });
                continue;
            };
            let block = body.blocks.partition_point(|block| block.instructions.end <= index);
            let link = if exact.is_some() && seen.insert(block) {
                Link { item: self.id, site: Site::Block(block), origin: Origin::Exact }
            } else {
                Link { item: self.id, site: Site::Instruction(index), origin: Origin::Inferred }
            };
            self.links[position] = Some(link);
        }
    }
}
