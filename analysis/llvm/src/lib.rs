//! Textual LLVM IR: its syntax, names, types and layout, and what its pointers point to.
//!
//! A [`Module`] is a list of top-level [`Item`]s. Each owns its text, has spans relative to its own
//! start, and is parsed without looking at the others, so an edit reparses only the items that it
//! touches. Parsing never fails: it gives a tree and errors.
//!
//! The tree keeps what most rules need. The `view` module decodes the rest on demand: predicates,
//! flags, the bits of constants, the arguments of attributes, and debug info.
//!
//! This crate does no I/O and knows nothing of SPIR-V instructions.

mod access;
mod address;
pub mod deduce;
mod demangle;
mod edit;
mod flags;
mod function;
mod item;
mod keywords;
mod layout;
mod lexer;
mod mangled;
mod members;
mod module;
mod name;
mod opcode;
mod operands;
mod parser;
mod resolve;
mod symbolic;
mod types;
mod uses;
mod value;
#[doc(hidden)]
pub mod view;

pub use access::{Layout, Miss, Offset, Selection};
pub use address::Address;
#[doc(hidden)]
pub use demangle::{demangled, demangled_with_parameters};
pub use function::{
    Block, Body, Clash, DebugRecord, Definition, Function, Instruction, Local, LocalId, Parameter,
};
pub use item::{Attribute, Global, Item, ItemKind, Namespace, Symbol, SyntaxError};
pub use layout::DataLayout;
#[doc(hidden)]
pub use lexer::with_line_feeds;
pub use lexer::{Token, TokenKind, tokenize};
pub use mangled::{Builtin, CType, Qualifiers, Scalar};
pub use members::MemberNames;
#[doc(hidden)]
pub use members::ValueNames;
pub use module::{ItemId, Module};
pub use name::Name;
pub use opcode::{Flags, Opcode};
pub use parser::is_type_keyword;
pub use types::{FloatKind, FunctionType, Sequence, StructType, TargetType, Type};
pub use uses::Uses;
pub use value::{
    Attachment, Call, Detail, Memory, Metadata, Operand, Operation, Ordering, PointeeAttribute,
    Value,
};
