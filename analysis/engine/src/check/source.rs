//! What differs about the diagnostics of IR that we have had clang make.

use rustc_hash::FxHashSet;
use spirv_lens_backend::frontend::SourceLanguage;
use spirv_lens_llvm::Module;

use super::names::readable_name;
use super::report::Report;
use crate::document::{Document, Syntax};
use crate::origin::Origins;

const MOST_NAMES: usize = 5;

pub(super) fn adapt(document: &Document, reports: &mut Vec<Report>) {
    let (Some(compilation), Syntax::Ir(module)) = (document.compilation(), &document.syntax) else {
        return;
    };
    drop_copies(document, reports);
    if compilation.language == SourceLanguage::Hlsl {
        blame_kept_functions(module, reports);
    }
}

/// Inlining and unrolling copy a fault of the source to several places of the IR.
fn drop_copies(document: &Document, reports: &mut Vec<Report>) {
    let mut origins = Origins::new(document);
    let mut seen = FxHashSet::default();
    reports.retain(|Report { diagnostic, .. }| match origins.shown_span(diagnostic.span) {
        Some(span) => seen.insert((span, diagnostic.code, diagnostic.severity.name())),
        None => true,
    });
}

/// The source has no variable that holds a handle. clang makes one for each resource, and can remove
/// it only if a single function is left that uses it.
fn blame_kept_functions(module: &Module, reports: &mut [Report]) {
    let mut kept = Vec::new();
    for (id, function) in module.definitions() {
        if function.has_keyword("hidden") && !module.is_entry_point(function) {
            kept.extend(
                module[id].name().map(|name| readable_name(&name.bare()).unwrap_or(name.bare())),
            );
        }
    }
    kept.truncate(MOST_NAMES);
    let note = format!(
        "clang keeps each function that is not `static`, such as `{}`, and shares a resource with \
         it through memory: make helpers `static`, and put `#if` around other entry points",
        kept.join("`, `")
    );
    for Report { diagnostic, .. } in reports {
        if diagnostic.code == "type/handle" && !kept.is_empty() {
            diagnostic.notes.insert(0, note.clone());
        }
    }
}
