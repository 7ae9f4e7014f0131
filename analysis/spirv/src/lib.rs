//! SPIR-V: its grammar, a parser for assembly, a decoder for binaries, and what each instruction
//! requires.
//!
//! A module is either a [`Binary`] or an [`asm::Assembly`]. Code that works on both reads them
//! through the traits `ReadModule` and `ReadInst`.
//!
//! This crate does no I/O and knows nothing of LLVM.

pub mod asm;
mod binary;
pub mod grammar;
mod number;
mod read;
mod released;
mod requirements;

#[doc(hidden)]
pub use binary::BinaryInst;
pub use binary::{Binary, DecodeError, Id, Instruction, Names, Operand};
pub use grammar::Op;
pub use number::Number;
#[doc(hidden)]
pub use read::{ChainOperands, Decoration, ReadInst, ReadModule};
pub use requirements::width_needs;
