//! `compare`: how backends differ on a file, or on which files of a folder.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Comparison, Document, Engine, Error, Language, Program, Tool, json};

use super::Format;
use crate::options::{EngineOptions, ensure_tools_can_run};
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{batch, input, report};

#[derive(clap::Args)]
#[command(after_help = "Name each backend with --backend. With one, the other is the usual one. \
                  With none, all that are found are compared.\n\n\
                  Example: spirv-lens compare saxpy.ll --backend llc-21 --backend llc-22")]
pub struct Arguments {
    /// A file of IR, OpenCL C or HLSL, or a folder of which to list the files that differ; - is standard input
    path: PathBuf,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let engine = arguments.options.engine_with(arguments.options.options_without_backend());
    let backends = backends(&engine, &arguments.options.backend)?;
    // The clang for a source file follows the backend, and each has to be able to read its IR.
    let oldest = backends.iter().min_by_key(|tool| tool.version.major());
    let engine = oldest.map_or(engine.clone(), |oldest| engine.with_backend(oldest.clone()));
    let is_folder = arguments.path.is_dir();
    let files = if is_folder { ir_files_in(arguments)? } else { vec![arguments.path.clone()] };

    let progress = Progress::of_files(files.len());
    let mut printer = Printer { format: arguments.format, is_folder, ..Printer::default() };
    let work = |path: &Path, cancel: &Cancel| {
        let analysis = input::analyze(&engine, path)?;
        let comparison = analysis.compare(&backends, cancel);
        // A folder may have files for other targets, such as x86. They are left out.
        if is_folder && matches!(comparison, Err(Error::ForeignTarget(_))) {
            return Ok(None);
        }
        let comparison =
            comparison.with_context(|| format!("cannot compare {}", input::name(path)))?;
        Ok(Some(Compared { document: analysis.document().clone(), comparison }))
    };
    let comparing = batch::in_order(&files, cancel, &progress, work, |path, compared| {
        if let Some(compared) = compared {
            progress.suspend(|| report::clang_command(&compared.document));
            progress.suspend(|| printer.add(&input::name(path), compared))?;
        }
        Ok(())
    })?;
    drop(progress);

    printer.finish(&backends)?;
    let found = if printer.differing > 0 { Status::ErrorsFound } else { Status::Clean };
    Ok(comparing.max(found))
}

/// The backends that `names` ask for: with one name the usual backend too, and with none all.
fn backends(engine: &Arc<Engine>, names: &[PathBuf]) -> anyhow::Result<Vec<Tool>> {
    ensure!(!engine.options().no_backend, Error::BackendOff);
    ensure_tools_can_run()?;
    let mut tools = Vec::new();
    for name in names {
        tools.push(Program::find_backend(name)?);
    }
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

fn ir_files_in(arguments: &Arguments) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = input::files_in(&arguments.path, arguments.options.takes_sources())?;
    files.retain(|path| Language::of_path(path) != Some(Language::Assembly));
    Ok(files)
}

struct Compared {
    document: Arc<Document>,
    comparison: Comparison,
}

/// Prints one file in full, and of a folder one line for each file that differs.
#[derive(Default)]
struct Printer {
    format: Format,
    is_folder: bool,
    collected: Vec<json::Comparison>,
    files: usize,
    differing: usize,
}

impl Printer {
    fn add(&mut self, name: &str, Compared { document, comparison }: Compared) -> io::Result<()> {
        let differs = comparison.verdicts_differ() || comparison.code_differs();
        self.files += 1;
        if differs {
            self.differing += 1;
        }
        if self.format == Format::Json {
            self.collected.push(json::Comparison::new(name, &document, comparison));
        } else if !self.is_folder {
            report::comparison::print(name, &document, &comparison)?;
        } else if differs {
            report::comparison::print_row(name, &comparison)?;
        }
        Ok(())
    }

    fn finish(&self, backends: &[Tool]) -> io::Result<()> {
        match self.format {
            Format::Json => report::json(&self.collected),
            Format::Human if self.is_folder => {
                report::comparison::print_summary(self.differing, self.files, backends)
            }
            Format::Human => Ok(()),
        }
    }
}
