//! A decoded instruction, and how assembly spells it.

use std::fmt::{self, Display, Write};

use crate::grammar::{self, Enumeration, Op, Opcode};
use crate::number::Number;

/// The number of an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

/// An instruction of a binary.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub opcode: u16,
    pub result_type: Option<Id>,
    pub result: Option<Id>,
    /// Those after the result.
    pub operands: Vec<Operand>,
}

/// An operand, which may have taken several words.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Id(Id),
    Number(Number),
    String(Box<str>),
    Enumerant(&'static Enumeration, u32),
    /// The instruction that an `OpExtInst` or an `OpSpecConstantOp` performs.
    Opcode(&'static Opcode),
    /// A word that the grammar does not explain.
    Raw(u32),
}

impl Instruction {
    /// `None` for an opcode that is newer than the grammar.
    pub fn op(&self) -> Option<Op> {
        Op::from_u32(self.opcode.into())
    }

    pub fn is(&self, op: Op) -> bool {
        u32::from(self.opcode) == op as u32
    }

    /// Such as `OpLoad`. An unknown opcode is spelled as the instruction's raw first word, such as
    /// `!0x00011267`.
    pub fn opcode_name(&self) -> String {
        if let Some(opcode) = grammar::opcode(self.opcode.into()) {
            return format!("Op{}", opcode.name);
        }
        let word_count = self.operands.len() as u32 + 1;
        format!("!{:#010x}", word_count << 16 | u32::from(self.opcode))
    }

    /// The operand at `index`, if it is an id.
    pub fn id(&self, index: usize) -> Option<Id> {
        match self.operands.get(index)? {
            Operand::Id(id) => Some(*id),
            _ => None,
        }
    }

    /// The operand at `index`, if it is a literal integer.
    pub fn integer(&self, index: usize) -> Option<u64> {
        match self.operands.get(index)? {
            Operand::Number(Number::Unsigned(integer)) => Some(*integer),
            Operand::Number(Number::Signed(integer)) => Some(integer.cast_unsigned()),
            _ => None,
        }
    }

    /// The operand at `index`, if it is a string.
    pub fn string(&self, index: usize) -> Option<&str> {
        match self.operands.get(index)? {
            Operand::String(text) => Some(text),
            _ => None,
        }
    }

    /// The name of the enumerant at `index`.
    pub fn enumerant(&self, index: usize) -> Option<&'static str> {
        match self.operands.get(index)? {
            Operand::Enumerant(enumeration, value) => Some(enumeration.get(*value)?.name),
            _ => None,
        }
    }

    /// Every id that the instruction uses, its result type first.
    pub fn uses(&self) -> impl Iterator<Item = Id> {
        let operands = (0..self.operands.len()).filter_map(|index| self.id(index));
        self.result_type.into_iter().chain(operands)
    }

    /// The instruction as assembly, with each id spelled by `name`.
    pub fn text<Name: Display>(&self, name: impl Fn(Id) -> Name) -> String {
        let mut text = match self.result {
            Some(result) => format!("%{} = ", name(result)),
            None => String::new(),
        };
        text += &self.opcode_name();
        let result_type = self.result_type.map(Operand::Id);
        for operand in result_type.iter().chain(&self.operands) {
            text.push(' ');
            operand.write(&mut text, &name);
        }
        text
    }
}

impl Operand {
    /// Appends the operand as assembly, with an id spelled by `name`.
    pub(super) fn write<Name: Display>(&self, text: &mut String, name: impl Fn(Id) -> Name) {
        let written = match self {
            Self::Id(id) => write!(text, "%{}", name(*id)),
            Self::Number(number) => write!(text, "{number}"),
            Self::String(string) => {
                let escaped = string.replace('\\', "\\\\").replace('"', "\\\"");
                write!(text, "\"{escaped}\"")
            }
            Self::Enumerant(enumeration, value) => {
                let parts = enumeration.decode(*value).unwrap_or_default();
                let names: Vec<&str> = parts.iter().map(|part| part.name).collect();
                text.write_str(&names.join("|"))
            }
            Self::Opcode(opcode) => text.write_str(opcode.name),
            Self::Raw(word) => write!(text, "!{word}"),
        };
        written.expect("writing to a string cannot fail");
    }
}

impl Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
