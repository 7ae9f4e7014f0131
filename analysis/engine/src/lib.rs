//! The one place where the command line and the language server get their answers.
//!
//! An [`Engine`] holds the user's options and tools. It turns a [`Document`] into an [`Analysis`], which computes each
//! answer about that text when it is first asked for. The engine knows no protocol and no terminal.

mod analysis;
mod config;
mod diff;
mod document;
mod engine;
mod highlight;
mod hover;
pub mod json;
mod run_line;
mod target;
mod types;

pub use analysis::Analysis;
pub use config::CONFIG_FILE;
pub use diff::{Diff, Pair, Row, Section, SectionKind};
pub use document::{Document, ReadError};
pub use engine::{Engine, Error, Options, Tools};
pub use highlight::{Highlight, highlight_ir, highlight_spirv};
pub use hover::Hover;
pub use spirv_lens_backend::{Limits, Origin, Program, Search, Tool, ToolError};
pub use types::PointerType;
