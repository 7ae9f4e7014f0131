//! The shared accessors, for a binary.

use std::borrow::Cow;
use std::fmt;

use super::instruction::{Id, Instruction, Operand};
use super::module::Binary;
use crate::grammar::{self, Enumeration, Op, Opcode};
use crate::number::Number;
use crate::read::{ReadInst, ReadModule};

/// An instruction of a binary, with the module in which its ids are looked up.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct BinaryInst<'a> {
    module: &'a Binary,
    index: usize,
}

impl Binary {
    /// The handle of the instruction at `index`.
    #[doc(hidden)]
    pub fn at(&self, index: usize) -> Option<BinaryInst<'_>> {
        if index < self.instructions.len() {
            Some(BinaryInst { module: self, index })
        } else {
            None
        }
    }

    /// The handle of the instruction whose result is `id`.
    #[doc(hidden)]
    pub fn lookup(&self, id: Id) -> Option<BinaryInst<'_>> {
        self.at(self.position(id)?)
    }
}

impl ReadModule for Binary {
    type Inst<'a> = BinaryInst<'a>;

    fn instructions(&self) -> impl Iterator<Item = BinaryInst<'_>> {
        (0..self.instructions.len()).map(|index| BinaryInst { module: self, index })
    }

    fn header(&self) -> impl Iterator<Item = BinaryInst<'_>> {
        let mut in_function = false;
        self.instructions().filter(move |each| {
            let is_inside = in_function || each.is(Op::Function);
            in_function = is_inside && !each.is(Op::FunctionEnd);
            !is_inside
        })
    }

    fn function_starts(&self) -> impl Iterator<Item = BinaryInst<'_>> {
        self.instructions().filter(|each| each.is(Op::Function))
    }

    fn debug_name<'a>(&'a self, target: BinaryInst<'a>) -> Option<Cow<'a, str>> {
        self.name(target.result_id()?).map(Cow::Borrowed)
    }
}

impl<'a> BinaryInst<'a> {
    /// Its index in [`Binary::instructions`].
    pub fn index(self) -> usize {
        self.index
    }

    /// The instruction itself.
    pub fn decoded(self) -> &'a Instruction {
        &self.module.instructions[self.index]
    }

    fn operand(self, index: usize) -> Option<&'a Operand> {
        self.decoded().operands.get(index)
    }
}

impl<'a> ReadInst<'a> for BinaryInst<'a> {
    type Id = Id;

    fn opcode(self) -> Option<&'static Opcode> {
        grammar::opcode(self.decoded().opcode.into())
    }

    fn op(self) -> Option<Op> {
        self.decoded().op()
    }

    fn mnemonic(self) -> &'a str {
        self.opcode().map_or("", |opcode| opcode.name)
    }

    fn result_id(self) -> Option<Id> {
        self.decoded().result
    }

    fn result_text(self) -> Cow<'a, str> {
        match self.result_id() {
            Some(id) => format!("%{}", self.module.assembly_name(id)).into(),
            None => "".into(),
        }
    }

    fn ty(self) -> Option<Self> {
        self.module.lookup(self.decoded().result_type?).filter(|ty| ty.is_type())
    }

    fn operand_count(self) -> usize {
        self.decoded().operands.len()
    }

    fn operand_id(self, index: usize) -> Option<Id> {
        self.decoded().id(index)
    }

    fn input(self, index: usize) -> Option<Self> {
        self.module.lookup(self.operand_id(index)?)
    }

    fn operand_text(self, index: usize) -> Option<Cow<'a, str>> {
        let mut text = String::new();
        self.operand(index)?.write(&mut text, |id| self.module.assembly_name(id));
        Some(text.into())
    }

    fn integer(self, index: usize) -> Option<u64> {
        self.decoded().integer(index)
    }

    fn number(self, index: usize) -> Option<Number> {
        match self.operand(index)? {
            Operand::Number(number) => Some(*number),
            _ => None,
        }
    }

    fn string_value(self, index: usize) -> Option<Cow<'a, str>> {
        self.decoded().string(index).map(Cow::Borrowed)
    }

    fn enumerant_value(self, index: usize) -> Option<(&'static Enumeration, u32)> {
        match *self.operand(index)? {
            Operand::Enumerant(enumeration, value) => Some((enumeration, value)),
            _ => None,
        }
    }

    fn extended(self) -> Option<(&'a str, &'static Opcode)> {
        match *self.operand(1)? {
            Operand::Opcode(opcode) if self.is(Op::ExtInst) => {
                Some((self.input(0)?.decoded().string(0)?, opcode))
            }
            _ => None,
        }
    }

    fn spec_constant_op(self) -> Option<Op> {
        match self.operand(0)? {
            Operand::Opcode(opcode) => opcode.op,
            _ => None,
        }
    }

    fn next(self) -> Option<Self> {
        self.module.at(self.index + 1)
    }
}

impl PartialEq for BinaryInst<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl fmt::Debug for BinaryInst<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.decoded().text(|id| id))
    }
}
