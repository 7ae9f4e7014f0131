//! `explore`: starts the terminal explorer.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use spirv_lens_base::Cancel;
use spirv_lens_tui::App;

use crate::input;
use crate::options::EngineOptions;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file of IR, SPIR-V, OpenCL C or HLSL, or a folder to choose one from
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let engine = arguments.options.engine_for(std::slice::from_ref(&arguments.path))?;
    let app = if arguments.path.is_dir() {
        App::choosing(engine, input::files_in(&arguments.path, arguments.options.takes_sources())?)
    } else {
        App::showing(Arc::new(input::analyze(&engine, &arguments.path)?))
    };
    ensure!(
        io::stdout().is_terminal(),
        "explore needs a terminal; `diff` and `passes` print the same"
    );
    spirv_lens_tui::run(app, cancel)?;
    Ok(Status::Clean)
}
