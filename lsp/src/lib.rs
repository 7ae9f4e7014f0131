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
mod editor_process;
mod errors;
mod features;
mod files;
mod markup;
mod opening;
mod progress;
mod publish;
mod server;
mod session;
mod settings;
mod snapshot;
mod source;
mod status;
#[cfg(test)]
mod tests;
mod text;
mod transport;
mod wrong_setting;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use spirv_lens_base::STACK_BYTES;
use spirv_lens_engine::{Engine, Options};

#[doc(hidden)]
pub use crate::settings::SetLog;

/// Long enough for each thread that waits for a child process to see the cancellation and end it.
const TIME_TO_END_CHILDREN: Duration = Duration::from_millis(100);

/// Serves on standard input and output until the client exits. Tells whether it asked for a
/// shutdown first.
///
/// The editor's settings win over `defaults`.
pub fn serve(defaults: Options) -> io::Result<bool> {
    serve_with(Launch::new(defaults))
}

/// What the program that starts the server knows.
#[doc(hidden)]
pub struct Launch {
    /// It has the options for what the editor's settings leave open.
    pub defaults: Arc<Engine>,
    pub set_log: SetLog,
    /// The server ends when this process does.
    pub editor_process: Option<u32>,
}

impl Launch {
    fn new(defaults: Options) -> Self {
        Self { defaults: Engine::new(defaults), set_log: |_| Ok(()), editor_process: None }
    }
}

/// As [`serve`], with all that the command line can say.
#[doc(hidden)]
pub fn serve_with(launch: Launch) -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .build()?;
    let (service, socket) = server::service(launch);
    let session = service.inner().session.clone();
    let was_shut_down = runtime.block_on(transport::run(service, socket));
    session.cancel_everything();
    runtime.shutdown_timeout(TIME_TO_END_CHILDREN);
    Ok(was_shut_down)
}
