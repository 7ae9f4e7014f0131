//! The `spirv-lens` command.

mod allocator;
mod batch;
mod commands;
mod fix;
mod input;
mod log;
mod options;
mod report;
mod status;

use std::io::{self, ErrorKind};
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser, Subcommand};
use spirv_lens_base::{Cancel, STACK_BYTES};

use crate::status::Status;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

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
    /// Run lit tests, and say why a CHECK line fails
    Test(commands::test::Arguments),
    /// Run the IR and its SPIR-V on your own input, and print what each leaves in the buffers
    Run(commands::run::Arguments),
    /// Run the IR and its SPIR-V on many inputs, and say whether they agree
    Verify(commands::verify::Arguments),
    /// Print the IR beside the SPIR-V that it becomes
    Diff(commands::diff::Arguments),
    /// Print the type that the backend deduces for each pointer, or of each id in SPIR-V
    Types(commands::types::Arguments),
    /// Go through the IR, its SPIR-V and the passes between them in the terminal
    Explore(commands::explore::Arguments),
    /// Print what each pass of the backend changes
    Passes(commands::passes::Arguments),
    /// Show how backends differ on a file, or on which files of a folder
    Compare(commands::compare::Arguments),
    /// Print a small module that fails in the same way, as a regression test
    Reduce(commands::reduce::Arguments),
    /// Lay SPIR-V assembly out as spirv-dis does, or disassemble a binary
    Format(commands::format::Arguments),
    /// Print a rule's page, or list the rules
    Explain(commands::explain::Arguments),
    /// List the tools found, and say how to get the missing ones
    Doctor(commands::doctor::Arguments),
    /// Run the language server on standard input and output
    Lsp(commands::lsp::Arguments),
    /// Print the script that completes these commands in a shell
    #[command(after_help = "Example: spirv-lens completions fish > spirv-lens.fish")]
    Completions { shell: clap_complete::Shell },
}

/// The exit status of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;
/// Long enough for each thread that waits for a child process to see the cancellation and end it.
const TIME_TO_END_CHILDREN: Duration = Duration::from_millis(100);
/// For printing the best reduction so far, and for restoring the terminal.
const TIME_TO_FINISH: Duration = Duration::from_secs(3);

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(status) => status.into(),
        Err(error) if is_closed_pipe(&error) => Status::Incomplete.into(),
        Err(error) => report::failure(&error).into(),
    }
}

/// Whether the reader of our output has left, as `head` does. That needs no message.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

fn run(command: Command) -> anyhow::Result<Status> {
    if matches!(command, Command::Lsp(_) | Command::Explore(_)) {
        allocator::favour_size();
    }
    start_log(&command)?;
    let cancel = cancel_on_signal(&command)?;
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
    let status = match command {
        Command::Check(arguments) => commands::check::run(&arguments, &cancel),
        Command::Test(arguments) => commands::test::run(&arguments, &cancel),
        Command::Run(arguments) => commands::run::run(&arguments, &cancel),
        Command::Verify(arguments) => commands::verify::run(&arguments, &cancel),
        Command::Diff(arguments) => commands::diff::run(&arguments, &cancel),
        Command::Types(arguments) => commands::types::run(&arguments, &cancel),
        Command::Explore(arguments) => commands::explore::run(&arguments, &cancel),
        Command::Passes(arguments) => commands::passes::run(&arguments, &cancel),
        Command::Compare(arguments) => commands::compare::run(&arguments, &cancel),
        Command::Reduce(arguments) => commands::reduce::run(&arguments, &cancel),
        Command::Completions { shell } => completions(shell),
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

fn start_log(command: &Command) -> anyhow::Result<()> {
    if !matches!(command, Command::Explore(_)) {
        return log::start();
    }
    if let Some(path) = log::start_off_screen()? {
        let path = path.display();
        report::warning(format_args!("the explorer needs the terminal, so the log is in {path}"));
    }
    Ok(())
}

/// Makes Ctrl-C cancel the work, and end the process if the work has not ended soon after.
fn cancel_on_signal(command: &Command) -> anyhow::Result<Cancel> {
    let grace = match command {
        Command::Reduce(_) | Command::Explore(_) => TIME_TO_FINISH,
        _ => TIME_TO_END_CHILDREN,
    };
    let cancel = Cancel::default();
    let on_signal = cancel.clone();
    ctrlc::set_handler(move || {
        on_signal.cancel();
        std::thread::sleep(grace);
        std::process::exit(INTERRUPTED);
    })?;
    Ok(cancel)
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "spirv-lens", &mut script);
    report::text(&String::from_utf8(script)?)?;
    Ok(Status::Clean)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_help_of_each_command_has_an_example_that_parses() {
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let (_, example) = help.split_once("Example: ").unwrap_or_default();
            let words: Vec<&str> = example.split(' ').take_while(|&word| word != ">").collect();
            assert_eq!(words.get(1), Some(&command.get_name()));
            assert!(Cli::try_parse_from(words).is_ok(), "{example}");
        }
    }
}
