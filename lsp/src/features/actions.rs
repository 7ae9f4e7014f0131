//! Quick fixes, and the places that offer a command.

use spirv_lens_base::{Diagnostic, Fix, Span};
use spirv_lens_engine::{Entry, Language, Text};
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeLens, Command, Range, TextEdit, Url,
    WorkspaceEdit,
};

use super::commands::{self, command};
use super::editing::workspace_edit;
use crate::convert;
use crate::snapshot::Snapshot;
use crate::text::{Positions, has_stand_in};

/// The actions for the diagnostics on the lines of `range`. The editor may want `only` some kinds.
pub fn within(
    doc: &Snapshot,
    range: Range,
    only: Option<Vec<CodeActionKind>>,
) -> Vec<CodeActionOrCommand> {
    if only.is_some_and(|kinds| !kinds.iter().any(includes_quick_fixes)) {
        return Vec::new();
    }
    let mut actions = Vec::new();
    for diagnostic in doc.analysis.with_test_diagnostics(doc.diagnostics()) {
        if share_a_line(doc.range(diagnostic.span), range) {
            actions.extend(actions_for(doc, &diagnostic));
        }
    }
    actions.extend(write_checks(doc, range));
    if doc.editor.takes_action_literals {
        return actions.into_iter().map(CodeActionOrCommand::from).collect();
    }
    let commands = actions.into_iter().filter_map(|action| as_command(doc, action));
    commands.map(CodeActionOrCommand::from).collect()
}

/// Offered on each RUN line and each check.
fn write_checks(doc: &Snapshot, range: Range) -> Option<CodeAction> {
    let is_possible = doc.editor.applies_edits
        && doc.document().language() == Language::Ir
        && !doc.analysis.engine().options().no_backend;
    let mut places = doc.analysis.run_lines().into_iter().chain(doc.analysis.checks());
    let place = places.find(|&span| is_possible && share_a_line(doc.range(span), range))?;
    let title = "Write the CHECK lines from the output";
    Some(CodeAction {
        title: title.to_owned(),
        kind: Some(CodeActionKind::QUICKFIX),
        command: Some(command(title, commands::UPDATE_CHECKS, doc, place.start)),
        ..CodeAction::default()
    })
}

/// For an editor that takes only commands. `None` for a fix if it cannot be asked to apply one.
fn as_command(doc: &Snapshot, action: CodeAction) -> Option<Command> {
    match action.edit {
        None => action.command,
        Some(edit) if doc.editor.applies_edits => Some(commands::fix(doc, action.title, edit)),
        Some(_) => None,
    }
}

/// A kind includes all that start with it, so the empty kind includes every action.
fn includes_quick_fixes(kind: &CodeActionKind) -> bool {
    CodeActionKind::QUICKFIX.as_str().starts_with(kind.as_str())
}

fn share_a_line(a: Range, b: Range) -> bool {
    a.start.line <= b.end.line && b.start.line <= a.end.line
}

fn actions_for(doc: &Snapshot, diagnostic: &Diagnostic) -> Vec<CodeAction> {
    let quick_fix = CodeAction {
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![convert::diagnostic(doc, diagnostic)]),
        ..CodeAction::default()
    };
    let mut actions = Vec::new();
    for fix in &diagnostic.fixes {
        if fix.edits.iter().any(|edit| has_stand_in(&edit.text)) {
            continue;
        }
        actions.push(CodeAction {
            title: fix.title.clone(),
            edit: Some(edit(doc, fix)),
            is_preferred: if doc.editor.prefers_actions { Some(fix.keeps_meaning) } else { None },
            ..quick_fix.clone()
        });
    }
    if doc.analysis.can_reduce(diagnostic) {
        let title = "Reduce to a small test";
        let reduce = command(title, commands::REDUCE, doc, diagnostic.span.start);
        actions.push(CodeAction { title: title.to_owned(), command: Some(reduce), ..quick_fix });
    }
    actions
}

/// A fix may change `spirv-lens.toml` as well as the document.
fn edit(doc: &Snapshot, fix: &Fix) -> WorkspaceEdit {
    let mut edit = workspace_edit(doc, fix.edits.clone());
    if let Some(rewrite) = &fix.configuration
        && let Ok(uri) = Url::from_file_path(&rewrite.path)
    {
        let before = Text::new(&rewrite.before);
        let whole = Positions { text: &before, unit: doc.editor.unit }.range(before.whole());
        let replace_all = TextEdit::new(whole, rewrite.after.clone());
        edit.changes.get_or_insert_default().insert(uri, vec![replace_all]);
    }
    edit
}

pub fn lenses(doc: &Snapshot) -> Vec<CodeLens> {
    [run_line_lenses(doc), function_lenses(doc)].concat()
}

/// The verdict above each RUN line. It leads to that line's output.
fn run_line_lenses(doc: &Snapshot) -> Vec<CodeLens> {
    if doc.analysis.engine().options().no_backend {
        return Vec::new();
    }
    let mut lenses = Vec::new();
    for span in doc.analysis.run_lines() {
        let title = match doc.analysis.known_test_outcome() {
            Some(outcome) => format!("RUN {}: show the output", outcome.summary_at(span.start)),
            None => "RUN: show the output".to_owned(),
        };
        let show = command(&title, commands::SHOW_RUN_LINE, doc, span.start);
        lenses.push(CodeLens {
            range: doc.range(Span::at(span.start)),
            command: Some(show),
            data: None,
        });
    }
    lenses
}

/// "Show SPIR-V" above each function that has a body.
fn function_lenses(doc: &Snapshot) -> Vec<CodeLens> {
    let has_spirv = doc.document().language() == Language::Ir && doc.analysis.target().is_ok();
    if !has_spirv {
        return Vec::new();
    }
    let outline = doc.analysis.outline();
    let with_blocks = outline.iter().filter(|entry| !entry.children.is_empty());
    with_blocks.map(|function| lens(doc, function)).collect()
}

fn lens(doc: &Snapshot, function: &Entry) -> CodeLens {
    let show = command("Show SPIR-V", commands::SHOW_SPIRV, doc, function.name_span.start);
    CodeLens { range: doc.range(function.name_span), command: Some(show), data: None }
}
