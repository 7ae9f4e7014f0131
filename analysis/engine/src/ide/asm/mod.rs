//! The editor's features for SPIR-V assembly.

mod completion;
mod highlights;
mod hover;
mod inlays;
mod names;
mod outline;
mod signature;
mod words;

pub(crate) use self::completion::all_opcodes;
pub(super) use self::completion::completions;
pub(super) use self::highlights::highlights;
pub(super) use self::hover::hover;
pub(super) use self::inlays::inlays;
pub(super) use self::names::{definition, occurrences, rename, type_definition};
pub(super) use self::outline::{calls_in, function_at, graph, outline, sections};
pub(super) use self::signature::signature;
pub(super) use self::words::enclosing;
