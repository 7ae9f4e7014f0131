//! `lsp`: starts the language server.

use crate::log;
use crate::options::EngineOptions;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// Accepted because editors pass it: there is no other transport
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let set_log = |level: &str| log::apply_setting(level).map_err(|error| format!("{error:#}"));
    let was_shut_down = spirv_lens_lsp::serve_with_log(arguments.options.options()?, set_log)?;
    // The protocol asks for status 1 after an `exit` that no `shutdown` came before.
    Ok(if was_shut_down { Status::Clean } else { Status::ErrorsFound })
}
