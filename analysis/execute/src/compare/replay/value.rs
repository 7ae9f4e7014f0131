//! What a register or a place in memory holds, before it is put into the user's names.

use crate::code::{FlawKind, Place, Scalar};

/// One scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datum {
    /// Of an integer of over 64 bits, these are the low ones. With a flaw, a device need not have
    /// these bits.
    Number {
        scalar: Scalar,
        bits: u64,
        flaw: Option<FlawKind>,
    },
    Pointer(Address),
    Undefined(FlawKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub object: Object,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// The offset is then a plain number.
    None,
    /// By its index in the input.
    Buffer(u32),
    /// The global, or what this instruction has allocated.
    Variable(Place),
    /// What this instruction has allocated in its execution with this number, from 1. It has run
    /// again since.
    Earlier(Place, usize),
    /// The memory that each group gets for the parameter with this index.
    Local(u32),
}
