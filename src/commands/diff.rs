//! `diff`: the IR beside its SPIR-V.

use std::path::PathBuf;

use anyhow::ensure;
use spirv_lens_base::Cancel;
use spirv_lens_engine::{DiffRequest, Place, json};

use super::run_input::RunInput;
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::status::Status;
use crate::{input, report};

#[derive(clap::Args)]
#[command(after_help = "Example: spirv-lens diff saxpy.ll --function saxpy")]
pub struct Arguments {
    /// A file of IR, OpenCL C or HLSL; - is standard input
    file: PathBuf,
    /// How to print the two sides
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Only this function, and the module-level instructions that it uses
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Show ids as numbers, and not by name
    #[arg(long)]
    raw_ids: bool,
    /// Put a run into the HTML page, to step through. Its input is made up, or is that of a
    /// miscompile, unless --arg gives one
    #[arg(long)]
    run: bool,
    #[command(flatten)]
    input: RunInput,
    #[command(flatten)]
    options: EngineOptions,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    /// One page that needs no other file
    Html,
}

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let name = input::name(&arguments.file);
    let carries_run = arguments.run || arguments.input.is_given();
    ensure!(
        !carries_run || arguments.format == Format::Html,
        "only the HTML page can carry a run: add --format html, or use `run` or `explore`"
    );
    let (analysis, function) =
        match arguments.options.analyze_function(&arguments.file, arguments.function.as_deref()) {
            Ok(opened) => opened,
            Err(error) if arguments.format == Format::Json => {
                let rejection = input::into_rejection(error)?;
                report::json(&json::Diff::rejected(&name, &rejection))?;
                return Ok(Status::ErrorsFound);
            }
            Err(error) => return Err(error),
        };
    let document = analysis.document();
    let mut replay = None;
    if carries_run {
        let mut request = arguments.input.replay(function.clone())?;
        // This also gives the page the diagnostic of a miscompile.
        analysis.diagnostics(cancel, |_| {})?;
        if let (None, Some(miscompiled)) = (&function, analysis.nearest_miscompile(0)) {
            (request.function, request.offset) = (miscompiled.function, miscompiled.offset);
        }
        replay = Some(Progress::during(&name, || analysis.replay(&request, cancel))?);
    }
    let request = DiffRequest {
        // A run goes into the functions that it calls.
        function: function.as_deref().filter(|_| !carries_run).map(Place::Name),
        may_be_partial: arguments.format == Format::Html,
        ..DiffRequest::default()
    };
    let diff = Progress::during(&name, || analysis.diff(request, cancel))?;
    report::missing_tools(analysis.engine(), document.language());
    let status = Status::of(&diff.diagnostics);
    match arguments.format {
        Format::Json => report::json(&json::Diff::new(&name, document, diff))?,
        Format::Html => {
            report::text(&report::html::page(&name, &analysis, &diff, replay.as_ref()))?
        }
        Format::Human => {
            report::columns::print(&name, document, &diff, arguments.raw_ids)?;
            report::snippets::print(&name, document, &diff.diagnostics)?;
        }
    }
    Ok(status)
}
