//! Carries the messages over standard input and output, and notices when to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use futures::stream;
use tokio::io::{AsyncReadExt, BufReader};
use tokio::sync::Notify;
use tokio_util::io::StreamReader;
use tower::Service;
use tower_lsp::jsonrpc::{ErrorCode, Request, Response};
use tower_lsp::{ClientSocket, ExitedError, LspService};

use crate::server::Server;

/// With fewer, one slow request stalls the others, and with 1 nothing can be cancelled.
const CONCURRENT_REQUESTS: usize = 64;
/// Each read goes through another thread, so a large document should take few.
const READ_BYTES: usize = 1 << 20;
/// For the requests that are open when the input ends.
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);
/// A message that takes this long is worth a line in the log.
const SLOW: Duration = Duration::from_millis(100);

/// Serves until the client sends `exit` or the input ends. Tells whether `shutdown` came first.
pub async fn run(service: LspService<Server>, socket: ClientSocket) -> bool {
    let ending = Arc::new(Ending::default());
    // tower-lsp does not tell when the input ends, so an empty read is put after it, which does.
    let end_of_input = stream::once(async {
        ending.input_ended.notify_one();
        io::Result::Ok(&[][..])
    });
    let input = BufReader::with_capacity(READ_BYTES, tokio::io::stdin())
        .chain(StreamReader::new(Box::pin(end_of_input)));
    let serving = tower_lsp::Server::new(input, tokio::io::stdout(), socket)
        .concurrency_level(CONCURRENT_REQUESTS)
        .serve(Supervisor { service, ending: ending.clone() });
    // tower-lsp would wait for each open request, however long its process takes.
    let out_of_time = async {
        ending.input_ended.notified().await;
        tokio::time::sleep(TIME_TO_ANSWER).await;
    };
    tokio::select! {
        () = serving => {}
        () = ending.exit.notified() => {}
        () = out_of_time => {}
    }
    ending.was_shut_down.load(Ordering::Relaxed)
}

/// The signs that the client is leaving.
#[derive(Default)]
struct Ending {
    was_shut_down: AtomicBool,
    exit: Notify,
    input_ended: Notify,
}

impl Ending {
    /// Takes note of `shutdown` and `exit`, and gives the message to pass on.
    fn observe(&self, request: Request) -> Request {
        match (request.method(), request.id()) {
            ("shutdown", Some(id)) => {
                self.was_shut_down.store(true, Ordering::Relaxed);
                // Some editors send `params: null`, which tower-lsp refuses.
                Request::build("shutdown").id(id.clone()).finish()
            }
            ("exit", _) => {
                // tower-lsp would go on reading.
                self.exit.notify_one();
                request
            }
            _ => request,
        }
    }
}

/// Sees each message on its way to the server, and keeps a handler's panic from ending the process.
struct Supervisor {
    service: LspService<Server>,
    ending: Arc<Ending>,
}

impl Service<Request> for Supervisor {
    type Response = Option<Response>;
    type Error = ExitedError;
    type Future = BoxFuture<'static, Result<Option<Response>, ExitedError>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), ExitedError>> {
        self.service.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let started = Instant::now();
        let method = request.method().to_owned();
        let id = request.id().cloned();
        let background = self.service.inner().session.background.clone();
        let handler = self.service.call(self.ending.observe(request));
        Box::pin(async move {
            let response = match background.guard(&format!("handling {method}"), handler).await {
                Ok(response) => response?,
                Err(error) => id.map(|id| Response::from_error(id, error)),
            };
            log(&method, response.as_ref(), started.elapsed());
            Ok(response)
        })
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
