//! What every other crate of spirv-lens speaks: spans, diagnostics, targets and limits.
//!
//! This crate knows neither LLVM IR's syntax nor SPIR-V's, and does no I/O.

mod address_space;
mod cancel;
mod cfg;
mod diagnostic;
mod line_index;
pub mod markdown;
mod span;
mod symptom;
mod target;

pub use address_space::AddressSpace;
pub use cancel::Cancel;
pub use cfg::{Cfg, Dominators};
pub use diagnostic::{Diagnostic, Edit, Fix, Related, Rewrite, Severity, Source};
pub use line_index::{LineIndex, Position};
pub use span::Span;
#[doc(hidden)]
pub use symptom::Symptom;
pub use target::{
    Environment, Extensions, OptLevel, SpirvVersion, Target, TargetChoice, TargetError, Triple,
};

/// The largest file that is read. It keeps every offset inside a `u32`.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// How deep types, constants and metadata may nest.
pub const MAX_NESTING: u32 = 500;

/// The stack of a thread that walks syntax: enough for [`MAX_NESTING`] in an unoptimised build.
pub const STACK_BYTES: usize = 32 << 20;

/// What starts a command in a comment of a lit test.
pub const RUN_MARKER: &str = "RUN:";

/// The candidate that `typed` is most likely a misspelling of.
pub fn closest<T: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let most = typed.len().div_ceil(3).min(8);
    let typed = typed.get(..typed.len().min(200))?.to_lowercase();
    let measure = |candidate: T| {
        let text =
            Some(candidate.as_ref()).filter(|text| text.len().abs_diff(typed.len()) <= most)?;
        Some((strsim::osa_distance(&typed, &text.to_lowercase()), candidate))
    };
    let near = candidates
        .into_iter()
        .filter_map(measure)
        .filter(|&(distance, _)| distance <= most && distance < typed.len());
    near.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Cuts text that came from a file or a tool to a length that fits in a message. The blanks that
/// text copied from a web page has, and that no tool takes for white space, are spelled out.
pub fn abbreviate(text: &str, most_chars: usize) -> String {
    let is_blank = |c: char| {
        !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200B}' | '\u{2060}' | '\u{FEFF}')
    };
    let (mut quote, mut rest) = (String::new(), text.chars());
    for c in rest.by_ref().take(most_chars) {
        if is_blank(c) { quote += &format!("<U+{:04X}>", u32::from(c)) } else { quote.push(c) }
    }
    quote.extend(rest.next().map(|_| '…'));
    quote
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Keeps text from a file from driving the terminal.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if text.contains(is_unsafe) {
        text.replace('\t', "  ").replace(is_unsafe, "\u{FFFD}").into()
    } else {
        text.into()
    }
}
