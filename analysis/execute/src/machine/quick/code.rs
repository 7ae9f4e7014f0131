//! The form in which the quick loop has a function: one entry for each operation, at the same index.
//!
//! The commonest operations have a variant each, so that one jump finds the code for them.

use crate::code::{
    Access, Conversion, FloatOp, Format, Function, IntOp, Label, Op, Program, Promises, Register,
    Relations, Scalar,
};
use crate::machine::memory::Mark;

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Quick {
    /// It is left to the general loop.
    General,
    Move {
        to: Register,
        from: Register,
    },
    Add(Integers),
    Sub(Integers),
    Mul(Integers),
    And(Integers),
    Or(Integers),
    Xor(Integers),
    Shl(Integers),
    LShr(Integers),
    Equal(Integers),
    ULess(Integers),
    SLess(Integers),
    Int(IntOp, Integers),
    Resize {
        width: u8,
        new_width: u8,
        to: Register,
        from: Register,
    },
    AddSingles(Floats),
    SubSingles(Floats),
    MulSingles(Floats),
    Float(FloatOp, Format, Floats),
    Compare(Relations, Format, Floats),
    Convert {
        conversion: Conversion,
        to: Register,
        from: Register,
    },
    Select {
        to: Register,
        condition: Register,
        a: Register,
        b: Register,
    },
    Taint {
        to: Register,
        from: Register,
        condition: Register,
    },
    Offset(Indexing),
    /// These by the number of bytes.
    Load1(Transfer),
    Load2(Transfer),
    Load4(Transfer),
    Load8(Transfer),
    Store1(Transfer),
    Store2(Transfer),
    Store4(Transfer),
    Store8(Transfer),
    Jump(Label),
    /// A probe, or a jump to one. `at` is the index of the probe's operation.
    Probe {
        probe: u32,
        at: u32,
    },
    Branch {
        condition: Register,
        then: Label,
        otherwise: Label,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Integers {
    pub width: u8,
    pub promises: Promises,
    pub to: Register,
    pub a: Register,
    pub b: Register,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Floats {
    pub to: Register,
    pub operands: [Register; 3],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Indexing {
    pub index_width: u8,
    pub is_in_bounds: bool,
    pub to: Register,
    pub pointer: Register,
    pub index: Register,
    pub stride: i32,
}

/// A load or a store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    /// The bits that the address must not have.
    pub misaligned: u8,
    pub mark: Mark,
    pub value: Register,
    pub pointer: Register,
    pub offset: u32,
}

pub(super) fn translate(function: &Function, program: &Program) -> Vec<Quick> {
    let mut code = Vec::with_capacity(function.ops.len());
    for (at, op) in function.ops.iter().enumerate() {
        code.push(match op {
            Op::Probe(_) | Op::Jump(_) | Op::Reconverge(_) => jump(function, at, program),
            // The trace has to see it.
            Op::Store { .. } if program.is_traced => Quick::General,
            _ => operation(op).unwrap_or(Quick::General),
        });
    }
    code
}

fn operation(op: &Op) -> Option<Quick> {
    Some(match *op {
        Op::Move { to, from } => Quick::Move { to, from },
        Op::Int { op, width, promises, to, a, b } => {
            integer(op, Integers { width, promises, to, a, b })
        }
        Op::Resize { width, new_width, to, from } => Quick::Resize { width, new_width, to, from },
        Op::Float { op, format, to, operands, .. } => float(op, format, Floats { to, operands }),
        Op::FloatCompare { relations, format, to, operands: [a, b], .. } => {
            Quick::Compare(relations, format, Floats { to, operands: [a, b, b] })
        }
        Op::Convert { conversion, to, from } => Quick::Convert { conversion, to, from },
        Op::Select { to, condition, a, b } => Quick::Select { to, condition, a, b },
        Op::Taint { to, from, condition, .. } => Quick::Taint { to, from, condition },
        Op::Offset { index_width, is_in_bounds, to, pointer, index, stride } => {
            let stride = stride.try_into().ok()?;
            Quick::Offset(Indexing { index_width, is_in_bounds, to, pointer, index, stride })
        }
        Op::Load { access, to, pointer, offset } => {
            let variants = [Quick::Load1, Quick::Load2, Quick::Load4, Quick::Load8];
            variants[size_class(access)?](transfer(access, to, pointer, offset))
        }
        Op::Store { access, from, pointer, offset } => {
            let variants = [Quick::Store1, Quick::Store2, Quick::Store4, Quick::Store8];
            variants[size_class(access)?](transfer(access, from, pointer, offset))
        }
        Op::Branch { condition, then, otherwise } => Quick::Branch { condition, then, otherwise },
        _ => return None,
    })
}

fn integer(op: IntOp, operands: Integers) -> Quick {
    match op {
        IntOp::Add => Quick::Add(operands),
        IntOp::Sub => Quick::Sub(operands),
        IntOp::Mul => Quick::Mul(operands),
        IntOp::And => Quick::And(operands),
        IntOp::Or => Quick::Or(operands),
        IntOp::Xor => Quick::Xor(operands),
        IntOp::Shl => Quick::Shl(operands),
        IntOp::LShr => Quick::LShr(operands),
        IntOp::Equal => Quick::Equal(operands),
        IntOp::ULess => Quick::ULess(operands),
        IntOp::SLess => Quick::SLess(operands),
        _ => Quick::Int(op, operands),
    }
}

fn float(op: FloatOp, format: Format, operands: Floats) -> Quick {
    match (op, format) {
        (FloatOp::Add, Format::Single) => Quick::AddSingles(operands),
        (FloatOp::Sub, Format::Single) => Quick::SubSingles(operands),
        (FloatOp::Mul, Format::Single) => Quick::MulSingles(operands),
        _ => Quick::Float(op, format, operands),
    }
}

/// `None` for an access that does more than move whole bytes.
fn size_class(access: Access) -> Option<usize> {
    if access.is_atomic || access.scalar == Scalar::Pointer(32) {
        return None;
    }
    [8, 16, 32, 64].iter().position(|&bits| bits == access.scalar.bits())
}

fn transfer(access: Access, value: Register, pointer: Register, offset: u32) -> Transfer {
    let (misaligned, mark) = (access.alignment - 1, Mark::of(access.scalar));
    Transfer { misaligned, mark, value, pointer, offset }
}

/// Follows the jumps from `start` on. Each block starts with a probe, so they end.
fn jump(function: &Function, start: usize, program: &Program) -> Quick {
    let mut at = start;
    loop {
        match function.ops[at] {
            Op::Jump(label) => at = label.0 as usize,
            Op::Reconverge(label) if !program.tables.uses_subgroups => at = label.0 as usize,
            Op::Probe(probe) => return Quick::Probe { probe, at: at as u32 },
            _ if at == start => return Quick::General,
            _ => return Quick::Jump(Label(at as u32)),
        }
    }
}
