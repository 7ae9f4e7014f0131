//! Quick fixes, and the places that offer a command.

use spirv_lens_base::{Diagnostic, Fix, Severity, Source};
use spirv_lens_engine::{Entry, Language, Text};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeLens, Range, TextEdit, Url, WorkspaceEdit,
};

use super::commands::{self, command};
use super::editing::workspace_edit;
use crate::convert;
use crate::snapshot::Snapshot;
use crate::text::Positions;

/// For the diagnostics on the lines of `range`.
pub fn within(
    doc: &Snapshot,
    range: Range,
    only: Option<Vec<CodeActionKind>>,
) -> Vec<CodeActionOrCommand> {
    if only.is_some_and(|kinds| {
        !kinds.iter().any(|kind| CodeActionKind::QUICKFIX.as_str().starts_with(kind.as_str()))
    }) {
        return Vec::new();
    }
    let is_here = |each: &Diagnostic| {
        doc.range(each.span).start.line <= range.end.line
            && range.start.line <= doc.range(each.span).end.line
    };
    let mut actions = Vec::new();
    for diagnostic in doc.diagnostics().into_iter().filter(is_here) {
        let base = CodeAction {
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![convert::diagnostic(doc, &diagnostic)]),
            ..CodeAction::default()
        };
        let fixes = diagnostic.fixes.iter().map(|fix| CodeAction {
            title: fix.title.clone(),
            edit: Some(edit(doc, fix)),
            is_preferred: Some(fix.keeps_meaning),
            ..base.clone()
        });
        actions.extend(fixes);
        if can_be_reduced(doc, &diagnostic) {
            let command =
                command("Reduce to a small test", commands::REDUCE, doc, diagnostic.span.start);
            actions.push(CodeAction {
                title: command.title.clone(),
                command: Some(command),
                ..base
            });
        }
    }
    actions.into_iter().map(Into::into).collect()
}

/// The tools have failed on it, or its output is known to be wrong.
fn can_be_reduced(doc: &Snapshot, diagnostic: &Diagnostic) -> bool {
    let is_confirmed = || {
        diagnostic.silent
            || diagnostic
                .notes
                .iter()
                .any(|note| note.contains(" (LLVM ") || note.contains(" (SPIRV-Tools "))
    };
    doc.document().language() == Language::Ir
        && diagnostic.severity == Severity::Error
        && !diagnostic.code.starts_with("syntax/")
        && (diagnostic.source != Source::BuiltIn || is_confirmed())
}

fn edit(doc: &Snapshot, fix: &Fix) -> WorkspaceEdit {
    let mut edit = workspace_edit(doc, fix.edits.clone());
    if let Some(rewrite) = &fix.configuration
        && let Ok(uri) = Url::from_file_path(&rewrite.path)
    {
        let before = Text::new(&rewrite.before);
        let whole = Positions(&before, doc.positions().1).range(before.whole());
        edit.changes
            .get_or_insert_default()
            .insert(uri, vec![TextEdit::new(whole, rewrite.after.clone())]);
    }
    edit
}

pub fn lenses(doc: &Snapshot) -> Vec<CodeLens> {
    let has_spirv = doc.document().language() == Language::Ir && doc.analysis.target().is_ok();
    let lens = |function: Entry| CodeLens {
        range: doc.range(function.name_span),
        command: Some(command("Show SPIR-V", commands::SHOW_SPIRV, doc, function.name_span.start)),
        data: None,
    };
    doc.analysis
        .outline()
        .into_iter()
        .filter(|entry| has_spirv && !entry.children.is_empty())
        .map(lens)
        .collect()
}
