//! Carries the messages over standard input and output, and notices when to stop.
//!
//! tower-lsp has such a loop too, but it stops reading at the first message that is malformed.
//! Here the bytes become `frames`, each frame a `message`, and `admission` makes that fit for
//! tower-lsp's router.

mod admission;
mod frames;
mod message;

use std::io;
use std::time::{Duration, Instant};

use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::task::JoinSet;
use tower::Service;
use tower_lsp::jsonrpc::{Error, ErrorCode, Request, Response};
use tower_lsp::{ClientSocket, LspService};

pub use self::admission::admit;
use self::frames::Frames;
use self::message::Message;
use crate::server::Server;

/// Each read goes through another thread, so a large document should take few. A pipe gives no
/// more than this at once.
const READ_BYTES: usize = 64 << 10;
/// For the requests that are open when the input ends, and then for writing the last answers.
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);
/// A message that takes this long is worth a line in the log.
const SLOW: Duration = Duration::from_millis(100);

/// Serves until the client sends `exit`, closes a stream or is gone. Tells whether `shutdown` came
/// first.
pub async fn run(service: LspService<Server>, socket: ClientSocket) -> bool {
    let session = service.inner().session.clone();
    let (sender, to_write) = mpsc::unbounded();
    let outbox = Outbox(sender);
    let mut writing = tokio::spawn(write_all(to_write));

    let (mut to_editor, mut from_editor) = socket.split();
    let forwarded = outbox.clone();
    session.background.spawn("writing to the editor", async move {
        while let Some(request) = to_editor.next().await {
            forwarded.send(&request);
        }
    });

    let mut dispatcher =
        Dispatcher { service, outbox: outbox.clone(), open: JoinSet::new(), was_shut_down: false };
    let reading = async {
        let mut frames = Frames::new(BufReader::with_capacity(READ_BYTES, tokio::io::stdin()));
        while let Some(frame) = frames.next().await {
            match message::read(frame) {
                Message::Call(request) if request.method() == "exit" => return,
                Message::Call(request) => dispatcher.start(request),
                Message::Answer(response) => {
                    // This fails only after `exit`.
                    let _ = from_editor.send(response).await;
                }
                Message::Malformed(reply) => {
                    log("reading a message", Some(&reply), Duration::ZERO);
                    outbox.send(&reply);
                }
            }
        }
        let _ = tokio::time::timeout(TIME_TO_ANSWER, dispatcher.finish()).await;
    };
    tokio::select! {
        () = reading => {}
        () = session.editor_process.gone() => {}
        _ = &mut writing => {}
    }
    outbox.0.close_channel();
    if !writing.is_finished() {
        let _ = tokio::time::timeout(TIME_TO_ANSWER, writing).await;
    }
    dispatcher.was_shut_down
}

/// The messages that wait to be written, as JSON.
#[derive(Clone)]
struct Outbox(UnboundedSender<String>);

impl Outbox {
    fn send(&self, message: &impl Serialize) {
        let json = serde_json::to_string(message).expect("a message is made of JSON values");
        // This fails only when the server is ending.
        let _ = self.0.unbounded_send(json);
    }
}

async fn write_all(mut messages: UnboundedReceiver<String>) -> io::Result<()> {
    let mut output = tokio::io::stdout();
    while let Some(json) = messages.next().await {
        output.write_all(frames::wrap(&json).as_bytes()).await?;
        output.flush().await?;
    }
    Ok(())
}

/// Hands the editor's requests and notifications to the server.
struct Dispatcher {
    service: LspService<Server>,
    outbox: Outbox,
    /// The handlers that are still at work.
    open: JoinSet<()>,
    was_shut_down: bool,
}

impl Dispatcher {
    /// Runs the handler up to its first wait before the next message is read, so that messages
    /// take effect in their order.
    fn start(&mut self, request: Request) {
        while self.open.try_join_next().is_some() {}
        self.was_shut_down |= request.method() == "shutdown" && request.id().is_some();
        let mut handler = self.handler(request).boxed();
        if (&mut handler).now_or_never().is_none() {
            self.open.spawn(handler);
        }
    }

    /// A request gets an answer whatever happens, even if its handler panics.
    fn handler(&mut self, request: Request) -> impl Future<Output = ()> + Send + use<> {
        let started = Instant::now();
        let method = request.method().to_owned();
        let id = request.id().cloned();
        let session = self.service.inner().session.clone();
        let outbox = self.outbox.clone();
        let work = self.service.call(admit(&session, request));
        async move {
            let response = match session.background.guard(&format!("handling {method}"), work).await
            {
                Ok(Ok(Some(response))) => Some(response),
                // tower-lsp does not answer an unknown request whose name starts with `$/`.
                Ok(_) => id.map(|id| Response::from_error(id, Error::method_not_found())),
                Err(panic) => id.map(|id| Response::from_error(id, panic)),
            };
            log(&method, response.as_ref(), started.elapsed());
            if let Some(response) = response {
                outbox.send(&response);
            }
        }
    }

    async fn finish(&mut self) {
        while self.open.join_next().await.is_some() {}
    }
}

/// Quick messages are left out: each key brings several.
fn log(method: &str, response: Option<&Response>, time: Duration) {
    let Some(error) = response.and_then(Response::error) else {
        if time >= SLOW {
            tracing::debug!("{method} took {time:.0?}");
        }
        return;
    };
    match error.code {
        ErrorCode::RequestCancelled => tracing::debug!("{method} was cancelled after {time:.0?}"),
        ErrorCode::ContentModified => {
            tracing::debug!("{method} was overtaken by an edit after {time:.0?}");
        }
        _ => tracing::debug!("{method} failed after {time:.0?}: {}", error.message),
    }
}
