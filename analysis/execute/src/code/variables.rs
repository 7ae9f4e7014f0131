//! Keeps the simple variables of a function in registers.
//!
//! Code that is not optimized has an `alloca` for each variable, and is mostly loads and stores.
//! Where nothing but those sees the address, a move does the same, at a fraction of the cost.

use super::flaw::{Flaw, FlawKind};
use super::op::{Access, CollectiveKind, Op, Register};
use super::program::Function;
use super::scalar::Scalar;
use crate::arithmetic::mask;
use crate::machine::Cell;

/// What is known of a register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// It has the address of a new object of this size, and has not been used.
    Unused(u64),
    /// The same, and each use has been a load or a store of this scalar.
    Variable(Scalar),
    Other,
}

/// `sizes` has each register that an `Allocate` of a constant size writes, with that size. The
/// register of a variable then holds its value, in place of its address.
pub(super) fn keep_in_registers(function: &mut Function, sizes: &[(Register, u64)]) {
    if sizes.is_empty() {
        return;
    }
    let uses = find_uses(function, sizes);
    let is_variable = |register: Register| matches!(uses[register as usize], Use::Variable(_));
    for (op, &site) in function.ops.iter_mut().zip(&function.sites) {
        match *op {
            Op::Allocate { to, .. } if let Use::Variable(scalar) = uses[to as usize] => {
                let garbage = Cell::GARBAGE & mask(scalar.bits() as u8);
                *op = Op::Move { to, from: function.registers.len() as Register };
                let flaw = Flaw::new(FlawKind::Uninitialized, site);
                function.registers.push(Cell::flawed(garbage, flaw));
            }
            Op::Load { to, pointer, .. } if is_variable(pointer) => {
                *op = Op::Move { to, from: pointer };
            }
            Op::Store { from, pointer, .. } if is_variable(pointer) => {
                *op = Op::Move { to: pointer, from };
            }
            _ => {}
        }
    }
}

fn find_uses(function: &Function, sizes: &[(Register, u64)]) -> Vec<Use> {
    let mut uses = vec![Use::Other; function.registers.len()];
    for &(register, size) in sizes {
        uses[register as usize] = Use::Unused(size);
    }
    for op in &function.ops {
        if let Op::Load { access, pointer, offset, .. }
        | Op::Store { access, pointer, offset, .. } = *op
        {
            uses[pointer as usize] = uses[pointer as usize].after(access, offset);
        }
        for_each_escape(op, |register| uses[register as usize] = Use::Other);
    }
    uses
}

impl Use {
    fn after(self, Access { scalar, .. }: Access, offset: u32) -> Self {
        // Memory does more than keep the bits of an odd integer.
        let is_simple = offset == 0 && scalar.bits() % 8 == 0;
        match self {
            Self::Unused(size) if is_simple && scalar.bytes() == size => Self::Variable(scalar),
            Self::Variable(known) if is_simple && scalar == known => self,
            _ => Self::Other,
        }
    }
}

/// Each operand that can be an address, but for that of a load or a store.
fn for_each_escape(op: &Op, mut escape: impl FnMut(Register)) {
    let registers: &[Register] = match *op {
        Op::Move { from, .. }
        | Op::Convert { from, .. }
        | Op::Taint { from, .. }
        | Op::Freeze { from, .. }
        | Op::Store { from, .. } => &[from],
        Op::Select { a, b, .. } => &[a, b],
        Op::Offset { pointer, .. } | Op::SizeOf { pointer, .. } | Op::IsInSpace { pointer, .. } => {
            &[pointer]
        }
        Op::Copy { target, source, .. } => &[target, source],
        Op::Fill { target, .. } => &[target],
        Op::Call(ref call) => &call.arguments,
        Op::Return(ref result) => result,
        Op::Collective(ref collective) => match collective.kind {
            CollectiveKind::Read { value, .. } => &[value],
            CollectiveKind::Combine { .. } | CollectiveKind::Barrier => &[],
        },
        Op::Print(ref print) => {
            print.arguments.iter().flatten().for_each(|lane| escape(lane.register));
            &[print.format]
        }
        Op::Int { .. }
        | Op::Wide { .. }
        | Op::Resize { .. }
        | Op::Float { .. }
        | Op::Math { .. }
        | Op::FloatCompare { .. }
        | Op::FloatClass { .. }
        | Op::Assume { .. }
        | Op::Address { .. }
        | Op::Resource { .. }
        | Op::Allocate { .. }
        | Op::Load { .. }
        | Op::Probe(_)
        | Op::Mark(_)
        | Op::Jump(_)
        | Op::Branch { .. }
        | Op::Reconverge(_)
        | Op::Exit
        | Op::Unreachable
        | Op::Unmodelled(_)
        | Op::Builtin { .. } => &[],
    };
    registers.iter().copied().for_each(escape);
}
