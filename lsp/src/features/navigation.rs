//! Definitions, references, calls, folds and selections.

use std::cmp::Reverse;

use spirv_lens_base::Span;
use spirv_lens_engine::{Entry, Fold, Occurrence};
use tower_lsp::lsp_types::*;

use crate::convert;
use crate::snapshot::Snapshot;

pub fn definition(doc: &Snapshot, offset: u32) -> Option<GotoDefinitionResponse> {
    let source = doc.analysis.source_definition(offset);
    let own = doc.analysis.definition(offset);
    match (source.and_then(|place| convert::location(doc, &place)), own) {
        // This is the `!12` of a `!dbg`, which has a node of its own too.
        (Some(source), Some(node)) if !node.touches(offset) => {
            Some(vec![source, doc.location(node)].into())
        }
        (Some(source), _) => Some(source.into()),
        (None, own) => Some(doc.location(own?).into()),
    }
}

pub fn type_definition(doc: &Snapshot, offset: u32) -> Option<GotoDefinitionResponse> {
    Some(doc.location(doc.analysis.type_definition(offset)?).into())
}

pub fn references(doc: &Snapshot, offset: u32, context: ReferenceContext) -> Vec<Location> {
    let mut occurrences = doc.analysis.occurrences(offset);
    if !context.include_declaration {
        occurrences.retain(|each| !each.is_definition);
    }
    occurrences.iter().map(|each| doc.location(each.span)).collect()
}

pub fn highlights(doc: &Snapshot, offset: u32) -> Vec<DocumentHighlight> {
    doc.analysis.occurrences(offset).into_iter().map(|each| highlight(doc, each)).collect()
}

fn highlight(doc: &Snapshot, occurrence: Occurrence) -> DocumentHighlight {
    let kind = if occurrence.is_definition {
        DocumentHighlightKind::WRITE
    } else {
        DocumentHighlightKind::READ
    };
    DocumentHighlight { range: doc.range(occurrence.span), kind: Some(kind) }
}

pub fn call_item(doc: &Snapshot, offset: u32) -> Option<Vec<CallHierarchyItem>> {
    Some(vec![item(doc, doc.analysis.function_named_at(offset)?)])
}

/// Where the name of a function from [`call_item`] is.
pub fn place_of(function: CallHierarchyItem) -> TextDocumentPositionParams {
    let document = TextDocumentIdentifier::new(function.uri);
    TextDocumentPositionParams::new(document, function.selection_range.start)
}

pub fn incoming(doc: &Snapshot, offset: u32) -> Vec<CallHierarchyIncomingCall> {
    let convert = |(caller, calls)| CallHierarchyIncomingCall {
        from: item(doc, caller),
        from_ranges: ranges(doc, calls),
    };
    doc.analysis.callers(offset).into_iter().map(convert).collect()
}

pub fn outgoing(doc: &Snapshot, offset: u32) -> Vec<CallHierarchyOutgoingCall> {
    let convert = |(callee, calls)| CallHierarchyOutgoingCall {
        to: item(doc, callee),
        from_ranges: ranges(doc, calls),
    };
    doc.analysis.callees(offset).into_iter().map(convert).collect()
}

fn item(doc: &Snapshot, function: Entry) -> CallHierarchyItem {
    CallHierarchyItem {
        name: function.name,
        kind: SymbolKind::FUNCTION,
        detail: Some(function.detail),
        uri: doc.uri.clone(),
        range: doc.range(function.span),
        selection_range: doc.range(function.name_span),
        tags: None,
        data: None,
    }
}

fn ranges(doc: &Snapshot, spans: Vec<Span>) -> Vec<Range> {
    spans.into_iter().map(|span| doc.range(span)).collect()
}

pub fn folds(doc: &Snapshot) -> Vec<FoldingRange> {
    let convert = |fold: Fold| FoldingRange {
        start_line: fold.first - 1,
        end_line: fold.last - 1,
        kind: if fold.is_comment && doc.editor.folds_comments {
            Some(FoldingRangeKind::Comment)
        } else {
            None
        },
        ..FoldingRange::default()
    };
    let mut folds = doc.analysis.folds();
    if let Some(most) = doc.editor.most_folds
        && folds.len() > most
    {
        // The longest are kept, so a function stays when its blocks go.
        folds.sort_by_key(|fold| Reverse(fold.last - fold.first));
        folds.truncate(most);
        folds.sort();
    }
    folds.into_iter().map(convert).collect()
}

/// The protocol wants an answer for each position, or none at all.
pub fn selections(doc: &Snapshot, positions: &[Position]) -> Option<Vec<SelectionRange>> {
    positions.iter().map(|&position| selection(doc, position)).collect()
}

/// The smallest range at `position`, with each larger one as the parent of the one before.
fn selection(doc: &Snapshot, position: Position) -> Option<SelectionRange> {
    let mut innermost = None;
    for span in doc.analysis.selections(doc.offset(position)).into_iter().rev() {
        let parent = innermost.map(Box::new);
        innermost = Some(SelectionRange { range: doc.range(span), parent });
    }
    innermost
}
