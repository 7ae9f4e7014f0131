//! Sends a document's diagnostics: the built-in ones at once, and the backend's after a pause in typing.

use std::time::Duration;

use spirv_lens_base::{Diagnostic, Span};
use tokio::sync::mpsc;
use tower_lsp::Client;

use crate::convert;
use crate::documents::Snapshot;

const PAUSE: Duration = Duration::from_millis(200);

pub async fn diagnostics(client: Client, snapshot: Snapshot) {
    let analysis = match &snapshot.analysis {
        Ok(analysis) => analysis.clone(),
        Err(cause) => return send(&client, &snapshot, &[could_not_check(cause)]).await,
    };
    send(&client, &snapshot, &analysis.built_in_diagnostics()).await;
    tokio::time::sleep(PAUSE).await;
    if snapshot.stale.is_cancelled() {
        return;
    }
    let (sender, mut updates) = mpsc::unbounded_channel();
    let stale = snapshot.stale.clone();
    tokio::task::spawn_blocking(move || {
        // Sending fails only when the server is ending.
        let update = |diagnostics: Vec<Diagnostic>| drop(sender.send(diagnostics));
        update(analysis.diagnostics(&stale, update).unwrap_or_else(|error| {
            [could_not_check(&error.to_string())].into_iter().chain(analysis.built_in_diagnostics()).collect()
        }));
    });
    while let Some(diagnostics) = updates.recv().await {
        send(&client, &snapshot, &diagnostics).await;
    }
}

fn could_not_check(cause: &str) -> Diagnostic {
    Diagnostic::error("backend/setup", Span::default(), format!("this file cannot be checked: {cause}"))
}

async fn send(client: &Client, snapshot: &Snapshot, diagnostics: &[Diagnostic]) {
    if !snapshot.stale.is_cancelled() {
        let converted =
            diagnostics.iter().map(|each| convert::diagnostic(&snapshot.uri, snapshot.positions(), each)).collect();
        client.publish_diagnostics(snapshot.uri.clone(), converted, Some(snapshot.version)).await;
    }
}
