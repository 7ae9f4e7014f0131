//! Tells the editor of work that turns out to be long.

use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use tokio::sync::oneshot;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd,
};

use crate::session::Session;

/// Work that ends within this time shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

/// Shows `title` in the editor for as long as `work` takes.
pub async fn with_progress<T>(session: &Session, title: &str, work: impl Future<Output = T>) -> T {
    // Nothing is sent. The sender is dropped when the work ends, is cancelled or panics, and the
    // report is a task of its own so that it is still there to see that.
    let (_working, done) = oneshot::channel();
    if session.abilities().shows_progress {
        let report = report(session.client.clone(), title.to_owned(), done);
        session.background.spawn("showing progress", report);
    }
    work.await
}

async fn report(client: Client, title: String, mut done: oneshot::Receiver<()>) {
    let token = new_token();
    let is_short = tokio::time::timeout(PATIENCE, &mut done).await.is_ok();
    if is_short {
        return;
    }
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
        return;
    }
    let begin = WorkDoneProgressBegin { title, ..Default::default() };
    send(&client, &token, WorkDoneProgress::Begin(begin)).await;
    let _ = done.await;
    send(&client, &token, WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}

fn new_token() -> ProgressToken {
    static NEXT: AtomicI32 = AtomicI32::new(0);
    ProgressToken::String(format!("spirv-lens/{}", NEXT.fetch_add(1, Ordering::Relaxed)))
}

async fn send(client: &Client, token: &ProgressToken, progress: WorkDoneProgress) {
    let value = ProgressParamsValue::WorkDone(progress);
    client.send_notification::<Progress>(ProgressParams { token: token.clone(), value }).await;
}
