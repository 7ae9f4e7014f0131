//! SPIR-V: its grammar, a parser for assembly, a decoder for binaries, and what each instruction
//! requires.
//!
//! This crate does no I/O and knows nothing of LLVM.

pub mod asm;
mod decode;
pub mod grammar;
mod instruction;
mod names;
mod requirements;

pub use decode::{Binary, DecodeError};
pub use grammar::Op;
pub use instruction::{Id, Instruction, Number, Operand};
pub use names::Names;
pub use requirements::width_needs;
