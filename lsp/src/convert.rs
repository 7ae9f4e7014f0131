use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use spirv_lens_base::{self as base, Severity};
use spirv_lens_engine::Page;
use tower_lsp::lsp_types::{
    CodeDescription, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag,
    NumberOrString, Url,
};

use crate::files;
use crate::snapshot::Snapshot;

pub fn diagnostic(doc: &Snapshot, diagnostic: &base::Diagnostic) -> Diagnostic {
    let related = |related: &base::Related| DiagnosticRelatedInformation {
        location: doc.location(related.span),
        message: related.message.clone(),
    };
    let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {note}"));
    let is_unused = diagnostic.code == "capability/unused";
    Diagnostic {
        range: doc.range(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note if is_unused => DiagnosticSeverity::HINT,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(diagnostic.code.to_owned())),
        code_description: page(diagnostic.code).map(|href| CodeDescription { href }),
        source: Some(diagnostic.source.name().to_owned()),
        message: std::iter::once(diagnostic.message.clone()).chain(notes).collect(),
        related_information: (!diagnostic.related.is_empty())
            .then(|| diagnostic.related.iter().map(related).collect()),
        tags: is_unused.then(|| vec![DiagnosticTag::UNNECESSARY]),
        data: None,
    }
}

/// The address of a rule's page, which is written the first time that it is needed.
fn page(code: &'static str) -> Option<Url> {
    static WRITTEN: LazyLock<Mutex<HashMap<&str, Option<Url>>>> = LazyLock::new(Mutex::default);
    let write = || files::write(&format!("rules/{code}.md"), Page::find(code)?.text).ok();
    WRITTEN.lock().unwrap_or_else(PoisonError::into_inner).entry(code).or_insert_with(write).clone()
}
