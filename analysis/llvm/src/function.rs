//! A function, with its blocks, its instructions and the local names in it.

use std::ops::Range;

use smol_str::SmolStr;
use spirv_lens_base::{Cfg, Edit, Span};

use crate::{
    Attachment, Attribute, Metadata, Name, Opcode, Operand, Operation, PointeeAttribute, Type,
};

/// A `define` or a `declare`.
#[derive(Debug, PartialEq)]
pub struct Function {
    pub result: Type,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    /// The text between the parentheses.
    pub parameter_list: Span,
    /// Linkage, calling convention and attributes, before and after the signature.
    pub attributes: Vec<Attribute>,
    pub attachments: Vec<Attachment>,
    /// Parameters first, then values and blocks in the order in which they are first named.
    pub locals: Vec<Local>,
    /// The locals whose names LLVM refuses.
    pub clashes: Vec<(LocalId, Clash)>,
    pub body: Option<Body>,
}

/// Why LLVM refuses the name of a local.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clash {
    /// That other local has the same name.
    Redefines(LocalId),
    /// Numbers may skip, but not go back.
    OutOfOrder { expected: u32 },
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub local: LocalId,
    pub pointee: Option<PointeeAttribute>,
    pub span: Span,
}

#[derive(Debug, Default, PartialEq)]
pub struct Body {
    /// From `{` to `}`.
    pub span: Span,
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    pub debug_records: Vec<DebugRecord>,
    /// The `uselistorder` directives at the end.
    pub directives: Vec<Span>,
}

#[derive(Debug, PartialEq)]
pub struct Block {
    pub label: LocalId,
    /// Indices into [`Body::instructions`].
    pub instructions: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Instruction {
    pub operation: Operation,
    pub result: Option<LocalId>,
    /// From the result's name to the last operand: without the attachments.
    pub span: Span,
    pub attachments: Box<[Attachment]>,
}

/// `#dbg_value(...)` and its relatives.
#[derive(Debug, PartialEq)]
pub struct DebugRecord {
    pub operands: Box<[Metadata]>,
    pub span: Span,
}

/// An index into [`Function::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

/// A parameter, an instruction's result or a block.
#[derive(Debug, PartialEq)]
pub struct Local {
    pub name: Name,
    pub definition: Definition,
    /// The name where it is defined, or first used if it never is. For a local whose number is
    /// implied, the empty span where its name would stand.
    pub span: Span,
}

/// What defines a local, by its index among the function's parameters, instructions or blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Parameter(u32),
    Instruction(u32),
    Block(u32),
    Missing,
}

impl Function {
    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }

    pub fn local_ids(&self) -> impl Iterator<Item = LocalId> + use<> {
        (0..self.locals.len() as u32).map(LocalId)
    }

    /// Empty for a declaration.
    pub fn instructions(&self) -> &[Instruction] {
        match &self.body {
            Some(body) => &body.instructions,
            None => &[],
        }
    }

    /// The index of the instruction that defines `id`.
    pub fn defining_instruction(&self, id: LocalId) -> Option<usize> {
        match self.local(id).definition {
            Definition::Instruction(index) => Some(index as usize),
            _ => None,
        }
    }

    /// The index of the block that `id` labels.
    pub fn block_index(&self, id: LocalId) -> Option<usize> {
        match self.local(id).definition {
            Definition::Block(index) => Some(index as usize),
            _ => None,
        }
    }

    /// The control-flow graph, whose nodes are the indices of the blocks.
    pub fn cfg(&self) -> Cfg {
        let Some(body) = &self.body else { return Cfg { successors: Vec::new() } };
        let successors = body.blocks.iter().map(|block| self.successors(body, block));
        Cfg { successors: successors.collect() }
    }

    /// The blocks that the last instruction names, even if it did not parse.
    fn successors(&self, body: &Body, block: &Block) -> Vec<usize> {
        let Some(last) = body.last_instruction(block) else { return Vec::new() };
        // A block that is still being typed may end in a phi, which names its predecessors.
        if last.operation.opcode == Opcode::Phi {
            return Vec::new();
        }
        let locals = last.operation.operands.iter().filter_map(Operand::local);
        locals.filter_map(|local| self.block_index(local)).collect()
    }

    /// The index of the instruction whose text, attachments included, touches `offset`.
    pub fn instruction_at(&self, offset: u32) -> Option<usize> {
        let instructions = self.instructions();
        let started = instructions.partition_point(|instruction| instruction.span.start <= offset);
        let index = started.checked_sub(1)?;
        instructions[index].full_span().touches(offset).then_some(index)
    }

    /// The local whose name touches `offset`, where it is defined or used, with the span of that
    /// name.
    pub fn local_at(&self, offset: u32) -> Option<(LocalId, Span)> {
        self.local_used_at(offset).or_else(|| self.local_defined_at(offset))
    }

    fn local_used_at(&self, offset: u32) -> Option<(LocalId, Span)> {
        let instruction = &self.instructions()[self.instruction_at(offset)?];
        let mut found = None;
        instruction.operation.walk(&mut |operand| {
            if let Some(local) = operand.local()
                && operand.span.touches(offset)
            {
                found = Some((local, operand.span));
            }
        });
        found
    }

    fn local_defined_at(&self, offset: u32) -> Option<(LocalId, Span)> {
        let mut definitions = self.local_ids().map(|id| (id, self.local(id).span));
        definitions.find(|(_, span)| !span.is_empty() && span.touches(offset))
    }

    /// Whether `word` is the function's linkage, its calling convention or an attribute written on
    /// it.
    pub fn has_keyword(&self, word: &str) -> bool {
        self.attributes.contains(&Attribute::Word(SmolStr::new(word)))
    }
}

impl Body {
    pub(crate) fn last_instruction(&self, block: &Block) -> Option<&Instruction> {
        self.instructions[block.instructions.clone()].last()
    }
}

impl Local {
    /// The edit that gives its definition this name, also where the name is implied.
    pub fn renamed(&self, name: &Name) -> Edit {
        let is_implied = self.span.is_empty();
        let text = match self.definition {
            Definition::Block(_) if is_implied => format!("{name}:\n  "),
            Definition::Block(_) => name.to_string(),
            Definition::Parameter(_) if is_implied => format!(" %{name}"),
            _ if is_implied => format!("%{name} = "),
            _ => format!("%{name}"),
        };
        Edit::replace(self.span, text)
    }
}

impl Instruction {
    /// With the attachments.
    pub fn full_span(&self) -> Span {
        match self.attachments.last() {
            Some(last) => Span::new(self.span.start, last.span.end),
            None => self.span,
        }
    }
}
