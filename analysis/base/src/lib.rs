//! What every other crate of spirv-lens speaks: spans, diagnostics, targets and limits.
//!
//! This crate knows neither LLVM IR's syntax nor SPIR-V's, and does no I/O.

mod address_space;
mod cancel;
mod cfg;
mod diagnostic;
mod dictionary;
mod line_index;
mod lines;
pub mod markdown;
mod span;
mod symptom;
mod target;
mod words;

pub use address_space::AddressSpace;
pub use cancel::Cancel;
pub use cfg::{Cfg, Dominators};
pub use diagnostic::{Diagnostic, Edit, Fix, Related, Rewrite, Severity, Source};
#[doc(hidden)]
pub use dictionary::Dictionary;
pub use line_index::{LineIndex, Position};
#[doc(hidden)]
pub use lines::{LINE_BREAKS, first_line, last_line, split_lines};
pub use span::Span;
#[doc(hidden)]
pub use symptom::Symptom;
pub use target::{
    Environment, Extensions, OptLevel, SpirvVersion, Target, TargetChoice, TargetError, Triple,
};
pub use words::{abbreviate, closest, counted, printable};

/// The largest file that is read. It keeps every offset inside a `u32`.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// How deep types, constants and metadata may nest.
pub const MAX_NESTING: u32 = 500;

/// The stack of a thread that walks syntax: enough for [`MAX_NESTING`] in an unoptimised build.
pub const STACK_BYTES: usize = 32 << 20;

/// What starts a command in a comment of a lit test.
pub const RUN_MARKER: &str = "RUN:";

/// Whether the text may have a `RUN:`, a `DEFINE:` or an `XFAIL:` for lit.
#[doc(hidden)]
pub fn may_speak_to_lit(text: &str) -> bool {
    let ends_keyword =
        |colon: usize| ["RUN", "DEFINE", "XFAIL"].iter().any(|word| text[..colon].ends_with(word));
    memchr::memchr_iter(b':', text.as_bytes()).any(ends_keyword)
}
