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
                let function = function?;
                let index = function.defining_instruction(*local)?;
                Some(&function.instructions()[index].operation)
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
            operand.operation(function).filter(|operation| operation.derives_pointer())
        };
        std::iter::successors(step(self), move |operation| step(&operation.operands[0]))
            .take(LONGEST_CHAIN)
    }

    /// The pointer that the [`Self::derivation`] starts from.
    pub fn root<'a>(&'a self, function: Option<&'a Function>) -> &'a Self {
        match self.derivation(function).last() {
            Some(earliest) => &earliest.operands[0],
            None => self,
        }
    }
}

impl Operation {
    /// Whether the result points into the same object as the first operand.
    pub fn derives_pointer(&self) -> bool {
        matches!(self.opcode, Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::BitCast)
            && self.ty.is_pointer()
    }
}

impl Layout<'_> {
    /// Which object `pointer` points into, and how far.
    pub fn address<'a>(&self, function: Option<&'a Function>, pointer: &'a Operand) -> Address<'a> {
        Address { root: pointer.root(function), offset: self.offset_from_root(function, pointer) }
    }

    fn offset_from_root(&self, function: Option<&Function>, pointer: &Operand) -> Option<i64> {
        let mut total: i64 = 0;
        for step in pointer.derivation(function) {
            if step.opcode != Opcode::GetElementPtr {
                continue;
            }
            let offset = self.offset(step)?;
            if !offset.scaled.is_empty() {
                return None;
            }
            total = total.checked_add(offset.constant)?;
        }
        Some(total)
    }
}
