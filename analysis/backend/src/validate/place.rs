//! Finds what in the text a message of spirv-val is about.

use rustc_hash::FxHashMap;
use spirv_lens_base::Span;
use spirv_lens_spirv::asm::{Assembly, Inst, Key};
use spirv_lens_spirv::{Binary, Id, Op};

use crate::message::ValidatorClues;

/// The instructions of the binary beside those of the text.
pub(super) struct Pairing<'a> {
    pub module: &'a Assembly,
    /// Raw words can make several instructions, or a part of one. Then the places are guesses.
    pub is_sure: bool,
    /// What the user calls each id.
    names: FxHashMap<Id, &'a str>,
}

/// Where a fault is in the text.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The instruction that causes the failure.
    pub instruction: Inst<'a>,
    /// The operand of it that the message names, or else all of it.
    pub span: Span,
    /// The instruction that spirv-val points to, if that is another.
    pub pointed_to: Option<Inst<'a>>,
}

impl<'a> Pairing<'a> {
    /// `binary` is `None` if we cannot decode it.
    pub fn new(module: &'a Assembly, binary: Option<&Binary>) -> Self {
        let instructions = match binary {
            Some(binary) => binary.instructions.as_slice(),
            None => &[],
        };
        let mut names = FxHashMap::default();
        for (decoded, written) in instructions.iter().zip(module.instructions()) {
            // An id that is never defined has its name only from a use.
            let written_ids = written.arguments().iter().filter(|word| word.id().is_some());
            if decoded.uses().count() == written_ids.clone().count() {
                for (id, word) in decoded.uses().zip(written_ids) {
                    names.entry(id).or_insert(written.text_of(word));
                }
            }
            if let Some(id) = decoded.result
                && written.result().is_some()
            {
                names.insert(id, written.name());
            }
        }
        let is_sure = instructions.len() == module.instructions().count();
        Self { module, is_sure, names }
    }

    /// What the user calls the id.
    pub fn name(&self, id: Id) -> Option<&'a str> {
        self.names.get(&id).copied()
    }

    /// The user's names of the ids in a message, in order.
    pub fn names_in(&self, clues: &ValidatorClues) -> Vec<&'a str> {
        clues.ids.iter().filter_map(|mention| self.name(mention.id)).collect()
    }

    /// `None` if the message has neither an instruction nor an id that we can find.
    pub fn place(&self, clues: &ValidatorClues) -> Option<Place<'a>> {
        let named: Vec<Key> = self.names_in(clues).into_iter().map(Key::of).collect();
        let blamed = self.blamed(clues, &named)?;
        let instruction = self.cause(clues, blamed, &named).unwrap_or(blamed);
        let pointed_to = if instruction == blamed { None } else { Some(blamed) };
        Some(Place { instruction, span: named_operand(instruction, &named), pointed_to })
    }

    /// The instruction that spirv-val points to, or else that of the first id in its message.
    fn blamed(&self, clues: &ValidatorClues, named: &[Key]) -> Option<Inst<'a>> {
        if let Some(index) = clues.instruction
            && let Some(instruction) = self.module.instructions().nth(index)
        {
            return Some(instruction);
        }
        let first = *named.first()?;
        self.module.definition(first).or_else(|| self.module.mentions(first).next())
    }

    /// spirv-val often points to the type, the block or the function in which it noticed something.
    /// This finds the instruction that it noticed.
    fn cause(&self, clues: &ValidatorClues, blamed: Inst<'a>, named: &[Key]) -> Option<Inst<'a>> {
        let mut mentions = self.module.mentions(blamed.key()?);
        match blamed.op()? {
            Op::TypeStruct if let Some(member) = clues.misplaced_member => mentions.find(|each| {
                each.is(Op::MemberDecorate)
                    && each.integer(1) == Some(member)
                    && each.enumerant(2) == Some("Offset")
            }),
            Op::Label if clues.is_about_dominance => {
                let used = named.first().copied();
                let following = std::iter::successors(blamed.next(), |each| each.next());
                let mut block = following.take_while(|each| !each.is(Op::Label));
                block.find(|each| each.arguments().iter().any(|word| word.id() == used))
            }
            Op::Function if let Some(forbidden) = &clues.forbidden_opcodes => {
                let function = self.module.definition(*named.last()?)?;
                self.module.instructions_of(function.chunk).find(|each| {
                    let Some(opcode) = each.opcode() else { return false };
                    forbidden.iter().any(|name| name == opcode.name)
                })
            }
            Op::Function if clues.is_about_execution_mode => {
                mentions.find(|each| each.is(Op::EntryPoint))
            }
            _ => None,
        }
    }
}

/// The first of the `named` ids that is an operand of the instruction, or else all of it.
fn named_operand(instruction: Inst, named: &[Key]) -> Span {
    for &id in named {
        if let Some(word) = instruction.arguments().iter().find(|word| word.id() == Some(id)) {
            return instruction.span_of(word);
        }
    }
    instruction.span()
}
