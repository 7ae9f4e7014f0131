//! Our diagnostics as the protocol's.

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

/// The rule whose lines an editor should fade out, as it does with unused imports.
const UNUSED: &str = "capability/unused";

pub fn diagnostic(doc: &Snapshot, diagnostic: &base::Diagnostic) -> Diagnostic {
    let is_unused = diagnostic.code == UNUSED;
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Note if is_unused => DiagnosticSeverity::HINT,
        Severity::Note => DiagnosticSeverity::INFORMATION,
    };
    let editor = &doc.editor;
    let page = if editor.links_codes { page_address(diagnostic.code) } else { None };
    let is_faded = is_unused && editor.fades_unused_code;
    Diagnostic {
        range: doc.range(diagnostic.span),
        severity: Some(severity),
        code: Some(NumberOrString::String(diagnostic.code.to_owned())),
        code_description: page.map(|href| CodeDescription { href }),
        source: Some(diagnostic.source.name().to_owned()),
        message: message_with_notes(doc, diagnostic),
        related_information: related_information(doc, &diagnostic.related),
        tags: if is_faded { Some(vec![DiagnosticTag::UNNECESSARY]) } else { None },
        data: None,
    }
}

/// The protocol has no field for notes. Related places become notes if the editor cannot show them.
fn message_with_notes(doc: &Snapshot, diagnostic: &base::Diagnostic) -> String {
    let mut message = diagnostic.message.clone();
    for note in &diagnostic.notes {
        message.push_str("\nnote: ");
        message.push_str(note);
    }
    if !doc.editor.shows_related_places {
        for related in &diagnostic.related {
            let line = doc.text().line(related.span.start);
            message.push_str(&format!("\nline {line}: {}", related.message));
        }
    }
    message
}

fn related_information(
    doc: &Snapshot,
    related: &[base::Related],
) -> Option<Vec<DiagnosticRelatedInformation>> {
    if related.is_empty() || !doc.editor.shows_related_places {
        return None;
    }
    let convert = |each: &base::Related| DiagnosticRelatedInformation {
        location: doc.location(each.span),
        message: each.message.clone(),
    };
    Some(related.iter().map(convert).collect())
}

/// The address of a rule's page, which is written the first time that it is needed.
fn page_address(code: &'static str) -> Option<Url> {
    static WRITTEN: LazyLock<Mutex<HashMap<&str, Option<Url>>>> = LazyLock::new(Mutex::default);
    let mut written = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
    written.entry(code).or_insert_with(|| write_page(code)).clone()
}

fn write_page(code: &str) -> Option<Url> {
    let page = Page::find(code)?;
    files::write(&format!("rules/{code}"), "md", page.text).ok()
}
