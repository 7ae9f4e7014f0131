//! The language server: the engine's answers in the terms of the Language Server Protocol.
//!
//! This is the only crate that knows tower-lsp and lsp-types. It does no analysis of its own.
//!
//! A message comes in through `transport`, and `server` routes it. A request goes to one of the
//! `features`. A change of a text or of the settings goes to `changes`, which has `publish` send
//! new diagnostics. All of them share the `session`, and start their work through `background`.

mod abilities;
mod background;
mod capabilities;
mod changes;
mod convert;
mod errors;
mod features;
mod files;
mod markdown;
mod progress;
mod publish;
mod server;
mod session;
mod settings;
mod snapshot;
mod status;
#[cfg(test)]
mod tests;
mod text;
mod transport;

use std::io;
use std::time::Duration;

use spirv_lens_base::STACK_BYTES;
use spirv_lens_engine::Options;

#[doc(hidden)]
pub use crate::settings::SetLog;

/// Long enough for each thread that waits for a child process to see the cancellation and end it.
const TIME_TO_END_CHILDREN: Duration = Duration::from_millis(100);

/// Serves on standard input and output until the client exits. Tells whether it asked for a
/// shutdown first.
///
/// The editor's settings win over `defaults`.
pub fn serve(defaults: Options) -> io::Result<bool> {
    serve_with_log(defaults, |_| Ok(()))
}

/// As [`serve`], for a program that has a log: `set_log` gets each value of the setting `log`.
#[doc(hidden)]
pub fn serve_with_log(defaults: Options, set_log: SetLog) -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let (service, socket) = server::service(defaults, set_log);
    let session = service.inner().session.clone();
    let was_shut_down = runtime.block_on(transport::run(service, socket));
    session.cancel_everything();
    runtime.shutdown_timeout(TIME_TO_END_CHILDREN);
    Ok(was_shut_down)
}
