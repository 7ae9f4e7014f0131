//! Gives C++ functions and variables their own names in diagnostics.

use spirv_lens_base::{Diagnostic, abbreviate};
use spirv_lens_llvm::{Builtin, Item, Name, demangled};

use crate::document::{Document, Syntax};

/// A kernel of SYCL can have a page of template arguments.
const LONGEST_NAME: usize = 200;

/// The C++ name for a symbol, which may have its sigil and its quotes.
pub fn readable_name(symbol: &str) -> Option<String> {
    let name = demangled(symbol.trim_start_matches(['@', '%']).trim_matches('"'))?;
    Some(abbreviate(&name, LONGEST_NAME))
}

/// A builtin keeps its symbol, since its mangling is what the backend reads. The backend knows none
/// that is in a namespace or a class.
pub(crate) fn is_builtin(item: &Item) -> bool {
    let Some(name) = item.name().and_then(Name::as_text) else { return false };
    !item.is_definition() && !name.starts_with("_ZN") && Builtin::decode(name).is_some()
}

/// Replaces each quoted symbol in our own words. What a tool has said, and what a fix writes, stay.
pub(crate) fn with_readable_names(document: &Document, diagnostic: &mut Diagnostic) {
    // There the mangling itself is the fault.
    if diagnostic.code.starts_with("builtin/") || diagnostic.code.starts_with("syntax/") {
        return;
    }
    let labels = diagnostic.related.iter_mut().map(|related| &mut related.message);
    for text in labels.chain(&mut diagnostic.notes).chain([&mut diagnostic.message]) {
        if text.contains("_Z") {
            let pieces: Vec<String> =
                text.split('`').map(|it| readable_piece(document, it)).collect();
            *text = pieces.join("`");
        }
    }
}

/// `piece` is what stands between two backticks: a symbol, or a call of one, or anything else.
fn readable_piece(document: &Document, piece: &str) -> String {
    let (symbol, rest) = piece.split_at(piece.find(['(', ' ']).unwrap_or(piece.len()));
    if let Syntax::Ir(module) = &document.syntax
        && let Some(name) = symbol.strip_prefix('@')
        && module.find_global(&Name::text(name)).is_some_and(|id| is_builtin(&module[id]))
    {
        return piece.to_owned();
    }
    match readable_name(symbol) {
        Some(name) if symbol.starts_with(['@', '%']) => name + rest,
        _ => piece.to_owned(),
    }
}
