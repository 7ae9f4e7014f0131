use spirv_lens_base::{self as base, Severity};
use tower_lsp::lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Url,
};

use crate::text::Positions;

pub fn diagnostic(uri: &Url, text: Positions, diagnostic: &base::Diagnostic) -> Diagnostic {
    let related = |related: &base::Related| DiagnosticRelatedInformation {
        location: Location::new(uri.clone(), text.range(related.span)),
        message: related.message.clone(),
    };
    let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {note}"));
    Diagnostic {
        range: text.range(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(diagnostic.code.to_owned())),
        source: Some(diagnostic.source.name().to_owned()),
        message: std::iter::once(diagnostic.message.clone()).chain(notes).collect(),
        related_information: (!diagnostic.related.is_empty()).then(|| diagnostic.related.iter().map(related).collect()),
        ..Diagnostic::default()
    }
}
