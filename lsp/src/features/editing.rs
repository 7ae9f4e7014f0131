//! Completion, signature help, renaming and formatting.

use std::collections::HashMap;

use spirv_lens_base::{Edit, Span};
use spirv_lens_engine::{Completion, Completions, Kind};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use crate::markdown;
use crate::session::refusal;
use crate::snapshot::Snapshot;

pub fn completions(doc: &Snapshot, offset: u32) -> CompletionList {
    let Completions { span, items } = doc.analysis.completions(offset);
    let convert = |(rank, item): (usize, Completion)| CompletionItem {
        kind: Some(match item.kind {
            Kind::Function => CompletionItemKind::FUNCTION,
            Kind::Block | Kind::Attributes | Kind::Metadata => CompletionItemKind::REFERENCE,
            Kind::Variable | Kind::Value => CompletionItemKind::VARIABLE,
            Kind::Constant => CompletionItemKind::CONSTANT,
            Kind::Type => CompletionItemKind::STRUCT,
            Kind::Enumerant => CompletionItemKind::ENUM_MEMBER,
            Kind::Opcode | Kind::Keyword => CompletionItemKind::KEYWORD,
        }),
        detail: Some(item.detail).filter(|detail| !detail.is_empty()),
        documentation: item.sentence.map(markdown::documentation),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(TextEdit::new(doc.range(span), item.text.clone()).into()),
        additional_text_edits: item.declaration.map(|edit| vec![text_edit(doc, edit)]),
        label: item.text,
        ..CompletionItem::default()
    };
    // A sigil changes what is offered, so an editor has to ask again while nothing is typed.
    CompletionList {
        is_incomplete: items.len() == Completions::MOST || span.is_empty(),
        items: items.into_iter().enumerate().map(convert).collect(),
    }
}

pub fn signature(doc: &Snapshot, offset: u32) -> Option<SignatureHelp> {
    let signature = doc.analysis.signature(offset)?;
    let parameter = |span: &Span| {
        let offsets = [span.start, span.end]
            .map(|offset| doc.positions().length(&signature.text[..offset as usize]));
        ParameterInformation { label: ParameterLabel::LabelOffsets(offsets), documentation: None }
    };
    // A number past the last parameter is how the protocol says that none is active.
    let active_parameter = Some(signature.active.unwrap_or(signature.parameters.len()) as u32);
    let (parameters, documentation) = (
        Some(signature.parameters.iter().map(parameter).collect()),
        signature.sentence.as_deref().map(markdown::documentation),
    );
    Some(SignatureHelp {
        signatures: vec![SignatureInformation {
            label: signature.text,
            documentation,
            parameters,
            active_parameter,
        }],
        active_signature: Some(0),
        active_parameter,
    })
}

/// Without its sigil.
pub fn name_to_rename(doc: &Snapshot, offset: u32) -> Option<PrepareRenameResponse> {
    let span = doc
        .analysis
        .occurrences(offset)
        .into_iter()
        .map(|each| each.span)
        .find(|span| span.touches(offset))?;
    let has_sigil = doc.document().text().slice(span).starts_with(['%', '@', '!', '#', '$']);
    Some(PrepareRenameResponse::Range(
        doc.range(Span::new(span.start + u32::from(has_sigil), span.end)),
    ))
}

pub fn rename(doc: &Snapshot, offset: u32, name: &str) -> Result<WorkspaceEdit> {
    Ok(workspace_edit(doc, doc.analysis.rename(offset, name).map_err(refusal)?))
}

pub fn format(doc: &Snapshot) -> Option<Vec<TextEdit>> {
    let (text, formatted) = (doc.document().text(), doc.document().formatted()?);
    // Line by line where the lines stay, so that the cursor and the marks do too.
    let lines: Vec<&str> = formatted.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    let pieces = if lines.len() == text.line_count() as usize {
        (1..).map(|line| text.line_span(line)).zip(lines).collect()
    } else {
        vec![(text.whole(), formatted.as_str())]
    };
    let changes = pieces.into_iter().filter(|&(span, new)| text.slice(span) != new);
    Some(changes.map(|(span, new)| text_edit(doc, Edit::replace(span, new))).collect())
}

pub fn workspace_edit(doc: &Snapshot, edits: Vec<Edit>) -> WorkspaceEdit {
    let edits: Vec<TextEdit> = edits.into_iter().map(|edit| text_edit(doc, edit)).collect();
    WorkspaceEdit::new(HashMap::from_iter((!edits.is_empty()).then(|| (doc.uri.clone(), edits))))
}

fn text_edit(doc: &Snapshot, edit: Edit) -> TextEdit {
    TextEdit::new(doc.range(edit.span), edit.text)
}
