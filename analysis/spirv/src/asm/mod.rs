//! SPIR-V assembly, as spirv-as reads it.
//!
//! An [`Assembly`] is a list of [`Chunk`]s: one for each function, and one for each run of other
//! instructions. A chunk owns its text and is parsed without looking at the others, so an edit
//! reparses only what is around it.

mod blocks;
mod chain;
mod chunk;
mod edit;
mod format;
mod instruction;
mod lexer;
mod literal;
mod module;
mod owners;
mod parser;
mod read;
mod reader;
mod section;
mod slots;
mod split;

pub use self::blocks::Blocks;
pub use self::chain::{Chain, Step};
pub use self::chunk::{Chunk, ChunkId, Key, Operand, SyntaxError, Value};
pub use self::format::format;
pub use self::instruction::Inst;
pub use self::lexer::{is_assembly, words};
pub use self::literal::{integer, misfit};
pub use self::module::Assembly;
pub use self::section::Section;
#[doc(hidden)]
pub use self::slots::SlotRole;
pub use self::slots::expected_slots;
pub use crate::read::StepError;
