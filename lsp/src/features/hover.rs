//! What is shown on the text: hover and inlay hints.

use std::time::Duration;

use spirv_lens_base::{Cancel, Span, printable};
use spirv_lens_engine::Inlay;
use spirv_lens_engine::replay::Spot;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{
    Hover, HoverContents, InlayHint, InlayHintKind, InlayHintLabel, Position, Range,
    TextDocumentPositionParams,
};

use crate::opening::Opening;
use crate::session::Session;
use crate::snapshot::Snapshot;

/// How long a hover waits for the backend to get to its function, once the typing has stopped.
const PATIENCE: Duration = Duration::from_millis(500);

pub async fn hover(session: &Session, place: TextDocumentPositionParams) -> Result<Option<Hover>> {
    if let Some(opening) = session.opening(&place.text_document.uri) {
        let early = move |_: &Cancel| early_hover(&opening, place.position);
        return session.background.run("making a hover", &Cancel::default(), early).await;
    }
    let Some(doc) = session.snapshot(&place.text_document.uri) else { return Ok(None) };
    let offset = doc.offset(place.position);
    if doc.analysis.has_verdict() {
        wait_for_backend(session, doc.clone(), offset).await;
    }
    let stale = doc.stale.clone();
    session.background.run("making a hover", &stale, move |_| hover_at(&doc, offset)).await
}

/// Asks the backend about the function at `offset`. If that takes too long it goes on without us,
/// and the next hover has the result.
async fn wait_for_backend(session: &Session, doc: Snapshot, offset: u32) {
    let fetch = move || doc.analysis.prefetch(offset, &doc.stale);
    let fetching = session.background.spawn_thread("asking the backend for types", fetch);
    let _ = tokio::time::timeout(PATIENCE, fetching).await;
}

/// While a large module is being read, a value is described from its function alone.
fn early_hover(opening: &Opening, position: Position) -> Option<Hover> {
    if let Some(part) = opening.glimpse(position.line.saturating_add(1))
        && part.analysis.function_at(part.offset(position)).is_some()
        && let Some(mut hover) = part.analysis.hover(part.offset(position))
    {
        hover
            .facts
            .push("The other functions are still being read, and may change this.".to_owned());
        return Some(shown(&part, &hover));
    }
    let doc = opening.read();
    hover_at(doc, doc.offset(position))
}

fn hover_at(doc: &Snapshot, offset: u32) -> Option<Hover> {
    Some(shown(doc, &doc.analysis.hover(offset)?))
}

fn shown(doc: &Snapshot, hover: &spirv_lens_engine::Hover) -> Hover {
    Hover {
        contents: HoverContents::Markup(
            doc.editor.hover_markup.hover(hover, doc.document().language()),
        ),
        range: Some(doc.range(hover.span)),
    }
}

pub fn inlays(doc: &Snapshot, range: Range) -> Vec<InlayHint> {
    let span = doc.span(range);
    let mut inlays = doc.analysis.inlays(span);
    inlays.extend(values(doc, span));
    inlays.iter().map(|inlay| hint(doc, inlay)).collect()
}

/// The values of a run, at the ends of their lines.
fn values(doc: &Snapshot, span: Span) -> Vec<Inlay> {
    let Some(values) = doc.analysis.known_values() else { return Vec::new() };
    let text = doc.text();
    let (first, last) = (text.line(span.start), text.line(span.end));
    let mut inlays = Vec::new();
    for line in first..=last {
        if let Some(value) = values.get(&Spot::Line(line)) {
            let (offset, text) = (text.line_span(line).end, format!(" » {}", printable(value)));
            inlays.push(Inlay { offset, text, is_type: false });
        }
    }
    inlays
}

fn hint(doc: &Snapshot, inlay: &Inlay) -> InlayHint {
    // An editor would draw a leading space as a part of the hint, so it becomes padding.
    let is_padded = inlay.text.starts_with(' ');
    InlayHint {
        position: doc.positions().position(inlay.offset),
        label: InlayHintLabel::String(inlay.text.trim_start().to_owned()),
        kind: if inlay.is_type { Some(InlayHintKind::TYPE) } else { None },
        padding_left: if is_padded { Some(true) } else { None },
        padding_right: None,
        text_edits: None,
        tooltip: None,
        data: None,
    }
}
