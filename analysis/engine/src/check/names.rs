//! Gives C++ functions and variables their own names in diagnostics.

use spirv_lens_base::{Diagnostic, abbreviate};
use spirv_lens_llvm::demangled;

/// A kernel of SYCL can have a page of template arguments.
const LONGEST_NAME: usize = 200;

/// The C++ name for a symbol, which may have its sigil and its quotes.
pub fn readable_name(symbol: &str) -> Option<String> {
    let name = demangled(symbol.trim_start_matches(['@', '%']).trim_matches('"'))?;
    Some(abbreviate(&name, LONGEST_NAME))
}

/// Replaces each quoted symbol in our own words. What a tool has said, and what a fix writes, stay.
pub(crate) fn with_readable_names(diagnostic: &mut Diagnostic) {
    // There the mangling itself is the fault.
    if diagnostic.code.starts_with("builtin/") || diagnostic.code.starts_with("syntax/") {
        return;
    }
    let labels = diagnostic.related.iter_mut().map(|related| &mut related.message);
    for text in labels.chain(&mut diagnostic.notes).chain([&mut diagnostic.message]) {
        if text.contains("_Z") {
            let pieces: Vec<String> = text.split('`').map(readable_piece).collect();
            *text = pieces.join("`");
        }
    }
}

/// `piece` is what stands between two backticks: a symbol, or a call of one, or anything else.
fn readable_piece(piece: &str) -> String {
    let (symbol, rest) = piece.split_at(piece.find(['(', ' ']).unwrap_or(piece.len()));
    match readable_name(symbol) {
        Some(name) if symbol.starts_with(['@', '%']) => name + rest,
        _ => piece.to_owned(),
    }
}
