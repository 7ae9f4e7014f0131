//! The shared accessors, for assembly.

use std::borrow::Cow;

use super::chunk::{Key, Value};
use super::instruction::Inst;
use super::literal;
use super::module::Assembly;
use super::slots::expected_slots;
use crate::grammar::{Enumeration, Kind, Op, Opcode};
use crate::number::{Number, NumberType};
use crate::read::{ReadInst, ReadModule, number_type};

impl ReadModule for Assembly {
    type Inst<'a> = Inst<'a>;

    fn instructions(&self) -> impl Iterator<Item = Inst<'_>> {
        Assembly::instructions(self)
    }

    fn header(&self) -> impl Iterator<Item = Inst<'_>> {
        Assembly::header(self)
    }

    fn function_starts(&self) -> impl Iterator<Item = Inst<'_>> {
        self.functions()
    }
}

impl<'a> ReadInst<'a> for Inst<'a> {
    type Id = Key;

    fn opcode(self) -> Option<&'static Opcode> {
        Inst::opcode(self)
    }

    fn mnemonic(self) -> &'a str {
        self.opcode_text().strip_prefix("Op").unwrap_or_default()
    }

    fn result_id(self) -> Option<Key> {
        self.key()
    }

    fn result_text(self) -> Cow<'a, str> {
        self.name().into()
    }

    fn ty(self) -> Option<Self> {
        Inst::ty(self)
    }

    fn operand_count(self) -> usize {
        self.operands().len()
    }

    fn operand_id(self, index: usize) -> Option<Key> {
        self.operands().get(index)?.id()
    }

    fn input(self, index: usize) -> Option<Self> {
        Inst::input(self, index)
    }

    fn operand_text(self, index: usize) -> Option<Cow<'a, str>> {
        Some(self.text_of(self.operands().get(index)?).into())
    }

    fn integer(self, index: usize) -> Option<u64> {
        Inst::integer(self, index)
    }

    fn number(self, index: usize) -> Option<Number> {
        let operand = self.operands().get(index)?;
        if operand.value != Value::Number {
            return None;
        }
        literal::number(self.text_of(operand), literal_type(self, index)?)
    }

    fn string_value(self, index: usize) -> Option<Cow<'a, str>> {
        self.string(index).map(literal::unescape)
    }

    fn enumerant_value(self, index: usize) -> Option<(&'static Enumeration, u32)> {
        match self.operands().get(index)?.value {
            Value::Enumerant(enumeration, value) => Some((enumeration, value)),
            _ => None,
        }
    }

    fn extended(self) -> Option<(&'a str, &'static Opcode)> {
        Inst::extended(self)
    }

    fn spec_constant_op(self) -> Option<Op> {
        match self.operands().first()?.value {
            Value::Opcode(opcode) => opcode.op,
            _ => None,
        }
    }

    fn next(self) -> Option<Self> {
        Inst::next(self)
    }
}

/// The type of the literal that is the operand at `index`.
fn literal_type(instruction: Inst, index: usize) -> Option<NumberType> {
    const WORD: NumberType = NumberType::Unsigned { width: 32 };
    match instruction.op()? {
        Op::Constant | Op::SpecConstant => number_type(instruction.ty()?),
        Op::Switch => number_type(instruction.input(0)?.ty()?),
        // Only a few decorations take a float.
        _ if instruction.is_decoration() => {
            let mut slots = expected_slots(instruction.opcode()?, instruction.arguments());
            if slots.nth(index)?.kind == Kind::Float { Some(NumberType::Float) } else { Some(WORD) }
        }
        _ => Some(WORD),
    }
}
