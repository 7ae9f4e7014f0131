//! The instructions of a binary, with the tables that find them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use spirv_lens_base::SpirvVersion;

use super::instruction::{Id, Instruction};
use crate::grammar::Op;

/// A decoded module.
#[derive(Clone, Debug, PartialEq)]
pub struct Binary {
    pub version: SpirvVersion,
    pub instructions: Vec<Instruction>,
    /// The word at which each instruction starts.
    offsets: Vec<u32>,
    /// The index of the instruction that defines each id.
    definitions: FxHashMap<Id, usize>,
    /// The index of the first `OpName` of each id.
    names: FxHashMap<Id, usize>,
    pub(super) assembly_names: NameCache,
}

/// The names that ids have in the disassembly, made when the first is asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct NameCache(pub Arc<OnceLock<FxHashMap<Id, String>>>);

/// Whether the cache is filled makes no difference between two modules.
impl PartialEq for NameCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Binary {
    pub(super) fn empty(version: SpirvVersion) -> Self {
        Self {
            version,
            instructions: Vec::new(),
            offsets: Vec::new(),
            definitions: FxHashMap::default(),
            names: FxHashMap::default(),
            assembly_names: NameCache::default(),
        }
    }

    /// Adds the instruction that starts at the word `offset`.
    pub(super) fn push(&mut self, instruction: Instruction, offset: usize) {
        let index = self.instructions.len();
        if let Some(result) = instruction.result {
            self.definitions.insert(result, index);
        } else if instruction.is(Op::Name)
            && let Some(target) = instruction.id(0)
        {
            self.names.entry(target).or_insert(index);
        }
        self.offsets.push(offset as u32);
        self.instructions.push(instruction);
    }

    /// The index of the instruction whose result is `id`.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.definitions.get(&id).copied()
    }

    /// The instruction whose result is `id`.
    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        Some(&self.instructions[self.position(id)?])
    }

    /// The definition of the type of the value `id`.
    pub fn type_of(&self, id: Id) -> Option<&Instruction> {
        self.definition(self.definition(id)?.result_type?)
    }

    /// The value of an integer constant. An `OpConstantNull` of any type counts as 0.
    pub fn constant(&self, id: Id) -> Option<u64> {
        let constant = self.definition(id)?;
        match constant.op()? {
            Op::Constant => constant.integer(0),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// The index of the instruction that holds the word at `offset`.
    pub fn position_of_word(&self, offset: u32) -> Option<usize> {
        self.offsets.partition_point(|&start| start <= offset).checked_sub(1)
    }

    /// What an `OpName` calls `id`.
    pub fn name(&self, id: Id) -> Option<&str> {
        self.instructions[*self.names.get(&id)?].string(1)
    }

    /// The instructions of each function, from `OpFunction` to `OpFunctionEnd`.
    pub fn functions(&self) -> Vec<Range<usize>> {
        let mut functions: Vec<Range<usize>> = Vec::new();
        let mut in_function = false;
        for (index, instruction) in self.instructions.iter().enumerate() {
            if instruction.is(Op::Function) {
                functions.push(index..index + 1);
                in_function = true;
            } else if in_function && let Some(function) = functions.last_mut() {
                function.end = index + 1;
                in_function = !instruction.is(Op::FunctionEnd);
            }
        }
        functions
    }
}
