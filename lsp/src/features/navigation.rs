//! References, calls, folds and selections.

use spirv_lens_base::Span;
use spirv_lens_engine::{Entry, Fold, Occurrence};
use tower_lsp::lsp_types::*;

use crate::snapshot::Snapshot;

pub fn references(doc: &Snapshot, offset: u32, context: ReferenceContext) -> Vec<Location> {
    let wanted = doc
        .analysis
        .occurrences(offset)
        .into_iter()
        .filter(|each| context.include_declaration || !each.is_definition);
    wanted.map(|each| doc.location(each.span)).collect()
}

pub fn highlights(doc: &Snapshot, offset: u32) -> Vec<DocumentHighlight> {
    let convert = |each: Occurrence| DocumentHighlight {
        range: doc.range(each.span),
        kind: Some(if each.is_definition {
            DocumentHighlightKind::WRITE
        } else {
            DocumentHighlightKind::READ
        }),
    };
    doc.analysis.occurrences(offset).into_iter().map(convert).collect()
}

pub fn call_item(doc: &Snapshot, offset: u32) -> Option<Vec<CallHierarchyItem>> {
    Some(vec![item(doc, doc.analysis.function_named_at(offset)?)])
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
    let (range, selection_range) = (doc.range(function.span), doc.range(function.name_span));
    CallHierarchyItem {
        name: function.name,
        kind: SymbolKind::FUNCTION,
        detail: Some(function.detail),
        uri: doc.uri.clone(),
        range,
        selection_range,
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
        kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    };
    doc.analysis.folds().into_iter().map(convert).collect()
}

pub fn selection(doc: &Snapshot, position: Position) -> Option<SelectionRange> {
    let nest = |parent: Option<SelectionRange>, span: Span| {
        Some(SelectionRange { range: doc.range(span), parent: parent.map(Box::new) })
    };
    doc.analysis.selections(doc.offset(position)).into_iter().rev().fold(None, nest)
}
