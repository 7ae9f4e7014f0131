//! Reads a binary by its word counts, so that one instruction the grammar cannot explain spoils
//! only itself.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirv_lens_base::SpirvVersion;

use crate::grammar::{self, Kind, Op, Slot};
use crate::{Id, Instruction, Names, Number, Operand};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Binary {
    pub version: SpirvVersion,
    pub instructions: Vec<Instruction>,
    /// The word at which each instruction starts.
    offsets: Vec<u32>,
    definitions: FxHashMap<Id, usize>,
    names: FxHashMap<Id, usize>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("it does not start with a SPIR-V header")]
    NotSpirv,
    #[error("it is cut short inside its header")]
    TruncatedHeader,
    #[error("it is cut short inside the instruction at word {0}")]
    Truncated(usize),
    #[error("the instruction at word {0} has a length of zero")]
    Empty(usize),
}

impl Binary {
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (chunks, rest) = bytes.as_chunks::<4>();
        let read: fn([u8; 4]) -> u32 = match chunks.first() {
            Some(&first) if first == MAGIC.to_le_bytes() => u32::from_le_bytes,
            Some(&first) if first == MAGIC.to_be_bytes() => u32::from_be_bytes,
            _ => return Err(DecodeError::NotSpirv),
        };
        if chunks.len() < HEADER_WORDS {
            return Err(DecodeError::TruncatedHeader);
        }
        let words: Vec<u32> = chunks.iter().copied().map(read).collect();
        let (instructions, offsets, definitions, names) = Default::default();
        let version = SpirvVersion((words[1] >> 16) as u8, (words[1] >> 8) as u8);
        let mut binary = Self { version, instructions, offsets, definitions, names };
        let mut at = HEADER_WORDS;
        while let Some(&first) = words.get(at) {
            let length = (first >> 16) as usize;
            if length == 0 {
                return Err(DecodeError::Empty(at));
            }
            let operands = words.get(at + 1..at + length).ok_or(DecodeError::Truncated(at))?;
            binary.push(Reader::read(&binary, first as u16, operands), at);
            at += length;
        }
        if rest.is_empty() { Ok(binary) } else { Err(DecodeError::Truncated(at)) }
    }

    fn push(&mut self, instruction: Instruction, offset: usize) {
        let index = self.instructions.len();
        if let Some(result) = instruction.result {
            self.definitions.insert(result, index);
        } else if let Some(target) = instruction.id(0).filter(|_| instruction.is(Op::Name)) {
            self.names.entry(target).or_insert(index);
        }
        self.offsets.push(offset as u32);
        self.instructions.push(instruction);
    }

    /// The index of the instruction whose result is `id`.
    pub fn position(&self, id: Id) -> Option<usize> {
        self.definitions.get(&id).copied()
    }

    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        Some(&self.instructions[self.position(id)?])
    }

    /// The definition of the type of the value `id`.
    pub fn type_of(&self, id: Id) -> Option<&Instruction> {
        self.definition(self.definition(id)?.result_type?)
    }

    /// The value of an integer constant.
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

    /// Assembly with the header and the names that spirv-dis would give it, one instruction to a
    /// line.
    pub fn disassemble(&self) -> String {
        let names = Names::for_assembly(self);
        let lines = self.instructions.iter().map(|each| each.text(|id| names.get(id)) + "\n");
        std::iter::once(format!("; SPIR-V\n; Version: {}\n", self.version)).chain(lines).collect()
    }

    /// The instructions of each function, from `OpFunction` to `OpFunctionEnd`.
    pub fn functions(&self) -> Vec<Range<usize>> {
        let mut functions: Vec<Range<usize>> = Vec::new();
        for (index, instruction) in self.instructions.iter().enumerate() {
            if instruction.is(Op::Function) {
                functions.push(index..index + 1);
            } else if let Some(open) = functions
                .last_mut()
                .filter(|last| !self.instructions[last.end - 1].is(Op::FunctionEnd))
            {
                open.end = index + 1;
            }
        }
        functions
    }
}

/// Decodes one instruction. Each step gives `None` where the words end or stop making sense.
struct Reader<'a> {
    binary: &'a Binary,
    words: &'a [u32],
    instruction: Instruction,
}

impl<'a> Reader<'a> {
    fn read(binary: &'a Binary, opcode: u16, words: &'a [u32]) -> Instruction {
        let instruction =
            Instruction { opcode, result_type: None, result: None, operands: Vec::new() };
        let mut reader = Self { binary, words, instruction };
        if let Some(known) = grammar::opcode(opcode.into()) {
            reader.slots(&known.operands);
        }
        reader.instruction.operands.extend(reader.words.iter().copied().map(Operand::Raw));
        reader.instruction.operands.shrink_to_fit();
        reader.instruction
    }

    fn slots(&mut self, slots: &[Slot]) -> Option<()> {
        for slot in slots {
            while !self.words.is_empty() {
                self.operand(slot.kind)?;
                if !slot.repeats {
                    break;
                }
            }
        }
        Some(())
    }

    fn word(&mut self) -> Option<u32> {
        self.words.split_off_first().copied()
    }

    /// Adds an operand that took `length` words.
    fn push(&mut self, operand: Operand, length: usize) -> Option<()> {
        self.words = self.words.get(length..)?;
        self.instruction.operands.push(operand);
        Some(())
    }

    fn operand(&mut self, kind: Kind) -> Option<()> {
        let first = *self.words.first()?;
        match kind {
            Kind::ResultType => {
                self.word().map(|word| self.instruction.result_type = Some(Id(word)))
            }
            Kind::Result => self.word().map(|word| self.instruction.result = Some(Id(word))),
            Kind::Id | Kind::IdOf(_) => self.push(Operand::Id(Id(first)), 1),
            Kind::Integer => self.push(Operand::Number(Number::Unsigned(first.into())), 1),
            Kind::Float => self.push(Operand::Number(Number::Float(first)), 1),
            Kind::String => {
                let bytes: Vec<u8> = self
                    .words
                    .iter()
                    .flat_map(|word| word.to_le_bytes())
                    .take_while(|&byte| byte != 0)
                    .collect();
                self.push(
                    Operand::String(String::from_utf8_lossy(&bytes).into()),
                    bytes.len() / 4 + 1,
                )
            }
            Kind::Number => self.number(self.instruction.result_type?),
            Kind::NumberAndId => {
                self.number(self.binary.definition(self.instruction.id(0)?)?.result_type?)?;
                self.operand(Kind::Id)
            }
            Kind::IdAndInteger => self.operand(Kind::Id).and_then(|()| self.operand(Kind::Integer)),
            Kind::IdAndId => self.operand(Kind::Id).and_then(|()| self.operand(Kind::Id)),
            Kind::ExtendedOpcode => {
                let set = self.binary.definition(self.instruction.id(0)?)?.string(0)?;
                let Some(opcode) = grammar::extended_opcode(set, first) else {
                    return self.operand(Kind::Integer);
                };
                self.push(Operand::Opcode(opcode), 1)?;
                self.slots(&opcode.operands)
            }
            Kind::SpecConstantOpcode => {
                let opcode =
                    grammar::opcode(first).filter(|_| self.instruction.operands.is_empty())?;
                self.push(Operand::Opcode(opcode), 1)?;
                self.slots(opcode.operands.get(2..)?)
            }
            Kind::Enumeration(name) => {
                let enumeration = grammar::enumeration(name)?;
                let enumerants = enumeration.decode(first)?;
                self.push(Operand::Enumerant(enumeration, first), 1)?;
                enumerants.iter().try_for_each(|enumerant| self.slots(&enumerant.parameters))
            }
        }
    }

    /// A literal of the type `ty`.
    fn number(&mut self, ty: Id) -> Option<()> {
        let ty = self.binary.definition(ty)?;
        let width = ty.integer(0).filter(|width| (1..=64).contains(width))?;
        let length = width.div_ceil(32) as usize;
        let bits = self
            .words
            .get(..length)?
            .iter()
            .rev()
            .fold(0u64, |high, &low| high << 32 | u64::from(low));
        let number = match (ty.op()?, width, ty.enumerant(1)) {
            (Op::TypeInt, ..) if ty.integer(1) == Some(1) => {
                Number::Signed((bits << (64 - width)).cast_signed() >> (64 - width))
            }
            (Op::TypeInt, ..) => Number::Unsigned(bits),
            (Op::TypeFloat, 16, None) => Number::Half(bits as u16),
            (Op::TypeFloat, 16, Some("BFloat16KHR")) => Number::BFloat(bits as u16),
            (Op::TypeFloat, 32, None) => Number::Float(bits as u32),
            (Op::TypeFloat, 64, None) => Number::Double(bits),
            _ => return None,
        };
        self.push(Operand::Number(number), length)
    }
}
