//! One form for `OpDecorate`, `OpMemberDecorate` and their `Id` and `String` variants.

use std::borrow::Cow;

use super::instruction::ReadInst;
use crate::grammar::Op;

/// A decoration. Its parameters count from 0: in `OpMemberDecorate %s 2 Offset 16`, parameter 0 is
/// the 16.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Decoration<Inst> {
    /// The instruction that states it.
    pub instruction: Inst,
    /// The definition of the decorated id.
    pub target: Inst,
    /// Set if it is on a member of a struct.
    pub member: Option<u64>,
    /// Such as `BuiltIn` or `ArrayStride`.
    pub name: &'static str,
    first_parameter: usize,
}

impl<'a, Inst: ReadInst<'a>> Decoration<Inst> {
    /// `None` for any other instruction, and if the target is not defined.
    pub fn read(instruction: Inst) -> Option<Self> {
        let member = match instruction.op()? {
            Op::Decorate | Op::DecorateId | Op::DecorateString => None,
            Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString => {
                Some(instruction.integer(1)?)
            }
            _ => return None,
        };
        let name_index = if member.is_some() { 2 } else { 1 };
        Some(Self {
            instruction,
            target: instruction.input(0)?,
            member,
            name: instruction.enumerant(name_index)?,
            first_parameter: name_index + 1,
        })
    }

    /// A parameter that is a literal integer.
    pub fn integer(self, parameter: usize) -> Option<u64> {
        self.instruction.integer(self.first_parameter + parameter)
    }

    /// A parameter that is a string.
    pub fn string(self, parameter: usize) -> Option<Cow<'a, str>> {
        self.instruction.string_value(self.first_parameter + parameter)
    }

    /// A parameter that is an enumerant, such as the `FragCoord` of `BuiltIn FragCoord`.
    pub fn enumerant(self, parameter: usize) -> Option<&'static str> {
        self.instruction.enumerant(self.first_parameter + parameter)
    }

    /// The definition of a parameter that is an id.
    pub fn input(self, parameter: usize) -> Option<Inst> {
        self.instruction.input(self.first_parameter + parameter)
    }
}
