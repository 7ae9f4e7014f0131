//! `explore`: starts the terminal explorer.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use spirv_lens_base::Cancel;
use spirv_lens_tui::App;

use super::run_input::RunInput;
use crate::input;
use crate::options::EngineOptions;
use crate::status::Status;

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens explore saxpy.ll")]
pub struct Arguments {
    /// A file of IR, SPIR-V, OpenCL C or HLSL, or a folder to choose one from
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Start with the values of a run of this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    input: RunInput,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let Arguments { path, function, options, .. } = arguments;
    let asks_for_run = function.is_some() || arguments.input.is_given();
    let app = if path.is_dir() {
        ensure!(!asks_for_run, "a run needs a file, and {} is a folder", path.display());
        let engine = options.engine_for(std::slice::from_ref(path))?;
        App::choosing(engine, input::files_in(path, options.takes_sources())?)
    } else {
        let (analysis, function) = options.analyze_function(path, function.as_deref())?;
        let app = App::showing(Arc::new(analysis));
        if asks_for_run { app.running(arguments.input.replay(function)?) } else { app }
    };
    ensure!(
        io::stdout().is_terminal(),
        "explore needs a terminal; `diff` and `passes` print the same"
    );
    spirv_lens_tui::run(app, cancel)?;
    Ok(Status::Clean)
}
