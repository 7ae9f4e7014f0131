//! The language server: the engine's answers in the terms of the Language Server Protocol.
//!
//! This is the only crate that knows tower-lsp and lsp-types. It does no analysis of its own.

mod abilities;
mod convert;
mod features;
mod files;
mod markdown;
mod progress;
mod publish;
mod server;
mod session;
mod settings;
mod snapshot;
mod text;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::{FutureExt, stream};
use spirv_lens_base::STACK_BYTES;
use spirv_lens_engine::Options;
use tokio::io::{AsyncReadExt, BufReader};
use tokio::sync::Notify;
use tokio_util::io::StreamReader;
use tower::ServiceExt;
use tower_lsp::LspService;
use tower_lsp::jsonrpc::Request;

use crate::session::Server;

/// With fewer, one slow request stalls the others, and with 1 nothing can be cancelled.
const CONCURRENT_REQUESTS: usize = 64;
/// Each read goes through another thread, so a large document should take few.
const READ_BYTES: usize = 1 << 20;
/// For the requests that are open when the input ends.
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);
/// Long enough for each thread that waits for a child process to see the cancellation and end it.
const TIME_TO_END_CHILDREN: Duration = Duration::from_millis(100);

/// Serves on standard input and output until the client exits. Tells whether it asked for a
/// shutdown first.
///
/// The editor's settings win over `defaults`.
pub fn serve(defaults: Options) -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let (shut_down, exit) = (Arc::new(AtomicBool::new(false)), Arc::new(Notify::new()));
    let (service, socket) = LspService::build(|client| Server::new(client, defaults))
        .custom_method("spirvLens/diff", Server::diff)
        .custom_method("spirvLens/passes", Server::passes)
        .custom_method("spirvLens/controlFlow", Server::control_flow)
        .custom_method("spirvLens/explain", Server::explain)
        .custom_method("spirvLens/backends", Server::backends)
        .finish();
    let server = service.inner().clone();
    // tower-lsp refuses a `shutdown` whose `params` is null, and goes on reading after `exit`.
    let service = service.map_request({
        let (shut_down, exit) = (shut_down.clone(), exit.clone());
        move |request: Request| match (request.method(), request.id()) {
            ("shutdown", Some(id)) => {
                shut_down.store(true, Ordering::Relaxed);
                Request::build("shutdown").id(id.clone()).finish()
            }
            (method, _) => {
                if method == "exit" {
                    exit.notify_one();
                }
                request
            }
        }
    });
    runtime.block_on(async {
        // At the end of the input tower-lsp waits for each request, however long its process takes.
        let has_ended = Notify::new();
        let at_end = stream::once(async {
            has_ended.notify_one();
            io::Result::Ok(&[][..])
        });
        let input = BufReader::with_capacity(READ_BYTES, tokio::io::stdin())
            .chain(StreamReader::new(Box::pin(at_end)));
        let transport = tower_lsp::Server::new(input, tokio::io::stdout(), socket);
        tokio::select! {
            () = transport.concurrency_level(CONCURRENT_REQUESTS).serve(service) => {}
            () = exit.notified() => {}
            () = has_ended.notified().then(|()| tokio::time::sleep(TIME_TO_ANSWER)) => {}
        }
    });
    server.cancel_everything();
    runtime.shutdown_timeout(TIME_TO_END_CHILDREN);
    Ok(shut_down.load(Ordering::Relaxed))
}
