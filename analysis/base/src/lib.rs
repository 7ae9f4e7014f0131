//! What every other crate of spirv-lens speaks: spans, diagnostics, targets and limits.
//!
//! This crate knows neither LLVM IR's syntax nor SPIR-V's, and does no I/O.

mod address_space;
mod cancel;
mod diagnostic;
mod line_index;
mod span;
mod target;

pub use address_space::AddressSpace;
pub use cancel::Cancel;
pub use diagnostic::{Diagnostic, Edit, Fix, Related, Severity, Source};
pub use line_index::{LineIndex, Position};
pub use span::Span;
pub use target::{Environment, Extensions, OptLevel, Target, TargetChoice, TargetError, Triple};

/// The largest file that is read. It keeps every offset inside a `u32`.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// How deep types, constants and metadata may nest.
pub const MAX_NESTING: u32 = 500;

/// The stack of a thread that walks syntax: enough for [`MAX_NESTING`] in an unoptimised build.
pub const STACK_BYTES: usize = 32 << 20;

/// Cuts text that came from a file or a tool to a length that fits in a message.
pub fn abbreviate(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
