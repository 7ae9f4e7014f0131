//! The one place where the command line, the explorer and the language server get their answers.
//!
//! An [`Engine`] holds the user's options and tools. It turns a [`Document`] into an [`Analysis`],
//! which computes each answer about that text when it is first asked for. The engine knows no
//! protocol and no terminal.
//!
//! Each module imports only those above it in this table.
//!
//! | Module | Has |
//! |---|---|
//! | `error`, `reference` | Why a question has no answer; sentences about opcodes and passes |
//! | `document` | A file's text and tree, and how two versions differ |
//! | `origin` | The place in the source program that a line comes from |
//! | `project` | The options, the tools, `spirv-lens.toml`, the target, and compiling a source |
//! | `check` | Both tiers, their merging, and fixes |
//! | `views` | The SPIR-V beside the IR, the types, the passes |
//! | `ide` | Hover, completion, navigation, rename, hints, outline |
//! | `testing` | Lit tests: their verdicts, and their checks |
//! | `triage` | Compare, reduce, link, round trip |
//! | `json` | The shapes that programs read |
//! | `analysis`, `released` | [`Analysis`], which only forwards to the others |

mod analysis;
mod check;
mod document;
mod error;
mod ide;
pub mod json;
mod origin;
mod project;
mod reference;
mod released;
mod testing;
mod triage;
mod views;

pub use analysis::{Analysis, Fixed};
#[doc(hidden)]
pub use check::execution::{Effort, FunctionVerdict, Tally};
#[doc(hidden)]
pub use check::readable_name;
#[doc(hidden)]
pub use document::{Compilation, read_source};
pub use document::{Document, Language, ReadError, Text, Unit};
pub use error::Error;
pub use ide::{
    Completion, Completions, Entry, Fold, Graph, Highlight, Hover, Inlay, Kind, Occurrence,
    RenameError, Signature, highlight_ir, highlight_spirv,
};
#[doc(hidden)]
pub use ide::{highlight_machine_ir, highlight_source};
#[doc(hidden)]
pub use origin::{
    Freshness, LineOrigins, Origins, Shown, SourceFile, SourceLine, SourceOrigin, SourcePlace,
};
pub use project::{CONFIG_FILE, Engine, Options};
#[doc(hidden)]
pub use project::{Extras, Rejection, SourceError, Stamps};
#[doc(hidden)]
pub use spirv_lens_backend::check_temporary_folder;
#[doc(hidden)]
pub use spirv_lens_backend::frontend::SourceLanguage;
#[doc(hidden)]
pub use spirv_lens_backend::testing::FileCheck;
pub use spirv_lens_backend::{Limits, Origin, Program, Search, Tool, ToolError};
#[doc(hidden)]
pub use spirv_lens_device::Device;
#[doc(hidden)]
pub use spirv_lens_execute::Verdict;
pub use spirv_lens_rules::{PAGES, Page};
#[doc(hidden)]
pub use testing::{LineOutcome, TestOutcome, TestVerdict, UpdateError};
pub use triage::{Comparison, LineDifference, Outcome, Reduction, Side};
pub use views::{
    Diff, DiffRequest, Extent, Form, LineChange, Pair, Passes, Place, Row, Section, SectionKind,
    Step, StepLine, ValueType,
};
#[doc(hidden)]
pub use views::{
    RowRole,
    flow::{BlockStart, Flow, FlowBlock},
    function_name::AmbiguousName,
    replay, run,
};
