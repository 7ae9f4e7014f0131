//! What is shown on the text: hover and inlay hints.

use std::time::Duration;

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{
    Hover, HoverContents, InlayHint, InlayHintKind, InlayHintLabel, Range,
    TextDocumentPositionParams,
};

use crate::markdown;
use crate::session::{Server, blocking};
use crate::snapshot::Snapshot;

/// How long a hover waits for the backend to get to its function, once the typing has stopped.
const PATIENCE: Duration = Duration::from_millis(500);

pub async fn hover(server: &Server, place: TextDocumentPositionParams) -> Result<Option<Hover>> {
    let Some(doc) = server.snapshot(&place.text_document.uri) else { return Ok(None) };
    let (offset, stale) = (doc.offset(place.position), doc.stale.clone());
    if doc.analysis.is_settled() {
        let (analysis, stale) = (doc.analysis.clone(), stale.clone());
        // If it takes longer it goes on, and the next hover has the result.
        let _ = tokio::time::timeout(
            PATIENCE,
            tokio::task::spawn_blocking(move || analysis.confirm(offset, &stale)),
        )
        .await;
    }
    let convert = move || {
        let hover = doc.analysis.hover(offset)?;
        Some(Hover {
            contents: HoverContents::Markup(markdown::hover(&hover, doc.document().language())),
            range: Some(doc.range(hover.span)),
        })
    };
    blocking(move |_| Ok(convert()), &stale).await
}

pub fn inlays(doc: &Snapshot, range: Range) -> Vec<InlayHint> {
    let convert = |inlay: spirv_lens_engine::Inlay| InlayHint {
        position: doc.positions().position(inlay.offset),
        label: InlayHintLabel::String(inlay.text.trim_start().to_owned()),
        kind: inlay.is_type.then_some(InlayHintKind::TYPE),
        padding_left: inlay.text.starts_with(' ').then_some(true),
        padding_right: None,
        text_edits: None,
        tooltip: None,
        data: None,
    };
    doc.analysis.inlays(doc.positions().span(range)).into_iter().map(convert).collect()
}
