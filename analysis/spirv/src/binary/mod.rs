//! A SPIR-V binary, decoded.

mod decode;
mod instruction;
mod module;
mod names;
mod read;

pub use self::decode::DecodeError;
pub use self::instruction::{Id, Instruction, Operand};
pub use self::module::Binary;
pub use self::names::Names;
pub use self::read::BinaryInst;
