//! Typed access to all that the tree leaves in the text: predicates, flags, the bits of constants,
//! attributes with their arguments, and debug info.
//!
//! The tree is built on each keystroke, so it keeps only what most rules need. A view decodes the
//! rest on demand, from the item's own text at the spans that the tree has. Nothing is cached: code
//! that visits an instruction many times, such as an interpreter, should decode it once.
//!
//! ```text
//! let view = module.view(id);
//! view.instruction(instruction).integer_predicate()    // Some(IntegerPredicate::SignedLess)
//! view.constant(&instruction.operation.operands[1])    // Some(Constant::Poison)
//! ```
//!
//! An accessor gives `None` for a thing of another kind, and for text that did not parse.

mod attribute;
mod call;
mod constant;
mod float;
mod integer;
mod item;
mod location;
mod metadata;
mod node;
mod operation;
mod signature;
mod spans;
mod workgroup;

pub use self::attribute::{
    Argument, Attributes, CallingConvention, FullAttribute, IntegerRange, LabelledWord,
};
pub use self::call::Bundle;
pub use self::constant::{Constant, InlineAssembly};
pub use self::float::Float;
pub use self::integer::Integer;
pub use self::item::ItemView;
pub use self::location::{DebugFile, SourceLocation};
pub use self::node::{DebugKind, DebugNode, Node};
pub use self::operation::{Atomicity, OperationView, SyncScope};
pub use self::signature::SignatureAttributes;
pub use self::spans::BlockAddress;
pub use crate::flags::OperationFlags;
pub use crate::keywords::{
    AtomicOperation, DebugRecordKind, FloatPredicate, IntegerPredicate, Linkage, TailCall,
};
