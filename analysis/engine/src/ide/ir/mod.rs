//! The editor's features for IR. They go by tokens where they can, so a half-typed line counts too.

mod completion;
mod definition;
mod enclosing;
mod facts;
mod highlights;
mod hover;
mod inlays;
mod names;
mod occurrences;
mod outline;
mod rename;
mod scope;
mod signature;
mod tokens;

pub(super) use self::completion::completions;
pub(super) use self::definition::{definition, type_definition};
pub(super) use self::enclosing::enclosing;
pub(super) use self::highlights::highlights;
pub(super) use self::hover::hover;
pub(super) use self::inlays::inlays;
pub(super) use self::occurrences::occurrences;
pub(super) use self::outline::{calls_in, function_at, graph, outline, sections};
pub(super) use self::rename::rename;
pub(super) use self::signature::signature;
