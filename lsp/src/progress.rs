//! Tells the editor of work that turns out to be long.

use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use tokio::sync::oneshot;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams,
};

use crate::session::Server;

const PATIENCE: Duration = Duration::from_millis(500);

pub async fn with_progress<T>(server: &Server, title: &str, work: impl Future<Output = T>) -> T {
    let (_working, done) = oneshot::channel();
    if server.abilities().shows_progress {
        // In a task of its own, which also ends the report when `work` is cancelled.
        tokio::spawn(report(server.client.clone(), title.to_owned(), done));
    }
    work.await
}

async fn report(client: Client, title: String, mut done: oneshot::Receiver<()>) {
    static NEXT: AtomicI32 = AtomicI32::new(0);
    let token =
        ProgressToken::String(format!("spirv-lens/{}", NEXT.fetch_add(1, Ordering::Relaxed)));
    let is_short = tokio::time::timeout(PATIENCE, &mut done).await.is_ok();
    if is_short
        || client
            .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams {
                token: token.clone(),
            })
            .await
            .is_err()
    {
        return;
    }
    let send = |progress: WorkDoneProgress| {
        client.send_notification::<Progress>(ProgressParams {
            token: token.clone(),
            value: ProgressParamsValue::WorkDone(progress),
        })
    };
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, ..Default::default() })).await;
    // The sender is only ever dropped.
    let _ = done.await;
    send(WorkDoneProgress::End(Default::default())).await;
}
