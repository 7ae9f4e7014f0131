//! Follows a pointer back through casts and `getelementptr`s to where it comes from.

use crate::{Function, Layout, Opcode, Operand, Operation, Value};

/// Keeps the cost linear when each pointer of a long chain is traced, and ends a chain that is a
/// cycle.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Address<'a> {
    /// A global, a parameter, or an instruction that is neither a cast nor a `getelementptr`.
    pub root: &'a Operand,
    /// In bytes. `None` if it is only known at run time.
    pub offset: Option<i64>,
}

impl Operand {
    /// The instruction or the constant expression that computes this value.
    pub fn operation<'a>(&'a self, function: Option<&'a Function>) -> Option<&'a Operation> {
        match &self.value {
            Value::Expression(operation) => Some(operation),
            Value::Local(local) => {
                Some(&function?.instructions()[function?.defining_instruction(*local)?].operation)
            }
            _ => None,
        }
    }

    /// The casts and `getelementptr`s that lead to this pointer, the last one first.
    pub fn derivation<'a>(
        &'a self,
        function: Option<&'a Function>,
    ) -> impl Iterator<Item = &'a Operation> {
        let step = move |operand: &'a Operand| {
            operand.operation(function).filter(|each| each.derives_pointer())
        };
        std::iter::successors(step(self), move |operation| step(&operation.operands[0]))
            .take(LONGEST_CHAIN)
    }

    pub fn root<'a>(&'a self, function: Option<&'a Function>) -> &'a Self {
        self.derivation(function).last().map_or(self, |first| &first.operands[0])
    }
}

impl Operation {
    /// Whether the result points into the same object as the first operand.
    pub fn derives_pointer(&self) -> bool {
        matches!(self.opcode, Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast)
            && self.ty.address_space().is_some()
    }
}

impl Layout<'_> {
    pub fn address<'a>(&self, function: Option<&'a Function>, pointer: &'a Operand) -> Address<'a> {
        let mut geps =
            pointer.derivation(function).filter(|step| step.opcode == Opcode::GetElementPtr);
        let offset = geps.try_fold(0i64, |sum, gep| {
            sum.checked_add(self.offset(gep).filter(|offset| offset.scaled.is_empty())?.constant)
        });
        Address { root: pointer.root(function), offset }
    }
}
