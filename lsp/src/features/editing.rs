//! Completion, signature help, renaming and formatting.

use std::collections::HashMap;

use spirv_lens_base::{Edit, Span};
use spirv_lens_engine::{Completion, Completions, Kind};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use crate::errors::refusal;
use crate::snapshot::Snapshot;
use crate::text::has_stand_in;

pub fn completions(doc: &Snapshot, offset: u32) -> CompletionList {
    let Completions { span, items } = doc.analysis.completions(offset);
    // An incomplete list makes the editor ask again on the next key. That is also needed while
    // nothing is typed, since a sigil changes what is offered.
    let is_incomplete = items.len() == Completions::MOST || span.is_empty();
    let replaced = doc.range(span);
    let ranked = items.into_iter().enumerate();
    let items = ranked.map(|(rank, item)| completion_item(doc, item, rank, replaced)).collect();
    CompletionList { is_incomplete, items }
}

fn completion_item(
    doc: &Snapshot,
    item: Completion,
    rank: usize,
    replaced: Range,
) -> CompletionItem {
    CompletionItem {
        kind: completion_kind(item.kind, &doc.editor.completion_kinds),
        detail: if item.detail.is_empty() { None } else { Some(item.detail) },
        documentation: item.sentence.map(|text| doc.editor.completion_markup.documentation(text)),
        // Editors sort by this text, so the zeros keep 10 after 9.
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(TextEdit::new(replaced, item.text.clone()).into()),
        additional_text_edits: item.declaration.map(|edit| vec![text_edit(doc, edit)]),
        label: item.text,
        ..CompletionItem::default()
    }
}

/// The closest of the kinds that the editor knows.
fn completion_kind(kind: Kind, known: &[CompletionItemKind]) -> Option<CompletionItemKind> {
    let closest_first: &[CompletionItemKind] = match kind {
        Kind::Function => &[CompletionItemKind::FUNCTION],
        Kind::Block | Kind::Attributes | Kind::Metadata => &[CompletionItemKind::REFERENCE],
        Kind::Variable | Kind::Value => &[CompletionItemKind::VARIABLE],
        Kind::Constant => &[CompletionItemKind::CONSTANT, CompletionItemKind::VALUE],
        Kind::Type => &[CompletionItemKind::STRUCT, CompletionItemKind::CLASS],
        Kind::Enumerant => &[CompletionItemKind::ENUM_MEMBER, CompletionItemKind::ENUM],
        Kind::Opcode | Kind::Keyword => &[CompletionItemKind::KEYWORD],
    };
    closest_first.iter().find(|each| known.contains(each)).copied()
}

pub fn signature(doc: &Snapshot, offset: u32) -> Option<SignatureHelp> {
    let signature = doc.analysis.signature(offset)?;
    let parameters = signature.parameters.iter();
    let parameters = parameters.map(|&span| parameter(doc, &signature.text, span)).collect();
    // A number past the last parameter is how the protocol says that none is active.
    let active_parameter = Some(signature.active.unwrap_or(signature.parameters.len()) as u32);
    let markup = doc.editor.signature_markup;
    let information = SignatureInformation {
        label: signature.text,
        documentation: signature.sentence.as_deref().map(|text| markup.documentation(text)),
        parameters: Some(parameters),
        active_parameter: if doc.editor.has_active_parameter_per_signature {
            active_parameter
        } else {
            None
        },
    };
    Some(SignatureHelp {
        signatures: vec![information],
        active_signature: Some(0),
        active_parameter,
    })
}

/// The parameter at `span` of a signature's text.
fn parameter(doc: &Snapshot, signature: &str, span: Span) -> ParameterInformation {
    let column = |offset: u32| doc.positions().length(&signature[..offset as usize]);
    let label = if doc.editor.finds_parameters_by_offset {
        ParameterLabel::LabelOffsets([column(span.start), column(span.end)])
    } else {
        ParameterLabel::Simple(signature[span.start as usize..span.end as usize].to_owned())
    };
    ParameterInformation { label, documentation: None }
}

/// The name at `offset` without its sigil, which is what the editor offers for editing.
pub fn name_to_rename(doc: &Snapshot, offset: u32) -> Option<PrepareRenameResponse> {
    let occurrences = doc.analysis.occurrences(offset);
    let mut name = occurrences.iter().find(|each| each.span.touches(offset))?.span;
    if doc.analysis.has_sigil(name) {
        name.start += 1;
    }
    Some(PrepareRenameResponse::Range(doc.range(name)))
}

pub fn rename(doc: &Snapshot, offset: u32, name: &str) -> Result<WorkspaceEdit> {
    let edits = doc.analysis.rename(offset, name).map_err(refusal)?;
    Ok(workspace_edit(doc, edits))
}

pub fn format(doc: &Snapshot) -> Option<Vec<TextEdit>> {
    let text = doc.text();
    let formatted = doc.document().formatted()?;
    let lines: Vec<&str> = formatted.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    // If each line stays a line they are replaced one by one, so the cursor and marks stay put.
    let replacements = if lines.len() == text.line_count() as usize {
        (1..).map(|line| text.line_span(line)).zip(lines).collect()
    } else {
        vec![(text.whole(), formatted.as_str())]
    };
    let mut edits = Vec::new();
    for (span, new) in replacements {
        let old = text.slice(span);
        if old != new && !has_stand_in(&old) {
            edits.push(text_edit(doc, Edit::replace(span, new)));
        }
    }
    Some(edits)
}

pub fn workspace_edit(doc: &Snapshot, edits: Vec<Edit>) -> WorkspaceEdit {
    let mut changes = HashMap::new();
    if !edits.is_empty() {
        let edits = edits.into_iter().map(|edit| text_edit(doc, edit)).collect();
        changes.insert(doc.uri.clone(), edits);
    }
    WorkspaceEdit::new(changes)
}

fn text_edit(doc: &Snapshot, edit: Edit) -> TextEdit {
    TextEdit::new(doc.range(edit.span), edit.text)
}
