//! Reads a binary by its word counts, so that one instruction the grammar cannot explain spoils
//! only itself.

use spirv_lens_base::SpirvVersion;

use super::instruction::{Id, Instruction, Operand};
use super::module::Binary;
use crate::grammar::{self, Kind, Slot};
use crate::number::Number;
use crate::read::number_type;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// Why bytes are no module.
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
    /// Reads a module of either byte order.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let words = words(bytes)?;
        if words.len() < HEADER_WORDS {
            return Err(DecodeError::TruncatedHeader);
        }
        let [_, major, minor, _] = words[1].to_be_bytes();
        let mut binary = Self::empty(SpirvVersion(major, minor));
        let mut at = HEADER_WORDS;
        while let Some(&first) = words.get(at) {
            // The first word has the length in its high half, and the opcode in its low half.
            let length = (first >> 16) as usize;
            if length == 0 {
                return Err(DecodeError::Empty(at));
            }
            let operands = words.get(at + 1..at + length).ok_or(DecodeError::Truncated(at))?;
            binary.push(Reader::read(&binary, first as u16, operands), at);
            at += length;
        }
        if !bytes.len().is_multiple_of(4) {
            return Err(DecodeError::Truncated(at));
        }
        Ok(binary)
    }
}

/// The whole words, in the byte order that the magic number shows.
fn words(bytes: &[u8]) -> Result<Vec<u32>, DecodeError> {
    let (words, _) = bytes.as_chunks::<4>();
    let read: fn([u8; 4]) -> u32 = match words.first() {
        Some(&first) if first == MAGIC.to_le_bytes() => u32::from_le_bytes,
        Some(&first) if first == MAGIC.to_be_bytes() => u32::from_be_bytes,
        _ => return Err(DecodeError::NotSpirv),
    };
    Ok(words.iter().copied().map(read).collect())
}

/// Decodes one instruction. Each step gives `None` where the words end or stop making sense.
struct Reader<'a> {
    /// The instructions before this one, which have the types of its literals.
    binary: &'a Binary,
    /// The words that are still to be read.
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
        let mut instruction = reader.instruction;
        instruction.operands.extend(reader.words.iter().copied().map(Operand::Raw));
        instruction.operands.shrink_to_fit();
        instruction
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

    fn operand(&mut self, kind: Kind) -> Option<()> {
        let word = *self.words.first()?;
        match kind {
            Kind::ResultType => {
                self.instruction.result_type = Some(Id(word));
                self.skip(1)
            }
            Kind::Result => {
                self.instruction.result = Some(Id(word));
                self.skip(1)
            }
            Kind::Id | Kind::IdOf(_) => self.push(Operand::Id(Id(word)), 1),
            Kind::Integer => self.push(Operand::Number(Number::Unsigned(word.into())), 1),
            Kind::Float => self.push(Operand::Number(Number::Float(word)), 1),
            Kind::String => self.string(),
            Kind::Number => self.number(self.instruction.result_type?),
            Kind::NumberAndId => {
                let selector = self.binary.definition(self.instruction.id(0)?)?;
                self.number(selector.result_type?)?;
                self.operand(Kind::Id)
            }
            Kind::IdAndInteger => {
                self.operand(Kind::Id)?;
                self.operand(Kind::Integer)
            }
            Kind::IdAndId => {
                self.operand(Kind::Id)?;
                self.operand(Kind::Id)
            }
            Kind::ExtendedOpcode => self.extended_instruction(word),
            Kind::SpecConstantOpcode => self.spec_constant_operation(word),
            Kind::Enumeration(name) => self.enumerant(name, word),
        }
    }

    /// A string ends with a zero byte, and is padded to whole words.
    fn string(&mut self) -> Option<()> {
        let all_bytes = self.words.iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<u8> = all_bytes.take_while(|&byte| byte != 0).collect();
        self.push(Operand::String(String::from_utf8_lossy(&bytes).into()), bytes.len() / 4 + 1)
    }

    /// A literal of the type `ty`. A wide one has its low word first.
    fn number(&mut self, ty: Id) -> Option<()> {
        let ty = number_type(self.binary.lookup(ty)?)?;
        let length = ty.width().div_ceil(32) as usize;
        let mut bits = 0;
        for &word in self.words.get(..length)?.iter().rev() {
            bits = bits << 32 | u64::from(word);
        }
        self.push(Operand::Number(ty.number(bits)), length)
    }

    fn extended_instruction(&mut self, number: u32) -> Option<()> {
        let set = self.binary.definition(self.instruction.id(0)?)?.string(0)?;
        let Some(opcode) = grammar::extended_opcode(set, number) else {
            return self.operand(Kind::Integer);
        };
        self.push(Operand::Opcode(opcode), 1)?;
        self.slots(&opcode.operands)
    }

    fn spec_constant_operation(&mut self, number: u32) -> Option<()> {
        // An `OpSpecConstantOp` that names `SpecConstantOp` could nest as deep as it is long.
        let is_nested = !self.instruction.operands.is_empty();
        if is_nested {
            return None;
        }
        let opcode = grammar::opcode(number)?;
        self.push(Operand::Opcode(opcode), 1)?;
        self.slots(opcode.slots_after_result()?)
    }

    /// An enumerant or a mask, and then the parameters of each of its parts.
    fn enumerant(&mut self, enumeration: &str, value: u32) -> Option<()> {
        let enumeration = grammar::enumeration(enumeration)?;
        let enumerants = enumeration.decode(value)?;
        self.push(Operand::Enumerant(enumeration, value), 1)?;
        for enumerant in enumerants {
            self.slots(&enumerant.parameters)?;
        }
        Some(())
    }

    /// Adds an operand that took `length` words.
    fn push(&mut self, operand: Operand, length: usize) -> Option<()> {
        self.skip(length)?;
        self.instruction.operands.push(operand);
        Some(())
    }

    fn skip(&mut self, length: usize) -> Option<()> {
        self.words = self.words.get(length..)?;
        Some(())
    }
}
