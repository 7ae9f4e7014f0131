//! The questions that an editor asks. None of them starts a process.
//!
//! `ir` and `asm` have a file for each feature, and `either` picks the language. The features
//! beside it are built on its answers, and so are the same for both.

mod answers;
mod asm;
mod calls;
mod either;
mod folds;
mod highlight;
mod ir;
mod opcodes;
mod origin;
mod selections;
mod source_highlight;
mod spans;

pub use self::answers::{
    Completion, Completions, Entry, Fold, Graph, Hover, Inlay, Kind, Occurrence, RenameError,
    Signature,
};
pub(crate) use self::asm::all_opcodes;
pub(crate) use self::calls::{callees, callers, function_named_at};
pub(crate) use self::either::{
    calls_in, completions, definition, enclosing, function_at, graph, has_sigil, highlights, hover,
    inlays, occurrences, outline, rename, search, signature, type_definition,
};
pub(crate) use self::folds::folds;
pub use self::highlight::{Highlight, highlight_ir, highlight_machine_ir, highlight_spirv};
pub(crate) use self::origin::source_definition;
pub(crate) use self::selections::selections;
pub use self::source_highlight::highlight_source;
