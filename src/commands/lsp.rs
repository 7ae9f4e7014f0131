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
    let was_shut_down = spirv_lens_lsp::serve(arguments.options.options()?)?;
    // The protocol asks for status 1 after an `exit` that no `shutdown` came before.
    Ok(if was_shut_down { Status::Clean } else { Status::ErrorsFound })
}
