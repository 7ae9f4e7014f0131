//! Our diagnostics as the protocol's.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use spirv_lens_base::{self as base, Severity, Span};
use spirv_lens_engine::{Origins, Page, Shown, SourceError, SourcePlace};
use tower_lsp::lsp_types::{
    CodeDescription, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag,
    Location, NumberOrString, Position, Range, Url,
};

use crate::files;
use crate::snapshot::Snapshot;
use crate::source::Source;
use crate::text::Positions;

/// The rule whose lines an editor should fade out, as it does with unused imports.
const UNUSED: &str = "capability/unused";

pub fn diagnostic(doc: &Snapshot, diagnostic: &base::Diagnostic) -> Diagnostic {
    shown(doc, &Origins::new(doc.document()).show(diagnostic.clone()))
}

/// The note that says why a source file has no diagnostics of ours. It is no error: the language's
/// own server has those. `None` if the user has been told otherwise, or wants it so.
pub fn why_not_compiled(source: &Source, error: &SourceError) -> Option<Diagnostic> {
    let (span, code, cause) = match error {
        SourceError::BackendOff => return None,
        _ if error.lacks_clang() => return None,
        SourceError::Rejected(rejection) => {
            let first = &rejection.errors[0].diagnostic;
            (
                first.span,
                first.code,
                [std::slice::from_ref(&first.message), &first.notes].concat().join("\nnote: "),
            )
        }
        _ if error.lacks_entry_point() => {
            (Span::default(), "backend/entry-point", error.to_string())
        }
        _ => (Span::default(), "backend/setup", error.to_string()),
    };
    Some(Diagnostic {
        range: source.positions().range(span),
        severity: Some(DiagnosticSeverity::INFORMATION),
        code: Some(NumberOrString::String(code.to_owned())),
        source: Some(base::Source::BuiltIn.name().to_owned()),
        message: format!("not compiled to SPIR-V: {cause}"),
        ..Diagnostic::default()
    })
}

/// Where an editor finds a place of a source file.
pub fn location(doc: &Snapshot, place: &SourcePlace) -> Option<Location> {
    let range = match (place.file.text(), place.span()) {
        (Some(text), Some(span)) => Positions { text, unit: doc.editor.unit }.range(span),
        _ => Range::new(Position::new(place.line - 1, 0), Position::new(place.line - 1, 0)),
    };
    Some(Location::new(Url::from_file_path(place.file.absolute_path()).ok()?, range))
}

pub fn shown(doc: &Snapshot, shown: &Shown) -> Diagnostic {
    let diagnostic = &shown.diagnostic;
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
        message: message_with_notes(doc, shown),
        related_information: related_information(doc, shown),
        tags: if is_faded { Some(vec![DiagnosticTag::UNNECESSARY]) } else { None },
        data: None,
    }
}

/// The protocol has no field for notes. Related places become notes if the editor cannot show them.
fn message_with_notes(doc: &Snapshot, shown: &Shown) -> String {
    let diagnostic = &shown.diagnostic;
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
        for (place, label) in shown.elsewhere() {
            message.push_str(&format!("\n{place}: {label}"));
        }
    }
    message
}

fn related_information(doc: &Snapshot, shown: &Shown) -> Option<Vec<DiagnosticRelatedInformation>> {
    let mut all = Vec::new();
    for base::Related { span, message } in shown.diagnostic.related.iter().cloned() {
        all.push(DiagnosticRelatedInformation { location: doc.location(span), message });
    }
    for (place, message) in shown.elsewhere() {
        let Some(location) = location(doc, place) else { continue };
        all.push(DiagnosticRelatedInformation { location, message });
    }
    if all.is_empty() || !doc.editor.shows_related_places { None } else { Some(all) }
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
