//! The one place where the command line and the language server get their answers.
//!
//! An [`Engine`] holds the user's options and tools. It turns a [`Document`] into an [`Analysis`],
//! which computes each answer about that text when it is first asked for. The engine knows no
//! protocol and no terminal.

mod analysis;
mod answers;
mod asm;
mod cached;
mod change;
mod compare;
mod config;
mod document;
mod engine;
mod extension;
mod fix;
mod highlight;
mod ir;
pub mod json;
mod levels;
mod lines;
mod link;
mod merge;
mod navigation;
mod parts;
mod reference;
mod revision;
mod target;
mod text;

pub use analysis::Analysis;
pub use answers::{
    Completion, Completions, Entry, Graph, Hover, Inlay, Kind, Occurrence, RenameError, Signature,
    ValueType,
};
pub use compare::{Comparison, LineDifference, Outcome, Side};
pub use config::CONFIG_FILE;
pub use document::{Document, Language, ReadError};
pub use engine::{Engine, Error, Options};
pub use fix::Fixed;
pub use highlight::{Highlight, highlight_ir, highlight_spirv};
pub use ir::{
    Diff, DiffRequest, Extent, Form, LineChange, Pair, Passes, Place, Reduction, Row, Section,
    SectionKind, Step, StepLine,
};
pub use navigation::Fold;
pub use spirv_lens_backend::{Limits, Origin, Program, Search, Tool, ToolError};
pub use spirv_lens_rules::{PAGES, Page};
pub use text::{Text, Unit};
