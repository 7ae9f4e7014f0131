use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Engine, Error, Language, Program, Tool, json};

use super::Format;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{batch, input, report};

#[derive(clap::Args)]
#[command(
    after_help = "Name each backend with --backend. With one, the other is the usual one. With none, all that are found are compared."
)]
pub struct Arguments {
    /// A .ll file, or a folder of which to list the files that differ; - is standard input
    path: PathBuf,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let engine = Engine::new(arguments.options.options_without_backend());
    let backends = backends(&engine, &arguments.options.backend)?;
    let is_folder = arguments.path.is_dir();
    let mut files = input::expand(std::slice::from_ref(&arguments.path))?;
    files.retain(|path| !is_folder || Language::of_path(path) == Some(Language::Ir));
    let progress = Progress::of_files(files.len());
    let (mut status, mut in_json, mut counts) = (Status::Clean, Vec::new(), (0, 0));
    let compare = |path: &Path, cancel: &Cancel| {
        let analysis = input::analyze(&engine, path)?;
        match analysis.compare(&backends, cancel) {
            Err(Error::ForeignTarget(_)) if is_folder => Ok(None),
            comparison => Ok(Some((
                comparison.with_context(|| format!("cannot compare {}", input::name(path)))?,
                analysis.document().clone(),
            ))),
        }
    };
    let all_ran = batch::in_order(&files, cancel, &progress, compare, |path, compared| {
        let Some((comparison, document)) = compared else { return Ok(()) };
        let (name, differs) =
            (input::name(path), comparison.verdicts_differ() || comparison.code_differs());
        (status, counts) = (
            status.max(if differs { Status::ErrorsFound } else { Status::Clean }),
            (counts.0 + usize::from(differs), counts.1 + 1),
        );
        match arguments.format {
            Format::Json => in_json.push(json::Comparison::new(&name, &document, comparison)),
            Format::Human if !is_folder => {
                progress.suspend(|| report::comparison::print(&name, &document, &comparison))?
            }
            Format::Human if differs => {
                progress.suspend(|| report::comparison::print_row(&name, &comparison))?
            }
            Format::Human => {}
        }
        Ok(())
    })?;
    drop(progress);
    match arguments.format {
        Format::Json => report::json(&in_json)?,
        Format::Human if is_folder => {
            report::comparison::print_summary(counts.0, counts.1, &backends)?
        }
        Format::Human => {}
    }
    Ok(status.max(all_ran))
}

fn backends(engine: &Arc<Engine>, names: &[PathBuf]) -> anyhow::Result<Vec<Tool>> {
    ensure!(!engine.options().no_backend, Error::BackendOff);
    let mut tools =
        names.iter().map(|name| Program::find_backend(name)).collect::<Result<Vec<_>, _>>()?;
    match tools.len() {
        0 => tools = engine.backends(),
        1 => tools.insert(0, engine.compiler()?.clone()),
        _ => {}
    }
    ensure!(
        tools.len() > 1,
        "there are no two backends to compare; install another LLVM, or name one with --backend"
    );
    Ok(tools)
}
