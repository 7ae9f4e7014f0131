//! The `spirv-lens` command.

mod commands;
mod fix;
mod input;
mod options;
mod report;

use std::io::{self, ErrorKind};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use spirv_lens_base::{Cancel, STACK_BYTES};

use crate::commands::Status;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Shows what LLVM's SPIR-V backend does with your IR, and which line makes it fail.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 no error found, 1 errors found, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report each fault in files and folders, on its line
    Check(commands::check::Arguments),
    /// Print the IR beside the SPIR-V that it becomes
    Diff(commands::diff::Arguments),
    /// Print the type that the backend deduces for each pointer, or of each id in SPIR-V
    Types(commands::types::Arguments),
    /// Lay SPIR-V assembly out as spirv-dis does, or disassemble a binary
    Format(commands::format::Arguments),
    /// Print a rule's page, or list the rules
    Explain(commands::explain::Arguments),
    /// List the tools found, and say how to get the missing ones
    Doctor(commands::doctor::Arguments),
    /// Run the language server on standard input and output
    Lsp(commands::lsp::Arguments),
}

const COULD_NOT_RUN: u8 = 2;
const INTERRUPTED: i32 = 130;
/// Long enough for each thread that waits for a child process to see the cancellation and end it.
const TIME_TO_END_CHILDREN: Duration = Duration::from_millis(100);

fn main() -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == ErrorKind::BrokenPipe;
    match run(Cli::parse().command) {
        Ok(Status::Clean) => ExitCode::SUCCESS,
        Ok(Status::ErrorsFound) => ExitCode::FAILURE,
        Ok(Status::Incomplete) => ExitCode::from(COULD_NOT_RUN),
        Err(error) => {
            if !error.downcast_ref().is_some_and(is_closed_pipe) {
                report::error(format_args!("{error:#}"));
            }
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

fn run(command: Command) -> anyhow::Result<Status> {
    let cancel = Cancel::default();
    let on_signal = cancel.clone();
    ctrlc::set_handler(move || {
        on_signal.cancel();
        std::thread::sleep(TIME_TO_END_CHILDREN);
        std::process::exit(INTERRUPTED);
    })?;
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
    let status = match command {
        Command::Check(arguments) => commands::check::run(&arguments, &cancel),
        Command::Diff(arguments) => commands::diff::run(&arguments, &cancel),
        Command::Types(arguments) => commands::types::run(&arguments, &cancel),
        Command::Format(arguments) => commands::format::run(&arguments),
        Command::Explain(arguments) => commands::explain::run(&arguments),
        Command::Doctor(arguments) => commands::doctor::run(&arguments),
        Command::Lsp(arguments) => commands::lsp::run(&arguments),
    };
    if cancel.is_cancelled() {
        std::process::exit(INTERRUPTED);
    }
    status
}
