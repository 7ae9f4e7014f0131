//! Sends a document's diagnostics: the built-in ones at once, and the backend's after a pause in
//! typing.

use std::time::Duration;

use serde_json::{Value, json};
use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_engine::{Language, Program};
use tokio::sync::mpsc;
use tower_lsp::lsp_types::{self, notification::Notification};

use crate::convert;
use crate::progress::with_progress;
use crate::session::{Server, blocking};
use crate::snapshot::{Snapshot, could_not_check};

const PAUSE: Duration = Duration::from_millis(200);
/// Editors show no more than this, and each would be sent again on each key.
const MOST_DIAGNOSTICS: usize = 1000;

enum Status {}

impl Notification for Status {
    type Params = Value;
    const METHOD: &'static str = "spirvLens/status";
}

pub async fn check(server: Server, doc: Snapshot) {
    let mut sent = None;
    stream(&server, &doc, &mut sent, |doc, _, send| send(doc.diagnostics())).await;
    // Waiting with the snapshot would keep each version that is typed meanwhile in memory.
    let (uri, stale) = (doc.uri.clone(), doc.stale.clone());
    drop(doc);
    tokio::time::sleep(PAUSE).await;
    let Some(doc) = server.snapshot(&uri).filter(|_| !stale.is_cancelled()) else { return };
    server.report_missing_tools(doc.analysis.engine().clone(), doc.document().language()).await;
    status(&server, &doc, true).await;
    with_progress(
        &server,
        "Checking with the backend",
        stream(&server, &doc, &mut sent, ask_backend),
    )
    .await;
    let (analysis, focus) = (doc.analysis.clone(), doc.focus.unwrap_or(0));
    let has_news =
        blocking(move |cancel| Ok(analysis.confirm(focus, cancel).unwrap_or(false)), &doc.stale)
            .await
            == Ok(true);
    status(&server, &doc, false).await;
    if has_news && server.abilities().refreshes_inlays && !doc.stale.is_cancelled() {
        // An editor that refuses keeps its old hints.
        let _ = server.client.inlay_hint_refresh().await;
    }
}

/// First the edited function in a slice, then the whole module.
fn ask_backend(doc: &Snapshot, cancel: &Cancel, send: &dyn Fn(Vec<Diagnostic>)) {
    if doc.setup_error.is_some() {
        return;
    }
    doc.focus
        .and_then(|focus| doc.analysis.preview_diagnostics(focus, cancel).ok()?)
        .into_iter()
        .for_each(send);
    send(doc.analysis.diagnostics(cancel, send).unwrap_or_else(|error| {
        [could_not_check(&error.to_string())].into_iter().chain(doc.diagnostics()).collect()
    }));
}

/// Publishes each list that `work` gives, unless it is the one last `sent` or the text has changed
/// since.
async fn stream(
    server: &Server,
    doc: &Snapshot,
    sent: &mut Option<Vec<lsp_types::Diagnostic>>,
    work: fn(&Snapshot, &Cancel, &dyn Fn(Vec<Diagnostic>)),
) {
    let ((sender, mut updates), own) = (mpsc::unbounded_channel(), doc.clone());
    tokio::task::spawn_blocking(move || {
        let send = |mut diagnostics: Vec<Diagnostic>| {
            if diagnostics.len() > MOST_DIAGNOSTICS {
                diagnostics.sort_by_key(|each| each.severity);
                diagnostics.truncate(MOST_DIAGNOSTICS);
            }
            // Sending fails only when the server is ending.
            let _ = sender.send(
                diagnostics.iter().map(|each| convert::diagnostic(&own, each)).collect::<Vec<_>>(),
            );
        };
        if !own.stale.is_cancelled() {
            work(&own, &own.stale, &send);
        }
    });
    while let Some(diagnostics) = updates.recv().await {
        if !doc.stale.is_cancelled()
            && sent.replace(diagnostics.clone()).is_none_or(|before| before != diagnostics)
        {
            server
                .client
                .publish_diagnostics(doc.uri.clone(), diagnostics, Some(doc.version))
                .await;
        }
    }
}

/// The tools have been looked for by now, so this does not wait.
async fn status(server: &Server, doc: &Snapshot, is_busy: bool) {
    if !server.abilities().is_plugin || doc.stale.is_cancelled() {
        return;
    }
    let (engine, language, target) =
        (doc.analysis.engine(), doc.document().language(), doc.analysis.target());
    let tool =
        if language == Language::Ir { engine.compiler() } else { engine.tool(Program::SpirvAs) };
    let state = match &tool {
        _ if engine.options().no_backend || target.is_err() => "off",
        Err(_) => "missing",
        Ok(_) if is_busy => "busy",
        Ok(_) => "ready",
    };
    let target = target.ok().map(|target| {
        if language == Language::Ir {
            format!("{} -O{}", target.triple, target.opt_level)
        } else {
            target.environment.to_string()
        }
    });
    let (backend, message) =
        (tool.as_ref().ok().map(ToString::to_string), tool.err().map(|error| error.to_string()));
    server.client.send_notification::<Status>(json!({"uri": doc.uri, "version": doc.version, "state": state, "backend": backend, "target": target, "message": message})).await;
}
