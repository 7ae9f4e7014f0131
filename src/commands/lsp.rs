//! `lsp`: starts the language server.

use spirv_lens_lsp::Launch;

use crate::log;
use crate::options::EngineOptions;
use crate::status::Status;

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens lsp --llc build/bin/llc")]
pub struct Arguments {
    /// Accepted because editors pass it: there is no other transport
    #[arg(long, overrides_with = "stdio")]
    stdio: bool,
    /// The editor's process: the server ends when it does
    #[arg(long = "clientProcessId", value_name = "ID", overrides_with = "client_process_id")]
    client_process_id: Option<u32>,
    /// The protocol's other transports, which get a clearer refusal than an unknown flag
    #[arg(long, aliases = ["socket", "port", "node-ipc"], num_args = 0..=1, hide = true)]
    pipe: Option<Vec<String>>,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    anyhow::ensure!(
        arguments.pipe.is_none(),
        "the server speaks only on standard input and output; have the editor use --stdio"
    );
    let was_shut_down = spirv_lens_lsp::serve_with(Launch {
        defaults: arguments.options.engine_with(arguments.options.options()?),
        set_log: |level| log::apply_setting(level).map_err(|error| format!("{error:#}")),
        editor_process: arguments.client_process_id,
    })?;
    // The protocol asks for status 1 after an `exit` that no `shutdown` came before.
    Ok(if was_shut_down { Status::Clean } else { Status::ErrorsFound })
}
